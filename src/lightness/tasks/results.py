"""How a task's answers become a result. The reader and the analysis know only this interface."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from lightness._util.arrays import Array, Mask

if TYPE_CHECKING:
    import pandas as pd

    from lightness.study import Study
    from lightness.study.analysis_settings import ColumnMap

Value = TypeVar("Value")

# A kind of trial: the stimulus's name, then the values of the task's ``design_columns``.
TrialType = tuple[Any, ...]

WHITE = 255  # magnitudes are in linear luminance, with the display's white at this value
ABSENT = -1  # in a column of whole numbers that a file does not have, such as the rotation
MEASUREMENT = ["participant", "visit", "illusion"]  # what one magnitude belongs to


class TrialCells(Protocol):
    """Some rows of one file. A column is asked for by our name, whatever the file calls it.

    A cell that cannot be read stops the command, with the file and the row.
    """

    @property
    def mapping(self) -> ColumnMap: ...

    def has(self, name: str) -> bool: ...

    def texts(self, name: str) -> list[str]:
        """Empty for a missing value, or if there is no such column."""

    def choices(self, name: str, options: Mapping[str, Value], empty: Any = ...) -> list[Value]:
        """The option that each cell spells. An empty cell is an error unless ``empty`` is given."""

    def numbers(self, name: str, low: float, high: float) -> Array:
        """NaN for an empty cell."""

    def luminances(self, name: str) -> Array:
        """Settings on the file's own scale, as linear luminance from 0 to 1."""

    def offsets(self, name: str) -> Array:
        """Differences on the file's own scale, as linear luminance from -1 to 1."""

    def only(self, rows: Sequence[bool]) -> TrialCells: ...


@dataclass(frozen=True, eq=False)
class Measurements:
    """The first two tables are indexed by ``MEASUREMENT``."""

    magnitudes: pd.DataFrame  # n, magnitude, se, and whatever else the task has to say
    by_rotation: pd.DataFrame | None = None  # the same magnitude, one column a rotation
    psychometric: pd.DataFrame | None = None


class Results(ABC):
    """Trials are records: ``stimulus``, and a field for each column that ``read`` returns."""

    question_column: str  # filled in on every trial, and on no instruction screen
    answer_column: str
    design_columns: tuple[str, ...] = ()  # with the stimulus, they make a ``TrialType``
    stimulus_columns: tuple[str, ...] = ("stimulus",)  # those that name a stimulus
    measures_size = True  # False if answers give only the direction of an illusion

    def recognizes(self, cells: TrialCells) -> bool:
        """Our own files have every task's columns, so what is filled in decides."""
        return cells.has(self.answer_column) and any(cells.texts(self.question_column))

    @abstractmethod
    def read(self, cells: TrialCells, stimuli: list[str]) -> dict[str, Array]:
        """The task's columns for these trials, all of which were answered."""

    @abstractmethod
    def trial_types(self, study: Study, seen: set[TrialType]) -> list[TrialType]:
        """What a person must have done at least once, when no study file states the design.

        ``seen`` is what that person did.
        """

    @abstractmethod
    def design(self, study: Study, seen: set[TrialType]) -> Counter[TrialType]:
        """How often each type occurs in a session of the study. ``seen`` is everyone's types."""

    def settings_for(self, seen: set[TrialType]) -> dict[str, Any]:
        """The task's table of a study file, as far as the trials show it."""
        return {}

    @abstractmethod
    def swap_targets(self, trials: Array) -> Array:
        """The same trials, had the other target been called the lighter one."""

    @abstractmethod
    def measure(self, trials: pd.DataFrame, study: Study) -> Measurements:
        """One magnitude for each ``MEASUREMENT`` of the trials, which has those columns."""

    def unadjusted(self, trials: Array) -> Mask | None:
        """The trials that were confirmed as they began. None if the task or file cannot tell."""
        return None

    def at_range_end(self, trials: pd.DataFrame, study: Study) -> pd.Series | None:
        """The trials whose answer could go no further. None if the task has no range."""
        return None
