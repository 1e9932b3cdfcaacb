"""What a participant is asked to do. Each task is a folder, and ``TASKS`` is the one list."""

from lightness.tasks.adjustment import ADJUSTMENT
from lightness.tasks.forced_choice import FORCED_CHOICE
from lightness.tasks.nulling import NULLING
from lightness.tasks.task import Task

TASKS: dict[str, Task] = {task.name: task for task in (ADJUSTMENT, FORCED_CHOICE, NULLING)}
DEFAULT_TASK = ADJUSTMENT.name

__all__ = ["DEFAULT_TASK", "TASKS", "Task"]
