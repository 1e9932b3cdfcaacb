"""How well a model predicts the sizes of illusions: r, scaled error and Kendall's tau.

The intervals take the illusions to be a sample of the illusions that one might have shown.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri, ndtr, ndtri

from lightness._util.arrays import Array
from lightness.analysis.descriptives import varies

FEWEST_ILLUSIONS = 3


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def correlation(effects: ArrayLike, means: ArrayLike) -> Estimate:
    """Pearson's r, with Fisher's interval. There is none if either side is constant."""
    x, y = np.asarray(effects, float), np.asarray(means, float)
    if len(x) < FEWEST_ILLUSIONS or not (varies(x) and varies(y)):
        return Estimate()
    r = float(np.corrcoef(x, y)[0, 1])
    if len(x) == 3:
        return Estimate(r, -1.0, 1.0)
    z, reach = np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15)), ndtri(0.975) / np.sqrt(len(x) - 3)
    return Estimate(r, float(np.tanh(z - reach)), float(np.tanh(z + reach)))


def best_scale(effects: ArrayLike, means: ArrayLike) -> float:
    """The factor that takes a model's unit to people's with the least squared error.

    It is never negative, or a model that has every illusion backwards would fit perfectly.
    """
    x, y = np.asarray(effects, float), np.asarray(means, float)
    return float(np.maximum(x @ y / (x @ x), 0)) if x.any() else 0.0


def scaled_error(effects: ArrayLike, means: ArrayLike) -> Estimate:
    """The RMS difference between people's means and the scaled effects, in people's unit.

    The interval is the chi-squared one, with one degree of freedom spent on the scale.
    """
    x, y = np.asarray(effects, float), np.asarray(means, float)
    if len(x) < FEWEST_ILLUSIONS:
        return Estimate()
    squares = float(np.square(y - best_scale(x, y) * x).sum())
    low, high = np.sqrt(squares / chdtri(len(x) - 1, [0.025, 0.975]))
    return Estimate(float(np.sqrt(squares / len(x))), float(low), float(high))


def kendall(first: Array, second: Array) -> tuple[float, float]:
    """Tau-b and its two-sided p, which is exact when there are no ties.

    They are scipy's, without the second that ``scipy.stats`` takes to import.
    """
    n = len(first)
    if n < FEWEST_ILLUSIONS or not (varies(first) and varies(second)):
        return np.nan, np.nan
    first, second = _ranks(first), _ranks(second)
    one, other = np.triu_indices(n, 1)
    x, y = (np.sign(values[one] - values[other]) for values in (first, second))
    agreement = float(x @ y)  # concordant pairs minus discordant ones
    tau = float(agreement / np.sqrt((x @ x) * (y @ y)))
    if x.all() and y.all():
        return tau, min(1.0, 2 * _chance_of_at_most(round((len(x) - abs(agreement)) / 2), n))
    return tau, float(2 * ndtr(-abs(agreement) / np.sqrt(_variance_with_ties(first, second))))


def _ranks(values: Array) -> Array:
    """Values that differ only by rounding error are tied, as a linear model's are in any noise."""
    distinct, places = np.unique(values, return_inverse=True)
    is_higher = np.diff(distinct, prepend=-np.inf) > 1e-9 * abs(distinct).max()
    return is_higher.cumsum()[places]


def _chance_of_at_most(discordant: int, n: int) -> float:
    """In a random order, the k-th item is discordant with 0 to k - 1 earlier ones alike."""
    chances = np.eye(1, discordant + 1)[0]
    for k in range(2, n + 1):
        sums = chances.cumsum()
        chances = (sums - np.pad(sums, (k, 0))[:-k]) / k
    return float(chances.sum())


def _variance_with_ties(first: Array, second: Array) -> float:
    """Of the agreement, by chance. ``t`` and ``u`` are the sizes of the groups of equal values."""
    n = len(first)
    t, u = (np.unique(values, return_counts=True)[1] for values in (first, second))
    pairs, t_pairs, u_pairs = n * (n - 1), t * (t - 1), u * (u - 1)
    return float(
        (pairs * (2 * n + 5) - t_pairs @ (2 * t + 5) - u_pairs @ (2 * u + 5)) / 18
        + t_pairs.sum() * u_pairs.sum() / (2 * pairs)
        + (t_pairs @ (t - 2)) * (u_pairs @ (u - 2)) / (9 * pairs * (n - 2))
    )
