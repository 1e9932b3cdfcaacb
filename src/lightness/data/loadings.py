"""Tables with one row an illusion, such as loadings and means."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lightness._util.errors import InputError, listing, suggestion
from lightness._util.text import name_key
from lightness.data.tables import read_table


def read_by_illusion(path: Path, known: Sequence[str] | None = None) -> tuple[pd.DataFrame, bool]:
    """The numeric columns of a table such as loadings.csv, and whether it says it is simulated."""
    table = read_table(path)
    first = table.find("illusion", "stimulus", "item") or 0
    rows = range(len(table.rows))
    spelled = {name_key(name): name for name in known or ()}
    index: list[str] = []
    for row in rows:
        name = table.text(row, first).removesuffix(" (redrawn)")
        if known is not None and name_key(name) not in spelled:
            raise InputError(
                f"{table.where(row)}: unknown stimulus {name!r}. {suggestion(name, known)}"
            )
        if name_key(name) in map(name_key, index) or not name:
            raise InputError(f"{table.where(row)}: the illusion {name!r} is empty or listed twice.")
        index.append(spelled.get(name_key(name), name))
    columns = [
        column for column in table.numeric_columns() if column != first and table.header[column]
    ]
    names = ["_".join(table.header[column].casefold().split()) for column in columns]
    if len(set(names)) < len(names):
        raise InputError(f"{path} has two columns of one name: {listing(names)}.")
    values = [[table.number(row, column) for column in columns] for row in rows]
    source = table.find("source")
    simulated = any(table.text(row, source).casefold() == "simulated" for row in rows)
    return pd.DataFrame(values, pd.Index(index, name="illusion"), names, dtype=float), simulated


def read_loadings(
    path: Path, known: Sequence[str] | None = None
) -> tuple[pd.DataFrame, pd.Series | None, bool]:
    """Loadings, uniquenesses if given, and whether the file says that it is simulated."""
    table, simulated = read_by_illusion(path / "loadings.csv" if path.is_dir() else path, known)
    unique = [name for name in table if name in ("uniqueness", "uniquenesses", "u2")]
    others = [name for name in table if name in ("communality", "h2", "com", "complexity", "mean")]
    loadings = table.drop(columns=unique + others)
    if loadings.empty:
        raise InputError(f"{path} needs a column 'illusion' and one column of loadings a factor.")
    checked = table.drop(columns=others)
    for row, column in np.argwhere(~(checked.abs() <= 1.5).to_numpy())[:1]:
        raise InputError(
            f"{path}: {checked.columns[column]} of {checked.index[row]} is "
            f"{checked.iat[row, column]}, which is not a loading. Fill in every cell, small "
            "loadings too."
        )
    return loadings, table[unique[0]] if unique else None, simulated
