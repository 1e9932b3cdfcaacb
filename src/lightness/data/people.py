"""A table with one row a person, of groups and covariates; or Prolific's demographic export."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lightness._util import limits
from lightness._util.errors import InputError
from lightness.data.cell_text import is_missing, is_number
from lightness.data.missing_codes import find_codes
from lightness.data.sessions import id_key
from lightness.data.tables import Table, as_table

FEWEST_IN_GROUP = 3  # an answer that fewer people share could point to one of them
MOST_GROUPS = 12
_MOST_COLUMNS = 200
_LONGEST_GROUP_NAME = 80
_ID_COLUMNS = "participant", "Participant id", "PROLIFIC_PID"
_PROLIFIC_EMPTY = {"consent_revoked", "data_expired"}
_PROLIFIC_RECORDS = {  # its bookkeeping, which is not about the person
    *("Submission id", "Status", "Completion code", "Custom study tncs accepted at"),
    *("Started at", "Completed at", "Reviewed at", "Archived at"),
    *("Time taken", "Total approvals"),
}


@dataclass(frozen=True, eq=False)
class People:
    """``groups`` and ``covariates`` have a row for each analysed person who is in the table.

    ``unused`` gives the reason for each other column, and ``ungrouped`` how many people gave an
    answer too rare to form a group. ``unmatched`` names people: each id that is on one side only.
    """

    groups: pd.DataFrame
    covariates: pd.DataFrame
    unused: dict[str, str]
    ungrouped: dict[str, int]
    unmatched: pd.DataFrame

    def __repr__(self) -> str:
        return f"{len(self.groups)} people, with {[*self.groups, *self.covariates]}"


def people_table(source: str | Path | pd.DataFrame) -> Table:
    if not isinstance(source, str | Path | pd.DataFrame | pd.Series):
        raise InputError(f"people must be a file or a DataFrame, not {type(source).__name__}.")
    table = as_table(source, "The table of people")
    if not table.rows:
        raise InputError(f"{table.source} has a header and no people.")
    limits.require_at_most(len(table.header), _MOST_COLUMNS, f"{table.source}, number of columns")
    return table


def join_people(
    table: Table,
    analysed: Sequence[str],
    left_out: Iterable[str] = (),
    missing: Sequence[float | str] = (),
) -> People:
    """``left_out`` are the ids in the data that were not analysed. ``missing`` codes are empty."""
    known = _Ids([*analysed, *left_out])
    id_column = _id_column(table, known)
    ids = [table.text(row, id_column) for row in range(len(table.rows))]
    kept = set(analysed)
    person_of = {row: name for row, text in enumerate(ids) if (name := known.find(text)) in kept}
    if not person_of:
        raise InputError(
            f"{table.source}: no id in the column {table.header[id_column]!r} is that of an "
            "analysed person. Use the ids that the data have."
        )
    listed = set(person_of.values())
    unmatched = [(name, "the data") for name in sorted(kept - listed)]
    unmatched += [
        (text, "the table") for text in dict.fromkeys(ids) if text and not known.find(text)
    ]

    groups, covariates, unused, ungrouped = {}, {}, {}, {}
    is_prolific = table.find("Submission id") is not None
    for column, name in enumerate(table.header):
        if column == id_column or not name or (is_prolific and name in _PROLIFIC_RECORDS):
            continue
        table.find(name)  # refuses two different columns of one name
        cells = _cells(table, column, list(person_of), missing)
        if cells.nunique() < 2:
            unused[name] = "it does not vary"
        elif pd.api.types.is_numeric_dtype(cells) and cells.nunique() > 2:
            covariates[name] = _by_person(cells, person_of, table, name)
        elif (members := _groups(cells, person_of)) is None:
            unused[name] = (
                f"its values do not form 2 to {MOST_GROUPS} groups of {FEWEST_IN_GROUP} or more"
            )
        else:
            values = _by_person(cells, person_of, table, name)
            groups[name] = values.where(values.isin(members)).map(_label, na_action="ignore")
            ungrouped[name] = int(values.count() - groups[name].count())
    people = pd.Index([name for name in analysed if name in listed], name="participant")
    return People(
        pd.DataFrame(groups, people),
        pd.DataFrame(covariates, people),
        unused,
        {name: count for name, count in ungrouped.items() if count},
        pd.DataFrame(unmatched, columns=["participant", "only_in"]),
    )


class _Ids:
    """Finds an id as spreadsheets change it: in another case, or 007 as 7 or 7.0."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.exact = {id_key(name): name for name in ids}
        numbers = {name: _as_number(name) for name in self.exact.values()}
        counts = Counter(numbers.values())
        self.numbers = {
            number: name for name, number in numbers.items() if number and counts[number] == 1
        }

    def find(self, text: str) -> str | None:
        return self.exact.get(id_key(text)) or self.numbers.get(_as_number(text))


