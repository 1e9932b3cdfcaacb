"""Which columns of a wide table are illusions, and which one names the people.

No list of words decides: a background variable may be called anything. What decides is the study's
names, ``--illusions``, and whether a column's values are like those of the rest.
"""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, suggestion
from lightness._util.text import name_key
from lightness.data.cell_text import is_missing
from lightness.data.missing_codes import spread, without_large_codes
from lightness.data.summaries import derived_columns, rounding
from lightness.data.tables import Table

_DATE_TIME_OR_ADDRESS = re.compile(r"\d+[-/.:]\d+[-/.:]\d+.*|\d+:\d\d.*")
_FEWEST_TO_JUDGE = 8  # people; with fewer, any column may have only two values


def id_column(table: Table, values: dict[int, Array], taken: Collection[int]) -> int | None:
    """``participant``; or else the first column of text, or of whole numbers, that tells the rows
    apart. ``values`` has the columns of numbers, and those that are ``taken`` are illusions."""
    ours = table.find("participant")
    if ours is not None:
        return ours
    free = [column for column in range(len(table.header)) if column not in taken]
    named = [column for column in free if table.header[column]]
    first_named = min((i for i, name in enumerate(table.header) if name), default=0)
    for column in named:
        if column not in values and _names_people(table.texts(column), column == first_named):
            return column
    for column in named:
        if column in values and _numbers_people(column, values, column == first_named):
            return column
    return 0 if 0 in free and not table.header[0] and table.text(0, 0) else None


def _names_people(cells: list[str], is_first: bool) -> bool:
    """Only the first column may repeat an id: elsewhere that is a city or a comment."""
    filled = [cell for cell in cells if not is_missing(cell)]
    if len(filled) < 0.8 * len(cells) or not filled or _DATE_TIME_OR_ADDRESS.fullmatch(filled[0]):
        return False
    different = len(set(filled))
    if is_first and different >= 0.3 * len(filled) and different >= min(5, len(filled) - 1) > 1:
        return different >= 0.8 * len(filled) or any(map(str.isdigit, "".join(filled)))
    return different == len(filled)


def _numbers_people(column: int, values: dict[int, Array], is_first: bool) -> bool:
    numbers = values[column][~np.isnan(values[column])]
    if len(numbers) < 2 or (numbers % 1 != 0).any() or numbers.min() < 0:
        return False
    different, counts = np.unique(numbers, return_counts=True)
    if len(numbers) >= 20 and is_running(numbers) and len(different) == len(numbers):
        return True
    others_whole = [_is_whole(other) for i, other in values.items() if i != column]
    among_fractions = 2 * sum(others_whole) < len(others_whole)
    if len(different) >= 0.9 * len(numbers):
        rising = bool((np.diff(numbers) > 0).all())
        if among_fractions or not is_first:
            return is_first
        # Among whole numbers, a few may rise or be neighbours by chance.
        if len(numbers) < _FEWEST_TO_JUDGE:
            return rising and is_running(numbers) and (numbers[0] == 1 or len(numbers) > 4)
        return rising or is_running(numbers)
    # Each person on two or three rows, one after the other.
    evenly = len(different) >= 10 and counts.max() <= 3 and is_running(different)
    return bool(is_first and evenly and ((np.diff(numbers) >= 0).all() or np.ptp(counts) == 0))


def is_running(numbers: Array) -> bool:
    """Whether they count the rows, in any order, and in a long table with a few gaps."""
    different = len(np.unique(numbers))
    gaps_allowed = 0.4 * different if different >= 20 else 0
    is_dense = np.ptp(numbers) + 1 <= different + gaps_allowed
    return bool(_is_whole(numbers) and different >= 0.9 * len(numbers) and is_dense)


def _is_whole(numbers: Array) -> bool:
    return not (numbers % 1 > 0).any()


