"""A task, as the rest of the suite knows it."""

from dataclasses import dataclass
from pathlib import Path

from lightness.tasks.columns import Column
from lightness.tasks.design import AnyDesign
from lightness.tasks.observers import Observers
from lightness.tasks.results import Results
from lightness.tasks.settings import TaskSettings
from lightness.tasks.wording import Wording


@dataclass(frozen=True, eq=False)
class Task:
    """``name`` is also that of its folder, its table in a study file and its browser twin."""

    name: str
    settings: type[TaskSettings]
    design: type[AnyDesign]  # its trials, what they show, and how they respond to input
    columns: tuple[Column, ...]
    observers: type[Observers]  # simulated ones
    results: Results  # how its answers become a result
    wording: Wording  # how a methods section describes it

    def __repr__(self) -> str:
        return f"Task({self.name!r})"

    @property
    def texts_file(self) -> Path:
        """The instructions and the prompt for each kind of its trials."""
        return Path(__file__).with_name(self.name) / "texts.toml"
