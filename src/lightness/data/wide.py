"""Tables with one row a person and one column an illusion."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lightness._util.arrays import Mask
from lightness._util.errors import InputError
from lightness._util.text import name_key
from lightness.data.sessions import Exclusion
from lightness.data.tables import Table

_ID = re.compile(
    r"((participant|subject|subj|observer|person|prolific)(id|pid|no|nr|number|code)?|id|pid|ppt)"
)
# The first words mark a background variable anywhere in a name; the others could be part of an
# illusion's name, so they count only alone or with a unit.
_BACKGROUND = re.compile(
    r"(^|[\W_])(age|sex|gender|education|handed(ness)?|income|years?|birth|iq|acuity|session|date|"
    r"time(stamp)?|duration|rt|id)($|[\W_\d])"
    r"|^(screen[\W_]*)?(height|width|weight|size|group|condition|cohort|site|order|seed|index|row|"
    r"gamma|distance|total|sum|mean|average|simulated|source|excluded?)[\W_]*(cm|kg|px|score)?\W*$",
    re.IGNORECASE,
)


def looks_wide(table: Table) -> bool:
    """Columns of numbers, and none of the marks of a file with one row a trial."""
    of_trials = r"[.~](thisN|started)$|^(expName|psychopyVersion|stimulus|match_luminance|trial)$"
    if len(table.rows) < 2 or any(re.search(of_trials, name, re.I) for name in table.header):
        return False
    if any(cell.lower().endswith((".png", ".jpg", ".bmp")) for cell in table.rows[0]):
        return False
    for column, name in enumerate(table.header):
        ids = [row[column] for row in table.rows if row[column]]
        if _ID.fullmatch(name_key(name)) and 3 * len(set(ids)) <= len(ids) > 0:
            return False
    return len(table.numeric_columns()) >= 2


def read_wide(
    table: Table, known: Sequence[str], only_known: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The magnitudes, and the columns that were left out as not being illusions.

    A column is an illusion if it is one of the ``known`` names; or, unless ``only_known``, if it
    holds numbers with more than two values and its name is not that of a background variable.
    """
    table.require_whole()
    names = {name_key(name): name for name in known}
    keys = [name_key(name) for name in table.header]
    named = [i for i, key in enumerate(keys) if _ID.fullmatch(key)]
    id_column = named[0] if named else 0 if not keys[0] and table.text(0, 0) else None
    numeric, rows = table.numeric_columns(), range(len(table.rows))
    values, left_out = {}, []
    for column, (name, key) in enumerate(zip(table.header, keys, strict=True)):
        if column == id_column or not key:
            continue
        two_valued = len({table.text(row, column) for row in rows}) == 2 < len(rows) / 4
        plausible = column in numeric and column not in named and not _BACKGROUND.search(name)
        if key in names or (plausible and not only_known and not two_valued):
            if keys.count(key) > 1:
                raise InputError(f"{table.source} has more than one column named {name!r}.")
            values[names.get(key, name)] = [table.number(row, column) for row in rows]
        else:
            left_out.append(name)
    ids = [table.text(row, id_column) or f"row {table.lines[row]}" for row in rows]
    for row, name in enumerate(ids):
        if name_key(name) in ("mean", "average", "total", "sum", "sd", "median"):
            raise InputError(
                f"{table.where(row)} is a {name!r} row, not a person. Delete it in a copy."
            )
    return pd.DataFrame(values, pd.Index(ids, name="participant"), dtype=float), left_out


def simulated_rows(table: Table, ids: pd.Index) -> Mask:
    """Those with the simulator's ids, or with a cell that says so."""
    marked = ids.str.startswith("simulated-")
    for name, words in (("source", ["simulated"]), ("simulated", ["1", "true", "yes"])):
        column = table.find(name)
        marked |= np.isin([table.text(row, column).casefold() for row in range(len(ids))], words)
    return marked


def usable_rows(table: pd.DataFrame, simulated: Mask) -> tuple[pd.DataFrame, list[Exclusion]]:
    exclusions: list[Exclusion] = []

    def without(rows: Mask, reason: str, detail: str) -> pd.DataFrame:
        exclusions.extend(Exclusion(name, reason, detail) for name in table.index[rows])
        return table[~rows]

    table = without(simulated & ~simulated.all(), "simulated", "among real people")
    table = without(table.isna().mean(axis=1) > 0.5, "incomplete", "most of the row is empty")
    return without(table.index.duplicated(), "repeated", "the id's first row is used"), exclusions