def columns_asked_for(table: Table, illusions: str | Sequence[str]) -> list[int] | None:
    """The columns of ``A,B`` and ``FIRST:LAST``, or None for ``all``."""
    if illusions in ("all", ["all"], ("all",)):
        return None
    pieces = illusions.split(",") if isinstance(illusions, str) else list(map(str, illusions))
    columns: list[int] = []
    start = 0
    while start < len(pieces):
        # A name may hold commas itself, so the longest reading that names a column wins.
        for end in range(len(pieces), start, -1):
            if found := _name_or_range(table, ",".join(pieces[start:end]).strip()):
                break
        else:
            word = pieces[start].strip()
            unknown = next((w for w in word.split(":") if _named(table, w) is None), word)
            raise InputError(
                f"--illusions: {table.source} has no column {unknown!r}. "
                + suggestion(unknown, filter(None, table.header))
            )
        columns += found
        start = end
    return sorted(set(columns))


def _named(table: Table, name: str) -> int | None:
    same = [i for i, column in enumerate(table.header) if column == name.strip()]
    if not same and "," not in name and ":" not in name and name_key(name):
        same = [i for i, column in enumerate(table.header) if name_key(column) == name_key(name)]
    return same[0] if same else None


def _name_or_range(table: Table, text: str) -> list[int]:
    column = _named(table, text)
    if column is not None:
        return [column]
    for colon in re.finditer(":", text):
        first, last = _named(table, text[: colon.start()]), _named(table, text[colon.end() :])
        if first is not None and last is not None:
            return [i for i in range(min(first, last), max(first, last) + 1) if table.header[i]]
    return []


def as_option(table: Table, columns: Sequence[int]) -> str:
    """The ``--illusions`` that picks these columns, ready to paste."""
    runs = np.split(np.array(columns), np.flatnonzero(np.diff(columns) > 1) + 1)
    names = [[table.header[column] for column in run] for run in runs]
    text = ",".join(f"{run[0]}:{run[-1]}" if len(run) > 2 else ",".join(run) for run in names)
    return f"--illusions{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


@dataclass
class _Column:
    """What is compared between columns."""

    index: int
    values: Array
    centre: float = field(init=False)
    sd: float = field(init=False)
    rounding: float = field(init=False)

    def __post_init__(self) -> None:
        self.values = without_large_codes(self.values)
        self.centre, self.sd = float(np.median(self.values)), spread(self.values)
        self.rounding = rounding(self.values)

    @property
    def is_whole(self) -> bool:
        return self.rounding > 0.1

    @property
    def is_fine(self) -> bool:
        """Whether most of its values have decimals."""
        return bool(np.mean(self.values % 1 != 0) > 0.6)


def columns_by_values(table: Table, values: dict[int, Array], known: Collection[int]) -> list[int]:
    """The ``known`` columns, and the other columns of ``values`` that are like the rest."""
    columns = [_Column(i, numbers) for i, numbers in values.items() if not np.isnan(numbers).all()]
    many_values = max((len(np.unique(column.values)) for column in columns), default=0)
    columns = [c for c in columns if c.index in known or not _is_background(c, many_values)]
    if len(columns) > 2:
        derived = derived_columns(np.column_stack([values[column.index] for column in columns]))
        columns = [c for i, c in enumerate(columns) if c.index in known or i not in derived]

    rest = [column for column in columns if column.index in known] or _main_block(columns)
    reasons = {c.index: _unlike(c, rest) for c in columns if c.index not in known}
    alike = sorted({*known, *(index for index, reason in reasons.items() if not reason)})
    unlike = {index: reason for index, reason in reasons.items() if reason}
    if not alike and unlike:  # each differs from the others, so the first stands for the rest
        alike = [min(unlike)]
        del unlike[alike[0]]
    doubts = _doubtful(unlike, alike, values)
    if alike and not doubts and not known:
        doubts = _strays(alike, values)
    if doubts:
        sure = [index for index in alike if index not in doubts]
        causes = listing((f"{table.header[i]} ({reason})" for i, reason in doubts.items()), 8)
        raise InputError(
            f"{table.source}: it is not clear which columns are illusions. Unlike the rest: "
            f"{causes}.\nTo leave out those, add: {as_option(table, sure)}\n"
            f"To analyse them too, add: {as_option(table, sorted({*sure, *doubts}))}"
        )
    return alike


