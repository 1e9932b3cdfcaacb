"""Tables with one row a person and one column an illusion."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util import limits
from lightness._util.arrays import Array, Mask
from lightness._util.errors import InputError, listing
from lightness._util.text import name_key
from lightness.data import wide_columns
from lightness.data.cell_text import is_missing, is_word, shape_of
from lightness.data.missing_codes import find_codes
from lightness.data.sessions import Exclusion
from lightness.data.summaries import is_any_statistic, summary_rows
from lightness.data.tables import Table, as_table

# What PsychoPy and our own runners write into files of trials.
_TRIAL_COLUMN = re.compile(
    r"[.~](thisN|started)$|^(expName|psychopyVersion|stimulus|match_luminance|trial)$", re.I
)


class WideTable(NamedTuple):
    magnitudes: pd.DataFrame  # people x illusions; every row, in the order of the file
    left_out: list[str]  # the columns that are not illusions
    notes: list[str]
    simulated: Mask  # for each row
    previews: Mask
    already_cleaned: bool  # our own magnitudes, which have been through the exclusion rules


def could_be_wide(source: Table | pd.DataFrame) -> bool:
    """Columns of numbers, and none of the marks of a table with one row a trial."""
    table = as_table(source)
    if len(table.rows) < 2 or any(map(_TRIAL_COLUMN.search, table.header)):
        return False
    if any(cell.lower().endswith((".png", ".jpg", ".bmp")) for cell in table.rows[0]):
        return False
    numeric = table.numeric_columns()
    ours = table.find("participant")
    if ours is not None:
        ids = list(filter(None, table.texts(ours)))
        return bool(numeric) and numeric != [ours] and not 3 * len(set(ids)) <= len(ids) > 0
    columns = [table.texts(column) for column in range(len(table.header))]
    designed = [i for i, cells in enumerate(columns) if _is_designed(cells)]
    measures = [i for i in numeric if i not in designed and len(set(columns[i])) > 2]
    return len(numeric) >= 2 and not (designed and len(measures) <= max(3, len(designed)))


def _is_designed(cells: list[str]) -> bool:
    """Whether its levels come in blocks or equally often, as people and stimuli do in trials."""
    counts = Counter(cells).values()
    if len(counts) < 4 or len(cells) < 3 * len(counts):
        return False
    in_blocks = sum(1 for _ in groupby(cells)) == len(counts)
    return in_blocks or max(counts) - min(counts) <= len(cells) / len(counts) / 10


def read_wide(
    source: Table | pd.DataFrame,
    known_names: Sequence[str] = (),
    *,
    only_known: bool = False,
    illusions: str | Sequence[str] | None = None,
    missing: Collection[float] = (),
    already_cleaned: bool | None = None,
) -> WideTable:
    """Read the columns that ``illusions`` names. Without that, read those of ``known_names``, and
    unless ``only_known`` also those whose values are like the rest.

    ``missing`` are the codes for an empty cell. A NaN among them says that there are no others.
    ``already_cleaned`` is for a caller who knows; otherwise the table itself tells.
    """
    table = as_table(source)
    table.require_whole()
    table = table.without_blank_rows()
    limits.require_at_most(len(table.rows), limits.ROWS, f"{table.source}, number of rows")
    spelling = {name_key(name): name for name in known_names}
    known = [i for i, name in enumerate(table.header) if name_key(name) in spelling]
    asked = wide_columns.columns_asked_for(table, illusions) if illusions else None

    values = {i: _numbers(table, i, missing, strict=False) for i in table.numeric_columns()}
    _refuse_correlations(table, values)
    if not (illusions or known or already_cleaned):
        _refuse_transposed(table, values, spelling)
    notes = [f"Row {line} holds labels, and is skipped." for line in table.label_lines]
    if not already_cleaned and (summaries := _summary_rows(table, values)):
        lines = listing(f"row {table.lines[row]}" for row in summaries)
        notes.append(f"Left out, as statistics of the other rows: {lines}.")
        people = sorted(set(range(len(table.rows))) - set(summaries))
        table, values = table.only(people), {i: numbers[people] for i, numbers in values.items()}

    id_column = wide_columns.id_column(table, values, known if asked is None else asked)
    values = {i: numbers for i, numbers in values.items() if i != id_column and table.header[i]}
    if asked is not None:
        chosen = [column for column in asked if column != id_column]
    elif only_known:
        chosen = known
    elif illusions or already_cleaned:
        chosen = sorted({*known, *values})
    else:
        chosen = wide_columns.columns_by_values(table, values, known)
    limits.require_at_most(len(chosen), limits.ILLUSIONS, f"{table.source}, number of illusions")

    keys = [name_key(table.header[column]) for column in chosen]
    names = [spelling.get(key, table.header[i]) for key, i in zip(keys, chosen, strict=True)]
    if doubled := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise InputError(f"{table.source} has more than one column named {doubled[0]!r}.")
    ids = [
        text or f"row {line}"
        for text, line in zip(table.texts(id_column), table.lines, strict=True)
    ]
    magnitudes = pd.DataFrame(
        {name: _numbers(table, i, missing) for name, i in zip(names, chosen, strict=True)},
        pd.Index(ids, name="participant"),
        dtype=float,
    )
    if chosen and not already_cleaned and not np.isnan(list(missing)).any():
        notes += _empty_the_codes(magnitudes, table, missing)
    left_out = [
        name for i, name in enumerate(table.header) if name and i not in (*chosen, id_column)
    ]
    if already_cleaned is None:  # ours has nothing to leave out or to remark on
        already_cleaned = not (left_out or notes) and _is_our_own(table)
    simulated = _simulated_rows(table, magnitudes.index)
    # Qualtrics exports the author's own previews and its made-up test answers with the rest.
    previews = _rows_with(table, "DistributionChannel", ["preview", "test"])
    return WideTable(magnitudes, left_out, notes, simulated, previews, already_cleaned)


def _numbers(table: Table, column: int, missing: Collection[float], strict: bool = True) -> Array:
    numbers = table.numbers(column, strict)
    return np.where(np.isin(numbers, list(missing)), np.nan, numbers)


def _is_our_own(table: Table) -> bool:
    """A magnitudes.csv that was taken out of its results folder keeps the start of its name, its
    sorted ids and all its decimals."""
    ids, name = table.texts(0), PurePosixPath(table.source).name
    if not name.startswith("magnitudes") or table.header[0] != "participant" or ids != sorted(ids):
        return False
    if "filler" in map(name_key, table.header):  # ours is without it
        return False
    return any(len(cell.partition(".")[2]) > 12 for row in table.rows[:20] for cell in row[1:])


def _refuse_correlations(table: Table, values: dict[int, Array]) -> None:
    columns = {name_key(table.header[column]) for column in values} - {""}
    if len(columns) < 3 or len(table.rows) > 2 * len(columns) + 5:
        return
    labels = (table.texts(i) for i in range(len(table.header)) if i not in values)
    same_names = any(
        2 * len(columns & set(map(name_key, cells))) > len(columns) for cells in labels
    )
    # The matrix is the last square of numbers: running numbers, means and SDs may come before it.
    size = min(len(table.rows), len(values))
    square = np.column_stack(list(values.values())[-size:])[:size]
    in_range = size >= 3 and not (abs(square) > 1).any()
    mirrored = np.isnan(square - square.T) | np.isclose(square, square.T)
    if same_names or (in_range and (square.diagonal() == 1).all() and mirrored.all()):
        raise InputError(
            f"{table.source} is a correlation or covariance matrix. The analysis needs the "
            "magnitudes behind it: one row a person, and one column an illusion."
        )


def _refuse_transposed(table: Table, values: dict[int, Array], known: Collection[str]) -> None:
    if table.find("participant") is not None:
        return
    labels = [] if 0 in values else table.texts(0)
    names = [table.header[column] for column in values if table.header[column]]
    rows_are_stimuli = table.header[0] in ("illusion", "stimulus") or (
        2 * sum(name_key(label) in known for label in labels) > len(labels)
    )
    # People are numbered and illusions have names, and there are more people than illusions.
    shapes = Counter(shape for shape in map(shape_of, names) if shape.count("0") == 1)
    numbered = max(shapes.values(), default=0) > 0.9 * len(names)
    wordy = [label for label in labels if len(label) > 3 and "0" not in shape_of(label)]
    rows = len(table.rows)
    many = len(names) > (max(rows, 9) if 2 * len(wordy) > rows else max(5 * rows, 29))
    if rows_are_stimuli or (numbered and many) or len(names) > limits.ILLUSIONS > len(table.rows):
        raise InputError(
            f"{table.source} seems to be transposed: its {len(table.rows)} rows look like "
            f"illusions, and its {len(names)} columns like people. Save it with one row a person. "
            "If the columns are illusions after all, add: --illusions all"
        )


def _summary_rows(table: Table, values: dict[int, Array]) -> list[int]:
    # Columns with decimals tell best, and a running number has no mean that anyone would add.
    measures = [numbers for numbers in values.values() if np.mean(numbers % 1 > 0) > 0.5]
    if len(measures) < 3:
        measures = list(values.values())
    if not measures:
        return []
    numbers = np.column_stack(measures)
    # A label is unusual if it is a word or a blank where the people have numbers in their ids.
    labels = table.texts(0)
    plain = np.array([is_missing(x) or (is_word(x) and "0" not in shape_of(x)) for x in labels])
    unusual = plain & (plain.mean() < 0.5)
    rows = summary_rows(numbers, unusual.tolist())
    people = np.delete(numbers, rows, axis=0)
    for row in rows:
        is_blank = np.isnan(numbers[row]).all()
        if not (unusual[row] or is_blank or is_any_statistic(numbers[row], people)):
            raise InputError(
                f"{table.source}: rows {listing(table.lines[row] for row in rows)} hold statistics "
                "of the other rows, but some may be people. Delete the statistics in a copy."
            )
    return rows


def _empty_the_codes(
    magnitudes: pd.DataFrame, table: Table, declared: Collection[float]
) -> list[str]:
    """Take out codes that were not declared, and return a note on each."""
    notes = []
    codes = find_codes(magnitudes.to_numpy())
    if codes.possible:
        row, column = np.argwhere(magnitudes.to_numpy() == codes.possible[0])[0]
        sure = [f"{code:.12g}" for code in (*declared, *codes.certain)]
        every = sure + [f"{code:.12g}" for code in codes.possible]
        raise InputError(
            f"{table.where(row)}: {magnitudes.columns[column]} is {codes.possible[0]:.12g}, which "
            f"looks like a code for an empty cell.\nIf it is, add: --missing={','.join(every)}\n"
            f"If it is a measurement, add: --missing={','.join([*sure, 'none'])}"
        )
    for code in codes.certain:
        is_code = magnitudes == code
        magnitudes[is_code] = np.nan
        notes.append(
            f"{code:.12g} lies far from all other values, and is taken as a code for an empty "
            f"cell. Cells with it: {is_code.to_numpy().sum()}."
        )
    return notes


def _simulated_rows(table: Table, ids: pd.Index) -> Mask:
    """Those with the simulator's ids, or with a cell that says so."""
    return (
        np.array(ids.str.startswith("simulated-"))
        | _rows_with(table, "source", ["simulated"])
        | _rows_with(table, "simulated", ["1", "true", "yes"])
    )


def _rows_with(table: Table, column: str, words: list[str]) -> Mask:
    return np.isin([text.casefold() for text in table.texts(table.find(column))], words)


def usable_rows(wide: WideTable, names: list[str]) -> tuple[pd.DataFrame, list[Exclusion]]:
    table, simulated = wide.magnitudes[names], wide.simulated[~wide.previews]
    exclusions: list[Exclusion] = []

    def without(rows: Mask, reason: str, detail: str) -> pd.DataFrame:
        exclusions.extend(Exclusion(name, reason, detail) for name in table.index[rows])
        return table[~rows]

    table = without(wide.previews, "pilot", "Qualtrics marks it as a preview or a test")
    table = without(simulated & ~simulated.all(), "simulated", "among real people")
    table = without(table.isna().mean(axis=1) > 0.5, "incomplete", "most of the row is empty")
    repeated = table.index.str.casefold().duplicated()
    return without(repeated, "repeated", "the id's first row is used"), exclusions
