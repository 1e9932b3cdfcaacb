"""How answers become a result."""

from lightness.tasks.results import Results

RESULTS = Results()
