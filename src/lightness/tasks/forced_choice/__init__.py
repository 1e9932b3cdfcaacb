"""Say which target is lighter, or which figure is stronger (Murray 2020)."""
