"""Where in a file its table lies: the separator, the header, and rows of labels under it."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from lightness.data.cell_text import as_number, is_number, is_word, shape_of

Row = list[str]

HEADER_WITHIN = 30  # rows


def split(text: str, separator: str) -> Iterator[Row]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def separator_of(text: str) -> str:
    """``csv.Sniffer`` takes decimal commas for separators, so here the header decides."""
    top = text[:100_000]
    for separator in "\t;| ":
        # A separator lies in the header, so it is in a line with fewer commas than separators.
        lines = top.split("\n", HEADER_WITHIN)[:HEADER_WITHIN] if separator in top else []
        likely = any(line.count(separator) >= max(line.count(","), 1) for line in lines)
        if likely and _separates(separator, top):
            return separator
    return ","


def _separates(separator: str, text: str) -> bool:
    rows = [row for row in islice(split(text, separator), HEADER_WITHIN) if trimmed(row)]
    at = header_row(rows)
    if at is None:  # a table without a header, unless a title holds the only separators
        return 2 * sum(len(row) > 1 for row in rows) > len(rows) and separator != " "
    if 2 * sum(len(row) > 1 for row in rows[at:]) <= len(rows[at:]):
        return False
    if separator != " ":
        return "".join(rows[at]).count(",") < len(rows[at])
    # Titles and names hold spaces too, so spaces separate only where commas do not.
    with_commas = [row for row in rows[at:] if any("," in c and not is_number(c) for c in row)]
    return rows[at] not in with_commas and 2 * len(with_commas) < len(rows[at:])


def trimmed(cells: Row) -> Row:
    """Without the empty cells at its end."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def header_row(rows: Sequence[Row]) -> int | None:
    """The first row of names that is as wide as the table. What is above it is a title."""
    rows = rows[:HEADER_WITHIN]
    widths = [len(trimmed(row)) for row in rows]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=2)

    named: dict[int, int] = {}  # how many names each row without a number has, above the data
    first_data = None
    for i, row in enumerate(rows):
        filled = [cell for cell in row if cell.strip()]
        if not any(map(is_number, filled)):
            if len(filled) > 1:
                named[i] = len(filled)
            # A title with one separator in it is as wide as a table of two columns.
            if widths[i] >= usual > 2 and len(filled) >= usual - 1:
                return i
        elif len(filled) >= usual - 1:
            first_data = i
            break
    if usual == 2 and named:
        return max(named) if first_data is not None else min(named)
    widest = max(named, key=named.__getitem__, default=None)
    has_names = widest is not None and named[widest] >= usual - 1
    if not has_names and first_data is not None and _numbers_as_names(rows[first_data:]):
        return first_data
    return widest


def _numbers_as_names(rows: Sequence[Row]) -> bool:
    """Whether the first of these rows is a header, though it holds numbers."""
    top, *below = (row for row in rows if trimmed(row))
    top = trimmed(top)
    below = [row for row in below if len(row) >= len(top)]
    names = [name for name in top if name.strip()]
    if len(top) < 2 or not below or len(set(names)) < len(names):
        return False
    for column, name in enumerate(top):
        shapes = {shape_of(row[column]) for row in below}
        holds_numbers = all(is_number(row[column]) for row in below)
        if holds_numbers and (is_word(name) or (column == 0 and not name.strip())):
            return True
        if column == 0 and not holds_numbers:
            if not name.strip() or (all("0" in s for s in shapes) and "0" not in shape_of(name)):
                return True
            if shape_of(name) in shapes:
                return False
    # Pivoting sorts the names, whereas data are seldom in order.
    return _rises(top) and 10 * sum(map(_rises, below)) <= len(below)


def _rises(row: Row) -> bool:
    numbers = [as_number(cell) for cell in row if is_number(cell)]
    return len(numbers) >= 4 and all(a < b for a, b in pairwise(numbers))


def count_label_rows(rows: Sequence[Row]) -> int:
    """Rows right under the header with words where the rest have numbers, such as units."""
    first_data = next(
        (i for i, row in enumerate(rows[:HEADER_WITHIN]) if any(map(is_number, row))), 0
    )
    if first_data == 0:
        return 0
    numeric = [column for column, cell in enumerate(rows[first_data]) if is_number(cell)]
    for count, row in enumerate(rows[:first_data]):
        if 2 * sum(is_word(row[column]) for column in numeric) <= len(numeric):
            return count
    return first_data


def has_row_names(names: Row, rows: Sequence[Row], separator: str) -> bool:
    """R's write.table gives each row a name, and leaves that column out of the header."""
    width = len(names) + 1
    if len(rows) < 2 or any(len(row) != width for row in rows) or not any(r[-1] for r in rows):
        return False
    # One column with decimal commas would make a comma-separated file's rows as long.
    if separator == "," and not any("." in cell and is_number(cell) for r in rows for cell in r):
        return False
    return len({row[0] for row in rows}) == len(rows)
