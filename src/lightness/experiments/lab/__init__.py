"""The lab runner: a PsychoPy window, and a session that saves each trial."""
