"""Tables with one row an illusion, such as loadings and means."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, suggestion
from lightness._util.text import name_key
from lightness.data.summaries import rounding
from lightness.data.tables import Table, as_table

Source: TypeAlias = str | Path | pd.DataFrame | pd.Series

_LARGEST_LOADING = 1.5  # an oblique rotation's can pass 1


def read_by_illusion(
    source: Source, known: Sequence[str] | None = None
) -> tuple[pd.DataFrame, bool]:
    """The numeric columns of a table such as summary.csv, and whether it says it is simulated.

    A Series is read as the column ``mean``.
    """
    if isinstance(source, pd.Series):
        source = source.to_frame("mean")
    return _by_illusion(as_table(source).without_blank_rows(), known)


def _by_illusion(table: Table, known: Sequence[str] | None) -> tuple[pd.DataFrame, bool]:
    spelled = {name_key(name): name for name in known or ()}
    first = _name_column(table, spelled)
    index: dict[str, str] = {}
    for row, text in enumerate(table.texts(first)):
        name = text.removesuffix(" (redrawn)")
        if known is not None and name_key(name) not in spelled:
            raise InputError(
                f"{table.where(row)}: unknown stimulus {name!r}. {suggestion(name, known)}"
            )
        if name_key(name) in index or not name:
            raise InputError(f"{table.where(row)}: the illusion {name!r} is empty or listed twice.")
        index[name_key(name)] = spelled.get(name_key(name), name)
    columns = [i for i in table.numeric_columns() if i != first and table.header[i]]
    names = ["_".join(table.header[column].casefold().split()) for column in columns]
    if len(set(names)) < len(names):
        raise InputError(f"{table.source} has two columns of one name: {listing(names)}.")
    values = {name: table.numbers(column) for name, column in zip(names, columns, strict=True)}
    simulated = "simulated" in map(str.casefold, table.texts(table.find("source")))
    return pd.DataFrame(values, pd.Index(list(index.values()), name="illusion")), simulated


def _name_column(table: Table, known: dict[str, str]) -> int:
    """``illusion``, or else the column of text with most known names, or most different ones."""
    ours = table.find("illusion")
    if ours is not None:
        return ours
    numeric = table.numeric_columns()

    def merit(column: int) -> tuple[int, bool, int]:
        keys = set(map(name_key, table.texts(column)))
        return len(keys & known.keys()), column not in numeric, len(keys) * (column not in numeric)

    return max(range(len(table.header)), key=merit)


def read_loadings(
    source: Source, known: Sequence[str] | None = None
) -> tuple[pd.DataFrame, pd.Series | None, bool]:
    """Loadings, uniquenesses if given, and whether the table says that it is simulated.

    Communalities, complexities and sums of squares are known by their values, and left out.
    """
    if isinstance(source, str | Path) and Path(source).is_dir():
        source = Path(source) / "loadings.csv"
    table = _without_totals(as_table(source, "The table of loadings").without_blank_rows())
    columns, simulated = _by_illusion(table, known)
    uniqueness = columns.pop("uniqueness") if "uniqueness" in columns else None
    columns = columns.loc[:, [_could_be_loadings(columns[name]) for name in columns]]
    if columns.empty:
        raise InputError(
            f"{table.source} needs a column 'illusion' and one column of loadings a factor."
        )
    checked = pd.concat([columns, uniqueness], axis=1)
    unfit = np.argwhere(~(checked.abs() <= _LARGEST_LOADING).to_numpy())
    if len(unfit):
        row, column = unfit[0]
        raise InputError(
            f"{table.source}: {checked.columns[column]} of {checked.index[row]} is "
            f"{checked.iat[row, column]}, which is not a loading. Fill in every cell, small "
            "loadings too."
        )
    factors = _factor_columns(columns)
    loadings = columns[factors]
    for name in columns.drop(columns=factors) if uniqueness is None else ():
        if _is_communality(1 - columns[name].to_numpy(), loadings.to_numpy()):
            uniqueness = columns[name]
    _refuse_doubtful(loadings, table.source)
    return loadings, uniqueness, simulated


def _could_be_loadings(column: pd.Series) -> bool:
    """Means, item numbers and complexities are mostly too large."""
    size = column.dropna().abs()
    is_complexity = (column.dropna() >= 1).all() and (size > 1).any()
    return bool((size > _LARGEST_LOADING).mean() <= 0.25 and not is_complexity)


def _factor_columns(columns: pd.DataFrame) -> list[str]:
    """The shortest run of columns whose communality or uniqueness another column holds."""
    names, values = list(columns), columns.to_numpy()
    for count in range(1, len(names)):
        for start in (0, len(names) - count):  # the factors come first, or last
            run = list(range(start, start + count))
            beside = start + count if start == 0 else start - 1
            column, loadings = values[:, beside], values[:, run]
            if _is_communality(column, loadings) or _is_communality(1 - column, loadings):
                return [names[i] for i in run]
    return names


def _is_communality(column: Array, loadings: Array) -> bool:
    """Whether it is each row's sum of squares, plus what correlations between factors add."""
    if (column < -0.01).any() or (column > 1.01).any():
        return False
    step = min(rounding(loadings.ravel()), 0.005)
    tolerance = min(rounding(column), 0.005) + 2 * step * abs(loadings).sum(axis=1) + 1e-4
    excess = column - np.square(loadings).sum(axis=1)
    products = np.array([2 * a * b for a, b in combinations(loadings.T, 2)]).T
    if (abs(excess) <= tolerance).all():
        return True
    if not products.size or len(np.unique(loadings, axis=0)) < products.shape[1] + 3:
        return False
    correlations = np.linalg.lstsq(products, excess, rcond=None)[0]
    fits = abs(excess - products @ correlations) <= 2 * tolerance
    return bool(fits.all() and (abs(correlations) < 1).all())


def _refuse_doubtful(loadings: pd.DataFrame, source: str) -> None:
    """A last column that follows the others' sum of squares, though not exactly, is no factor."""
    last, others = loadings.iloc[:, -1], loadings.iloc[:, :-1]
    squares = np.square(others).sum(axis=1)
    if others.shape[1] < 2 or len(loadings) < 6 or not last.between(0.05, 1).all():
        return
    if min(abs(last - squares).mean(), abs(1 - last - squares).mean()) < 0.1:
        raise InputError(
            f"{source}: {last.name} looks like communalities or uniquenesses, but does not quite "
            "follow from the loadings. Delete it in a copy, or name it uniqueness."
        )


def _without_totals(table: Table) -> Table:
    """Cut the table at a row that holds each factor's sum of squares, or its share of variance."""
    numbers = [table.numbers(column, strict=False) for column in table.numeric_columns()]
    values = np.array([n for n in numbers if np.nanmedian(abs(n)) <= 1]).T
    for row in range(3, len(values)):
        squares, filled = np.square(values[:row]).sum(axis=0), ~np.isnan(values[row])
        for scale in (1, 1 / row, 100 / row):
            tolerance = min(rounding(values[row]), 0.05) + 0.015 * scale * squares
            close = filled & (abs(values[row] - scale * squares) <= tolerance)
            # A share of variance is as small as a loading, so it takes more to be sure.
            sure = close.sum() >= 2 if scale < 1 else (values[row][close] > 1).any()
            if sure and 2 * close.sum() >= filled.sum() and (scale >= 1 or row >= len(values) - 3):
                return table.only(range(row))
    return table
