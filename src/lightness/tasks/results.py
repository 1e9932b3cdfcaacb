"""How a task's answers become a result."""


class Results:
    """What the reader and the analysis know of a task."""
