"""A report as sections of text, tables and plots; and its numbers as people read them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

SIMULATED = "Simulated data"

_HEADINGS = {
    "sd": "SD",
    "se": "SE",
    "t": "t",
    "df": "df",
    "p": "p",
    "r": "r",
    "n": "n",
    "icc": "ICC",
    "tau": "τ",
    "tau_p": "p (τ)",
    "kmo": "KMO",
    "map": "MAP",
    "rho": "ρ",
    "sign_p": "p (sign)",
    "of": "of",
}
_ROUNDING_ERROR = 1e-12


@dataclass
class Table:
    """``data`` goes to NAME.csv in full; ``shown``, or else ``data`` rounded, goes to the reader.

    With no caption it is a data file only. ``shades`` are from -1 (red) to 1 (blue).
    """

    name: str
    data: pd.DataFrame
    caption: str = ""
    shown: pd.DataFrame | None = None
    shades: pd.DataFrame | None = None
    is_published: bool = False  # a paper's own numbers, which are never simulated

    @property
    def name_columns(self) -> int:
        """How many columns name a row."""
        return (self.data if self.shown is None else self.shown).index.nlevels


@dataclass
class Plot:
    name: str
    caption: str
    draw: Callable[[], Figure]
    is_main: bool = False  # what a result draws when no plot is named


@dataclass
class Section:
    title: str
    parts: list[str | Table | Plot] = field(default_factory=list)
    diagnostic: bool = False


@dataclass
class Document:
    """``record`` is what results.json holds besides the tables.

    ``private`` tables name people, so they are written as CSV alone, without their index, and git
    ignores them. A blank line in ``methods`` starts a paragraph.
    """

    title: str
    subtitle: str
    findings: list[str]
    sections: list[Section]
    notes: list[str] = field(default_factory=list)
    simulated: bool = False
    record: dict[str, Any] = field(default_factory=dict)
    private: dict[str, pd.DataFrame] = field(default_factory=dict)
    methods: str = ""
    references: list[str] = field(default_factory=list)
    label: Callable[[str], str] = str  # how a stimulus's name is shown

    @property
    def tables(self) -> list[Table]:
        return [part for part in self._parts() if isinstance(part, Table)]

    @property
    def plots(self) -> list[Plot]:
        return [part for part in self._parts() if isinstance(part, Plot)]

    @property
    def stamp(self) -> str:
        """What is written on every plot."""
        return SIMULATED if self.simulated else ""

    def is_simulated(self, part: Table | Plot) -> bool:
        return self.simulated and not (isinstance(part, Table) and part.is_published)

    def caption(self, part: Table | Plot) -> str:
        return f"{SIMULATED}. {part.caption}" if self.is_simulated(part) else part.caption

    def _parts(self) -> list[str | Table | Plot]:
        return [part for section in self.sections for part in section.parts]


def number(value: Any, digits: int = 2) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return "–"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        text = f"{round(float(value), digits) + 0.0:.{digits}f}"  # adding 0.0 turns -0.0 into 0.0
        return text.replace("-", "−").replace("inf", "∞")
    return str(value)


def decimals(values: ArrayLike, significant: int = 2) -> int:
    """Two decimals, or as many more as give the largest value its ``significant`` digits."""
    sizes = np.abs(np.asarray(values, dtype=float))
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    if largest < _ROUNDING_ERROR:
        return 2
    return max(2, significant - 1 - int(np.floor(np.log10(largest))))


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if pd.isna(share):
        return "–"
    if 0.995 <= share < 1 - _ROUNDING_ERROR:
        return "> 99%"
    return "< 1%" if _ROUNDING_ERROR < share <= 0.005 else f"{share:.0%}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3)


def p_phrase(p: float) -> str:
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"


def with_interval(value: float, low: float, high: float, digits: int | None = None) -> str:
    digits = decimals([value, low, high]) if digits is None else digits
    if pd.isna(low):
        return number(value, digits)
    return f"{number(value, digits)} [{number(low, digits)}, {number(high, digits)}]"


def plural(count: int, noun: str, nouns: str = "") -> str:
    """``plural(2, "file")`` is "2 files", and ``plural(2, "person", "people")`` is "2 people"."""
    return f"1 {noun}" if count == 1 else f"{count} {nouns or noun + 's'}"


def series(items: Iterable[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def heading(name: object) -> str:
    text = str(name)
    return _HEADINGS.get(text) or (text[:1].upper() + text[1:]).replace("_", " ")


def readable(table: Table, label: Callable[[str], str]) -> pd.DataFrame:
    """The table as text, its index as the first columns."""
    cells = rounded(table.data) if table.shown is None else _as_text(table.shown)
    cells = cells.rename(index=lambda name: label(name) if isinstance(name, str) else str(name))
    cells = cells.rename_axis([heading(name or "") for name in cells.index.names])
    return cells.reset_index(allow_duplicates=True).rename(columns=str)


def rounded(data: pd.DataFrame, headings: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Numbers as text, under headings. A column named p, p_... or ..._p holds p values."""
    cells = _as_text(data)
    for name in data.select_dtypes("number"):
        if str(name) == "p" or str(name).startswith("p_") or str(name).endswith("_p"):
            cells[name] = data[name].astype(float).map(p_value)
    return cells.rename(columns=lambda name: (headings or {}).get(name) or heading(name))


def _as_text(data: pd.DataFrame) -> pd.DataFrame:
    cells = np.empty(data.shape, dtype=object)
    for place, (_, column) in enumerate(data.items()):
        values = column.tolist()
        digits = decimals([value for value in values if isinstance(value, float)])
        cells[:, place] = [number(value, digits) for value in values]
    return pd.DataFrame(cells, data.index, data.columns, dtype=object)