def _doubtful(unlike: dict[int, str], alike: list[int], values: dict[int, Array]) -> dict[int, str]:
    """The unlike columns, less those whose place bears out that they are no illusions."""
    if len(unlike) >= len(alike):  # then the rest may just as well be the background
        return unlike
    first, last = _block_around(values, alike)
    return {
        index: reason
        for index, reason in unlike.items()
        if alike[0] < index < alike[-1] or (first <= index <= last and reason != _WHOLE)
    }


def _is_background(column: _Column, many_values: int) -> bool:
    """A constant, a yes or no among finer measures, or a count of the rows."""
    different, people = len(np.unique(column.values)), len(column.values)
    if different == 1 and many_values > 4:
        return True
    if people < _FEWEST_TO_JUDGE:
        return False
    counts_rows = is_running(column.values) and (people >= 20 or (np.diff(column.values) > 0).all())
    return bool(counts_rows or (different == 2 and many_values > 4))


def _main_block(columns: list[_Column]) -> list[_Column]:
    """What the others are compared with: the longest run of neighbours, if it has three or more."""
    runs: list[list[_Column]] = []
    for column in columns:
        if not runs or column.index > runs[-1][-1].index + 1:
            runs.append([])
        runs[-1].append(column)
    longest = max(runs, key=len, default=[])
    return longest if len(longest) >= 3 else columns


_WHOLE = "whole numbers"


def _unlike(column: _Column, rest: list[_Column]) -> str:
    """How the column differs from the rest, if it does."""
    others = [other for other in rest if other is not column and other.sd > 0]
    people = len(column.values)
    if not others or not column.sd or people < 3:
        return ""
    log_sds = np.log([other.sd for other in others])
    usual_sd = float(np.exp(np.median(log_sds)))
    ratio = column.sd / usual_sd
    centres = np.array([other.centre for other in others])
    if people >= 5 and column.is_whole and np.mean([other.is_fine for other in others]) >= 0.5:
        same_scale = 0.6 < ratio < 1 / 0.6 and centres.min() <= column.centre <= centres.max()
        return f"{_WHOLE}, though of the same size" if same_scale else _WHOLE
    if people >= 5 and column.is_fine and all(other.is_whole for other in others):
        return "decimals, among whole numbers"

    sampling = 1.2 / np.sqrt(people - 1)  # the standard error of one log SD
    allowed = max(np.log(3 if len(others) > 2 else 6), 4 * max(_scatter(log_sds), sampling))
    if abs(np.log(ratio)) > allowed:
        return f"{ratio:.2g} times their spread"

    nearest = np.sort(abs(centres - column.centre))[min(len(centres) // 5, 2)]
    unit = max(usual_sd, min(column.sd, 2 * usual_sd), _scatter(centres))
    if nearest > (3 if len(others) > 2 else 6) * (unit + usual_sd * sampling):
        return f"values near {column.centre:.3g}, against {np.median(centres):.3g}"

    roundings = [other.rounding for other in others]
    usual = max(set(roundings), key=roundings.count)
    agreed = len(others) >= 5 and roundings.count(usual) >= 0.8 * len(others)
    if agreed and people >= 20 and column.rounding != usual:
        return "another number of decimals"
    return ""


def _scatter(numbers: Array) -> float:
    """The median absolute deviation, scaled to an SD."""
    return float(1.4826 * np.median(abs(numbers - np.median(numbers))))


def _block_around(values: dict[int, Array], alike: list[int]) -> tuple[int, int]:
    """The first and last column that no text column parts from the illusions."""
    first, last = alike[0], alike[-1]
    while first - 1 in values:
        first -= 1
    while last + 1 in values:
        last += 1
    return first, last


def _strays(alike: list[int], values: dict[int, Array]) -> dict[int, str]:
    """One or two columns that lie among the background columns, apart from all other illusions."""
    parted = [b > a + 2 or (b == a + 2 and a + 1 not in values) for a, b in pairwise(alike)]
    runs = np.split(np.array(alike), np.flatnonzero(parted) + 1)
    longest = max(map(len, runs))
    apart = (run for run in runs if len(run) <= 2 and longest >= 2 * len(run) + 2)
    return {int(index): "apart from the others" for run in apart for index in run}
