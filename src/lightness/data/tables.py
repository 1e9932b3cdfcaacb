"""One file as a table of text, however a person or a program saved it."""

import csv
import io
import re
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, no_warnings
from lightness._util.text import decode, name_key
from lightness.data import headers
from lightness.data.cell_text import as_number, is_missing, is_number
from lightness.data.spreadsheet import protect, unprotect

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".csv", ".tsv", ".txt", ".dlm", ".xlsx")
_PLAIN_NUMBERS = re.compile(r"[0-9.+-]*(e-[0-9.+-]*)*")

csv.field_size_limit(limits.FILE_BYTES)  # PsychoPy stores a whole mouse path in one cell


@dataclass
class Table:
    """``rows`` are as wide as the header. ``lines`` gives each one's row number in the file."""

    source: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    unterminated: bool = False  # the last row has no line end, so it may be cut off
    last_width: int = 0
    overfull: int | None = None  # the first row with more cells than the header
    label_lines: list[int] = field(default_factory=list)  # rows of labels, which were skipped
    _decimal_mark: str = field(default="", repr=False)

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that is there; exact spelling wins."""
        for name in names:
            for same in (str, name_key):
                found = _places(tuple(self.header), same).get(same(name), [])
                if any(row[i] != row[found[0]] for i in found[1:] for row in self.rows):
                    raise InputError(f"{self.source} has {len(found)} columns named {name!r}.")
                if found:
                    return found[0]
        return None

    def require(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            raise InputError(
                f"{self.source} needs a column {names[0]!r}, but has: {listing(self.header, 30)}."
            )
        return column

    def where(self, row: int) -> str:
        return f"{self.source}, row {self.lines[row]}"

    def text(self, row: int, column: int | None) -> str:
        return "" if column is None else unprotect(self.rows[row][column].strip())

    def texts(self, column: int | None) -> list[str]:
        return [self.text(row, column) for row in range(len(self.rows))]

    def number(self, row: int, column: int, text: str | None = None) -> float:
        """The cell as a number, or NaN if it is empty. Anything else is an error."""
        text = self.text(row, column) if text is None else text
        value = as_number(text)
        if value != value:
            if is_missing(text):
                return value
            raise InputError(
                f"{self._cell(row, column, text)}, which is not a number. Correct it in a copy of "
                "the file."
            )
        mark = "," if "," in text else "." if "." in text else self._decimal_mark
        if self._decimal_mark not in ("", mark):
            raise InputError(
                f"{self._cell(row, column, text)}, but other numbers have {self._decimal_mark!r} "
                "as their decimal mark. Use one mark, and no thousands separators."
            )
        self._decimal_mark = mark
        return value

    def _cell(self, row: int, column: int, text: str) -> str:
        return f"{self.where(row)}: {self.header[column]} is {text[:40]!r}"

    def numbers(self, column: int, strict: bool = True) -> Array:
        """A whole column, as ``number`` reads it. Unless ``strict``, a word gives NaN."""
        cells = [row[column] for row in self.rows]
        joined = "".join(cells)
        if self._decimal_mark != "," and _PLAIN_NUMBERS.fullmatch(joined):
            with suppress(ValueError):  # a cell such as "-" or "1.2.3" is explained below
                values = np.array([float(cell or "nan") for cell in cells])
                if strict and "." in joined:
                    self._decimal_mark = "."
                return values
        if strict:
            return np.array([self.number(row, column) for row in range(len(cells))])
        return np.array([as_number(text) for text in self.texts(column)])

    def numeric_columns(self) -> list[int]:
        """Those that hold mostly numbers. A stray word in one is an error when it is read."""
        columns = []
        for column in range(len(self.header)):
            filled = (row[column] for row in self.rows if not is_missing(row[column]))
            cells = list(islice(filled, 200))
            if 2 * sum(map(is_number, cells)) > len(cells):
                columns.append(column)
        return columns

    def only(self, rows: Sequence[int]) -> "Table":
        """A whole table with just these rows."""
        kept, lines = [self.rows[row] for row in rows], [self.lines[row] for row in rows]
        return replace(self, rows=kept, lines=lines, unterminated=False, overfull=None)

    def without_blank_rows(self) -> "Table":
        """Without rows that hold neither a letter nor a digit, such as a rule of dashes."""
        filled = [i for i, row in enumerate(self.rows) if any(map(str.isalnum, "".join(row)))]
        return self.only(filled)

    def cut_off(self, column: int | None = None) -> bool:
        """Whether the file ends in mid-row: short of cells, or short of digits in ``column``."""
        if not (self.unterminated and self.rows):
            return False
        if self.last_width < len(self.header):
            return True
        if column != len(self.header) - 1:
            return False
        *others, last = (len(row[column].strip()) for row in self.rows)
        return len(others) > 20 and last < min(filter(None, others), default=0) - 2

    def require_aligned(self) -> None:
        if self.overfull is not None:
            raise InputError(
                f"{self.where(self.overfull)} has more cells than the header. Is there a decimal "
                "comma in a comma-separated file, or a missing line break?"
            )

    def require_whole(self) -> None:
        self.require_aligned()
        if self.cut_off(len(self.header) - 1):
            raise InputError(f"{self.where(-1)} is cut off in mid-row. Restore the file.")


@lru_cache(maxsize=8)
def _places(header: tuple[str, ...], key: Callable[[str], str]) -> dict[str, list[int]]:
    """The columns of each name. A study's hundreds of files mostly have one header."""
    places = defaultdict(list)
    for place, name in enumerate(header):
        places[key(name)].append(place)
    return places


