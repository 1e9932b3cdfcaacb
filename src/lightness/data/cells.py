"""The cells of one file's trials, read through the ``[columns]`` mapping."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.data.cell_text import as_number, is_missing, is_number
from lightness.data.tables import Table
from lightness.study.analysis_settings import ColumnMap

Value = TypeVar("Value")

_PLAIN_NUMBERS = re.compile(r"(?:-?[0-9]+(?:\.[0-9]+)?\0)+")
YES = dict.fromkeys(("1", "true", "yes", "y"), True)
_NO = dict.fromkeys(("0", "false", "no", "n"), False)


def is_ours(table: Table) -> bool:
    """Whether one of our runners wrote the file. Only then do its columns mean what ours do."""
    return all(table.find(name) is not None for name in ("format_version", "study_hash", "trial"))


@lru_cache(maxsize=4096)
def spelling(text: str) -> str | float:
    """What stays the same when a value is typed another way: 1 and 1.0, or Left and left."""
    return as_number(text) if is_number(text) else name_key(text) or text


@dataclass(frozen=True)
class Cells:
    """Some ``rows`` of a table. It is the ``TrialCells`` that a task reads its columns from."""

    table: Table
    rows: Sequence[int]
    mapping: ColumnMap
    columns: dict[str, int | None]  # by our name; filled as they are asked for
    gamma: float
    missing: Collection[float]  # codes for an empty cell

    @classmethod
    def of(
        cls, table: Table, mapping: ColumnMap, gamma: float, missing: Collection[float]
    ) -> "Cells":
        if is_ours(table):
            return cls(table, range(len(table.rows)), ColumnMap(), {}, gamma, ())
        start = mapping.start or ("start_luminance" if mapping.setting == "match_luminance" else "")
        session = mapping.session or ("__session" if "__session" in table.header else "")
        # Other programs use some of our names for other things, so these need the mapping's word.
        columns = {
            "participant": table.find(mapping.participant, "__participant"),
            "session": table.find(session) if session else None,
            "visit": table.find(mapping.visit),
            "started_at": table.find("started_at", "__datetime", "expStart", "date"),
            "stimulus": table.find(mapping.stimulus),
            "target": table.find(mapping.target),
            "rotation": table.find(mapping.rotation),
            "match_luminance": table.find(mapping.setting),
            "start_luminance": table.find(start) if start else None,
            "offset_luminance": table.find(mapping.offset),
            "chose": table.find(mapping.chose),
            "response": table.find(mapping.response),
            "expected_side": table.find(mapping.expected_side),
            "seed": None,
            "trial": None,
            "finished": None,
        }
        return cls(table, range(len(table.rows)), mapping, columns, gamma, missing)

    def require_mapped_columns(self) -> None:
        for key in ("rotation", "session", "start", "stimulus", "visit"):
            if key in self.mapping.model_fields_set:
                self.table.require(getattr(self.mapping, key))

    def only(self, rows: Sequence[bool]) -> "Cells":
        return replace(self, rows=list(compress(self.rows, rows)))

    def column(self, name: str) -> int | None:
        if name not in self.columns:
            self.columns[name] = self.table.find(name)
        return self.columns[name]

    def has(self, name: str) -> bool:
        return self.column(name) is not None

    def each(self, column: int | None, read: Callable[[int, str], Value]) -> list[Value]:
        """``read(row, text)`` for every row. It is called once for each different text."""
        if column is None:
            return [read(row, "") for row in self.rows[:1]] * len(self.rows)
        cells = self._raw(column)
        if cells and cells.count(cells[0]) == len(cells):
            return [read(self.rows[0], self.table.text(self.rows[0], column))] * len(cells)
        first_rows = dict(zip(reversed(cells), reversed(self.rows), strict=True))
        values = {
            cell: read(first_rows[cell], self.table.text(first_rows[cell], column))
            for cell in dict.fromkeys(cells)
        }
        return [values[cell] for cell in cells]

    def _raw(self, column: int) -> list[str]:
        rows = self.table.rows
        return [rows[row][column] for row in self.rows]

    def as_typed(self, name: str) -> list[str]:
        """Unlike ``texts``, this takes "NA" for somebody's initials."""
        return self.each(self.column(name), lambda _, text: text)

    def texts(self, name: str) -> list[str]:
        return self.each(self.column(name), lambda _, text: "" if self._is_empty(text) else text)

    def _is_empty(self, text: str) -> bool:
        return is_missing(text) or (bool(self.missing) and as_number(text) in self.missing)

    def flags(self, name: str) -> list[bool]:
        return self.choices(name, YES | _NO, empty=False)

    def choices(self, name: str, options: Mapping[str, Value], empty: Any = ...) -> list[Value]:
        known = {spelling(text): value for text, value in options.items()}

        def choice(row: int, text: str) -> Value:
            if spelling(text) in known:
                return known[spelling(text)]
            if empty is not ... and self._is_empty(text):
                return empty
            raise InputError(
                f"{self.table.where(row)}: {name} is {text[:40]!r}, not one of "
                f"{listing(options)}. Correct it in a copy, or map it under [columns]."
            )

        return self.each(self.column(name), choice)

    def numbers(self, name: str, low: float, high: float) -> Array:
        column, plain = self.column(name), self._plain_numbers(name)
        if plain is not None and not self.missing and low <= plain.min() <= plain.max() <= high:
            # One fraction is still read the slow way, which checks the file's decimal mark.
            self.table.number(self.rows[int((plain % 1).argmax())], column or 0)
            return plain

        def number(row: int, text: str) -> float:
            if column is None or self._is_empty(text):
                return np.nan
            if text.startswith("[") and text.endswith("]"):
                text = self._from_list(row, column, text)
            value = self.table.number(row, column, text)
            if value < low or value > high:
                raise InputError(
                    f"{self.table.where(row)}: {self.table.header[column]} is {text}, outside its "
                    f"range of {low:g} to {high:g}. If the file uses another scale, say so under "
                    "[columns]. If this is a code for no answer, give it with --missing."
                )
            return value

        return np.array(self.each(column, number), float)

    def _from_list(self, row: int, column: int, text: str) -> str:
        items = [item.strip(" '\"") for item in text[1:-1].split(",")]
        if len(set(items)) > 1 and self.mapping.lists != "last":  # a grey is three equal numbers
            raise InputError(
                f"{self.table.where(row)}: {self.table.header[column]} is a list of different "
                'values. If the last is the setting, put lists = "last" under [columns].'
            )
        return items[-1]

    def luminances(self, name: str) -> Array:
        black, white = self.mapping.black_and_white
        levels = (self.numbers(name, min(black, white), max(black, white)) - black) / (
            white - black
        )
        return levels**self.gamma if self.mapping.levels == "encoded" else levels

    def offsets(self, name: str) -> Array:
        if self.mapping.levels == "encoded":
            raise InputError(
                f"{self.table.source}: an offset in grey levels cannot be turned into luminance, "
                'as that depends on the grey. Convert it in a copy, and set levels = "linear".'
            )
        black, white = self.mapping.black_and_white
        return self.numbers(name, -abs(white - black), abs(white - black)) / (white - black)

    def measurements(self, name: str) -> Array:
        """Numbers that no magnitude rests on, so that a cell which is none counts as empty."""
        plain = self._plain_numbers(name)
        if plain is not None:
            return plain
        return np.array(self.each(self.column(name), lambda _, text: as_number(text)), float)

    def _plain_numbers(self, name: str) -> Array | None:
        """The whole column at once, which is far quicker, if every cell is such as 0.25."""
        column = self.column(name)
        if column is None:
            return None
        cells = self._raw(column)
        is_plain = _PLAIN_NUMBERS.fullmatch("\0".join([*cells, ""]))
        return np.array(cells, float) if is_plain else None