def _as_number(text: str) -> str:
    """The digits of a whole number, without leading zeros. Any other text gives none."""
    digits = text.removesuffix(".0")
    if not digits.isdigit():
        return ""
    return digits.lstrip("0") or "0"


def _id_column(table: Table, known: _Ids) -> int:
    """The one that is named so, or else the only one that holds the data's ids."""
    named = table.find(*_ID_COLUMNS)
    if named is not None:
        return named
    rows = range(len(table.rows))
    matches = [
        len({known.find(table.text(row, column)) for row in rows} - {None})
        for column in range(len(table.header))
    ]
    best = [column for column, count in enumerate(matches) if count == max(matches)]
    if len(best) > 1 or 2 * max(matches) < min(len(rows), len(known.exact)):
        raise InputError(
            f"{table.source}: it is not clear which column holds the data's ids. Name that column "
            "'participant'."
        )
    return best[0]


def _cells(table: Table, column: int, rows: list[int], missing: Sequence[float | str]) -> pd.Series:
    """The filled cells by row: numbers if most of them are, or else text."""
    texts = pd.Series([" ".join(table.text(row, column).split()) for row in rows], rows, object)
    # "None" is an empty cell among numbers, but an answer among words.
    spellings = texts.str.casefold()
    empty = spellings.isin(_PROLIFIC_EMPTY) | texts.map(is_missing).astype(bool)
    if 2 * sum(map(is_number, texts[~empty])) <= sum(~empty):
        words = texts[
            (~empty | (spellings == "none")) & ~texts.isin(set(map(_label, missing)) - {"none"})
        ]
        return words.groupby(spellings).transform(lambda same: same.mode()[0])
    filled = texts.index[~empty]
    numbers = pd.Series([table.number(row, column) for row in filled], filled, float)
    numbers = numbers[~numbers.isin(missing)]
    codes = ",".join(map(_label, find_codes(numbers.to_numpy()).certain)) if len(numbers) else ""
    if codes and "none" not in missing:
        raise InputError(
            f"{table.source}: {codes} in the column {table.header[column]!r} looks like a code for "
            f"an empty cell. Declare it with --missing {codes}, or deny it with --missing none."
        )
    return numbers


def _groups(cells: pd.Series, person_of: dict[int, str]) -> list[float | str] | None:
    """The values that form groups. Free text has none, or none that hold most of the people."""
    sizes = cells.rename(index=person_of).groupby(level=0).first().value_counts()
    common = sizes[sizes >= FEWEST_IN_GROUP]
    are_names = all(len(_label(value)) <= _LONGEST_GROUP_NAME for value in common.index)
    if are_names and 2 <= len(common) <= MOST_GROUPS and 2 * common.sum() > sizes.sum():
        return list(common.index)
    return None


def _label(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _by_person(cells: pd.Series, person_of: dict[int, str], table: Table, name: str) -> pd.Series:
    """A person may have several rows, if they agree."""
    by_person = cells.groupby(person_of)
    differs = cells != by_person.transform("first")
    if differs.any():
        raise InputError(
            f"{table.where(differs.idxmax())} repeats an id with another value of {name!r}. Keep "
            "one row for each person."
        )
    return by_person.first()
