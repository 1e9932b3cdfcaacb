"""A task, as the rest of the suite knows it."""

from dataclasses import dataclass

from lightness.tasks.columns import Column
from lightness.tasks.results import Results
from lightness.tasks.settings import TaskSettings


@dataclass(frozen=True, eq=False)
class Task:
    """``name`` is also that of its folder, its table in a study file and its browser twin."""

    name: str
    settings: type[TaskSettings]
    columns: tuple[Column, ...]
    results: Results
