"""Rows and columns that were worked out from the rest of a table.

They go by any name in any language, so they are known by their values.
"""

from collections.abc import Sequence

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import no_warnings

_MOST_SUMMARY_ROWS = 15
_BY_CHANCE = 1e-4  # a match counts only if a coincidence is less likely than this


def rounding(values: Array) -> float:
    """Half a unit of the last decimal that these numbers have."""
    filled = values[~np.isnan(values)][:500]
    decimals = next((d for d in range(6) if (abs(filled - filled.round(d)) < 1e-9).all()), 6)
    return 0.5 * 10.0**-decimals + 1e-9


def summary_rows(values: Array, unusual_label: Sequence[bool]) -> list[int]:
    """The rows at the foot or head of people x columns that hold statistics of the other rows.

    The first of them tells where the people end. If it has an ``unusual_label`` it need only be
    near a statistic, as it may date from before an edit.
    """
    count = len(values)
    values = values[:, :12]  # enough to tell, and quick for thousands of people
    for order in (np.arange(count), np.arange(count)[::-1]):
        for first in range(max(count - _MOST_SUMMARY_ROWS, 2), count):
            people, row = values[order[:first]], order[first]
            if _is_statistic(values[row], people, unusual_label[row]):
                return sorted(order[first:].tolist())
    return []


def is_any_statistic(row: Array, people: Array) -> bool:
    """Whether a row that follows a summary row is one too."""
    return _is_statistic(row[:12], people[:, :12], roughly=True, by_chance=1.0)


def _is_statistic(row: Array, people: Array, roughly: bool, by_chance: float = _BY_CHANCE) -> bool:
    with no_warnings():  # about columns that are empty
        n = (~np.isnan(people)).sum(axis=0)
        mean, sd = np.nanmean(people, axis=0), np.nanstd(people, axis=0, ddof=1)
        error = sd / np.sqrt(n)
        quantiles = _quartiles(people, n)
        intervals = [1.96 * error, mean - 1.96 * error, mean + 1.96 * error]
        spreads = [sd, sd * np.sqrt((n - 1) / n), sd**2, error, quantiles[-1] - quantiles[0]]
        statistics = np.array([mean, mean * n, n, *spreads, *intervals, *quantiles])

        usable = ~np.isnan(row) & (sd > 0)
        tolerance = np.full_like(sd, rounding(row))
        if roughly:
            tolerance += 0.15 * sd
        close = usable & (abs(statistics - row) <= tolerance)
        # Where many people give the same answer, one more who does so is no surprise.
        repeats = (people == row).sum(axis=0) / n
        chance_each = np.clip(np.maximum(tolerance / sd, repeats), 0, 1)
        chances = np.where(close, chance_each, 1).prod(axis=1)
    most = close.sum(axis=1) >= max(0.75 * usable.sum(), 2)
    return bool((most & (chances <= (max(by_chance, 0.01) if roughly else by_chance))).any())


def _quartiles(people: Array, n: Array) -> Array:
    """From the minimum to the maximum. np.nanpercentile would take ten times as long."""
    ordered, columns = np.sort(people, axis=0), np.arange(people.shape[1])
    place = np.linspace(0, 1, 5)[:, None] * np.maximum(n - 1, 0)
    below, above = (ordered[edge(place).astype(int), columns] for edge in (np.floor, np.ceil))
    return below + (above - below) * (place % 1)


def derived_columns(values: Array) -> list[int]:
    """Those of people x columns that are the mean or the sum of others, such as a subscale."""
    complete = values[~np.isnan(values).any(axis=1)]
    if len(complete) < 4:
        return []
    derived: list[int] = []
    for column in reversed(range(values.shape[1])):
        others = [i for i in range(values.shape[1]) if i != column and i not in derived]
        if len(others) >= 2 and _is_mean_or_sum(complete[:, column], complete[:, others]):
            derived.append(column)
    return sorted(derived)


def _is_mean_or_sum(column: Array, others: Array) -> bool:
    step = rounding(column) + rounding(others[:, 0])
    if not np.ptp(column) or (2 * step / column.std()) ** min(len(column), 20) > _BY_CHANCE**2:
        return False
    for parts in _likely_parts(column, others, step):
        total, count = others[:, parts].sum(axis=1), len(parts)
        slack = rounding(column) + count * rounding(others[:, parts[0]]) * (step < 0.5)
        if (abs(total / count - column) <= step).all() or (abs(total - column) <= slack).all():
            return True
    return False


def _likely_parts(column: Array, others: Array, step: float) -> list[Array]:
    """Runs of neighbouring columns that fit the first person, and what a regression picks out."""
    sums = np.r_[0, others[0].cumsum()]
    start, end = np.triu_indices(len(sums), 2)
    total, count = sums[end] - sums[start], end - start
    fits = (abs(total / count - column[0]) <= step) | (abs(total - column[0]) <= step * count)
    candidates: list[Array] = [np.arange(i, j) for i, j in zip(start[fits], end[fits], strict=True)]
    rows = 2 * others.shape[1] + 20
    if len(column) > others.shape[1] + 2:
        weights = np.linalg.lstsq(others[:rows], column[:rows], rcond=None)[0]
        candidates.append(np.flatnonzero(weights > weights.max() / 2))
    return [parts for parts in candidates if len(parts) >= 2]
