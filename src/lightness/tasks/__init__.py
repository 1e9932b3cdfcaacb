"""What a participant is asked to do. Each task is a folder."""
