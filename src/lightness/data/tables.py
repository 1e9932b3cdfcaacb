"""One file as a table of text, however a person or a program saved it."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from lightness._util import limits
from lightness._util.errors import InputError, listing, no_warnings
from lightness._util.text import decode, name_key
from lightness.data.spreadsheet import unprotect

SUFFIXES = (".csv", ".tsv", ".txt", ".dlm", ".xlsx")
MISSING = {"", "na", "n/a", "#n/a", "nan", "none", "null", "undefined", "-", "—", "."}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE](-\d+|\+?0*\d{1,2}))?", re.ASCII)
_HEADER_WITHIN = 30  # rows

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
    _decimal_mark: str = field(default="", repr=False)

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that is there; exact spelling wins."""
        for name in names:
            for same in (str, name_key):
                found = [i for i, column in enumerate(self.header) if same(column) == same(name)]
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

    def number(self, row: int, column: int, text: str | None = None) -> float:
        """The cell as a number, or NaN if it is empty. Anything else is an error."""
        text = (self.text(row, column) if text is None else text).replace("−", "-")
        if text.casefold() in MISSING:
            return float("nan")
        problem = f"{self.where(row)}: {self.header[column]} is {text[:40]!r}"
        if not _NUMBER.fullmatch(text):
            raise InputError(f"{problem}, which is not a number. Correct it in a copy of the file.")
        mark = "," if "," in text else "." if "." in text else self._decimal_mark
        if self._decimal_mark not in ("", mark):
            raise InputError(
                f"{problem}, but other numbers have {self._decimal_mark!r} as their decimal mark. "
                "Use one mark, and no thousands separators."
            )
        self._decimal_mark = mark
        return float(text.replace(",", "."))

    def numeric_columns(self) -> list[int]:
        """Those that hold mostly numbers. A stray word in one is an error when it is read."""
        columns = []
        for column in range(len(self.header)):
            cells = [row[column].strip() for row in self.rows[:200]]
            filled = [cell for cell in cells if cell.casefold() not in MISSING]
            if 2 * sum(map(is_number, filled)) > len(filled):
                columns.append(column)
        return columns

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


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip().replace("−", "-")))


def read_table(path: Path) -> Table:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    limits.require_at_most(path.stat().st_size, limits.FILE_BYTES, f"{path}, size in bytes")
    table = parse_table(path.read_bytes(), str(path))
    table.require_whole()
    return table


def parse_table(content: bytes, source: str) -> Table:
    if source.lower().endswith(".xlsx"):
        return _table(source, _sheet(content, source), unterminated=False)
    text = decode(content)
    if "\0" in text:
        raise InputError(f"{source} is not a text file, or is damaged. Save it as UTF-8 CSV.")
    breaks = max(text.count("\n"), text.count("\r"))
    limits.require_at_most(breaks, limits.ROWS, f"{source}, number of rows")

    try:
        separator = next((s for s in "\t;| " if s in text and _separates(s, text)), ",")
        rows = list(_split(text, separator))
    except csv.Error as error:
        raise InputError(f"{source} is not a CSV file: {error}.") from None
    return _table(source, rows, unterminated=not text.endswith(("\n", "\r")))


def _split(text: str, separator: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _separates(separator: str, text: str) -> bool:
    """Commas may be decimal marks, so the header decides: it must split better at this."""
    if separator == " " and "," in text.lstrip()[:2000].partition("\n")[0]:
        return False
    top = [row for row in islice(_split(text, separator), _HEADER_WITHIN) if _trimmed(row)]
    at = _header_row(top)
    if at is None or 2 * sum(len(row) > 1 for row in top[at:]) <= len(top[at:]):
        return False
    return "".join(top[at]).count(",") < (1 if separator == " " else len(top[at]))


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _header_row(rows: list[list[str]]) -> int | None:
    """The first row of names that is as wide as the table. What is above it is a title."""
    widths = Counter(len(_trimmed(row)) for row in rows if len(_trimmed(row)) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=2)
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    first_data = next(
        (i for i, cells in enumerate(filled) if len(cells) >= usual - 1 and _has_numbers(cells)),
        None,
    )
    named = [i for i, cells in enumerate(filled) if len(cells) > 1 and not _has_numbers(cells)]
    full = [i for i in named if len(_trimmed(rows[i])) >= usual and len(filled[i]) >= usual - 1]
    above = [i for i in full if first_data is not None and i < first_data]
    if usual == 2 and above:  # a title with one separator in it is as wide as such a table
        return above[-1]
    before_data = [i for i in named if first_data is None or i < first_data]
    widest = max(before_data or named, key=lambda i: len(filled[i]), default=None)
    return next((i for i in full if i in before_data), widest)


def _has_numbers(cells: list[str]) -> bool:
    return any(map(is_number, cells))


def _table(source: str, rows: list[list[str]], unterminated: bool) -> Table:
    at = _header_row(rows[:_HEADER_WITHIN])
    if at is None:
        raise InputError(f"{source} is empty, or has no header row with two or more column names.")
    names = _trimmed(rows[at])
    table = Table(source, [unprotect(name.strip()) for name in names], [], [])
    width = len(names)
    for line, row in enumerate(rows[at + 1 :], at + 2):
        if row:
            row[0] = row[0].lstrip("\ufeff")  # Pavlovia's database export has one on every row
        if not any(map(str.strip, row)) or row[:width] == names:
            continue
        if table.overfull is None and _trimmed(row[width:]):
            table.overfull = len(table.rows)
        table.rows.append(row if len(row) == width else (row + [""] * width)[:width])
        table.lines.append(line)
        table.last_width, table.unterminated = len(row), unterminated and line == len(rows)
    return table


def _sheet(content: bytes, source: str) -> list[list[str]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.require_at_most(unpacked, limits.FILE_BYTES, f"{source}, unpacked bytes")
        with no_warnings():  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {
                sheet.title: [
                    ["" if cell is None else str(cell) for cell in row] for row in sheet.values
                ]
                for sheet in book.worksheets
            }
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{source} is not a readable Excel file: {error}") from None
    tables = [
        name for name, rows in sheets.items() if _header_row(rows[:_HEADER_WITHIN]) is not None
    ]
    if len(tables) > 1:
        raise InputError(f"{source} has tables on the sheets {listing(tables)}. Save one alone.")
    return sheets[tables[0]] if tables else []