def as_table(
    source: "Table | pd.DataFrame | pd.Series | str | Path", name: str = "The table"
) -> Table:
    """From a file or from pandas. An index that is more than a count becomes the first column."""
    import pandas as pd

    if isinstance(source, Table):
        return source
    if isinstance(source, str | Path):
        return read_table(Path(source))
    frame = pd.DataFrame(source)
    limits.require_at_most(len(frame), limits.ROWS, f"{name}, number of rows")
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    header = [str(column).strip() for column in frame.columns]
    rows = [
        list(map(_as_cell, row)) for row in frame.astype(object).where(frame.notna(), "").values
    ]
    return Table(name, header, rows, list(range(1, len(rows) + 1)))


def _as_cell(value: object) -> str:
    if isinstance(value, float):  # pandas makes floats of whole numbers beside an empty cell
        return str(value).removesuffix(".0")
    return protect(value) if isinstance(value, str) else str(value)


def read_table(path: Path) -> Table:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, f"{path}, size in bytes")
    table = parse_table(path.read_bytes(), str(path))
    table.require_whole()
    return table


def parse_table(content: bytes, source: str) -> Table:
    if source.lower().endswith(".xlsx"):
        return _table(source, _sheet(content, source))
    breaks = max(content.count(b"\n"), content.count(b"\r"))
    limits.require_at_most(breaks, limits.ROWS, f"{source}, number of rows")
    text = decode(content)
    if "\0" in text:
        raise InputError(f"{source} is not a text file, or is damaged. Save it as UTF-8 CSV.")
    try:
        separator = headers.separator_of(text)
        rows = list(headers.split(text, separator))
    except csv.Error as error:
        raise InputError(f"{source} is not a CSV file: {error}.") from None
    return _table(source, rows, separator, unterminated=not text.endswith(("\n", "\r")))


def _table(
    source: str, rows: list[list[str]], separator: str = "", unterminated: bool = False
) -> Table:
    at = headers.header_row(rows)
    if at is None:
        if any(map(any, rows)):
            raise InputError(f"{source} has no header row with two or more column names.")
        raise InputError(f"{source} is empty.")
    names = headers.trimmed(rows[at])
    table = Table(source, [], [], [])
    for line, row in enumerate(rows[at + 1 :], at + 2):
        if row:
            row[0] = row[0].lstrip("\ufeff")  # Pavlovia's database export has one on every row
        if any(map(str.strip, row)) and row[: len(names)] != names:
            table.rows.append(row)
            table.lines.append(line)
    if headers.has_row_names(names, table.rows, separator):
        names = ["", *names]
    table.header = [unprotect(name.strip()) for name in names]
    if table.rows:
        table.last_width = len(table.rows[-1])
        table.unterminated = unterminated and table.lines[-1] == len(rows)

    width = len(names)
    overfull_line = None
    for i, row in enumerate(table.rows):
        if len(row) != width:
            if overfull_line is None and headers.trimmed(row[width:]):
                overfull_line = table.lines[i]
            table.rows[i] = (row + [""] * width)[:width]
    labels = headers.count_label_rows(table.rows)
    table.label_lines = table.lines[:labels]
    del table.rows[:labels], table.lines[:labels]
    if overfull_line is not None:
        table.overfull = bisect_left(table.lines, overfull_line)
    return table


def _sheet(content: bytes, source: str) -> list[list[str]]:
    import pandas as pd

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.require_at_most(unpacked, limits.FILE_BYTES, f"{source}, unpacked bytes")
        with no_warnings():  # about styles, which do not matter here
            frames = pd.read_excel(
                io.BytesIO(content), None, header=None, dtype=str, keep_default_na=False
            )
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{source} is not a readable Excel file: {error}") from None
    sheets = {name: frame.fillna("").to_numpy().tolist() for name, frame in frames.items()}
    tables = [name for name, rows in sheets.items() if headers.header_row(rows) is not None]
    if len(tables) > 1:
        raise InputError(f"{source} has tables on the sheets {listing(tables)}. Save one alone.")
    return sheets[tables[0]] if tables else next(iter(sheets.values()), [])
