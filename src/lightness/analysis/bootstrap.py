"""Resample people and factor again, to see how far the solution could be off."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.analysis.descent import fit_draws
from lightness.analysis.draws import Stream, in_batches, resample
from lightness.analysis.factors import FactorSolution
from lightness.analysis.retention import empty_cells, factor_eigenvalues, null_thresholds, retained
from lightness.analysis.rotation import aligned, congruence, rotate

MOST_FAILED = 0.1


class NoIntervals(InputError):
    """Intervals from these data would mislead."""


def fewest_people(items: int) -> int:
    """A draw holds only 63% of the people, and those must still well outnumber the illusions."""
    return max(50, 3 * items)


def in_canonical_order(table: pd.DataFrame) -> Array:
    """People sorted by their values, so that no draw depends on ids or on the order of files."""
    values = table.to_numpy(float)
    return values[np.lexsort(values.round(6).T)]


def interval(draws: Array) -> Array:
    """The 95% percentile interval, over the first axis."""
    return np.quantile(draws, [0.025, 0.975], axis=0)


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """The arrays have one entry for each draw that converged; ``failed`` counts the others."""

    solution: FactorSolution
    loadings: Array
    uniqueness: Array
    means: Array
    failed: int

    def __repr__(self) -> str:
        return f"Bootstrap of {len(self.loadings)} draws: see .intervals and .congruence"

    @property
    def intervals(self) -> pd.DataFrame:
        low, high = interval(self.loadings)
        table = self.solution.loadings
        index = pd.MultiIndex.from_product([table.index, table], names=["illusion", "factor"])
        return pd.DataFrame({"low": low.ravel(), "high": high.ravel()}, index)

    @property
    def congruence(self) -> pd.DataFrame:
        """Each factor against itself in the draws: the median, and the 5th percentile."""
        table = self.solution.loadings
        values = np.einsum("bkk->bk", congruence(table.to_numpy(), self.loadings))
        quantiles = np.quantile(values, [0.5, 0.05], axis=0).T
        return pd.DataFrame(quantiles, table.columns, ["congruence", "congruence_5th_percentile"])

    @property
    def keeps_factor(self) -> pd.Series:
        """How often each illusion has its largest loading on the same factor as in the sample."""
        table = self.solution.loadings
        same = abs(self.loadings).argmax(axis=2) == abs(table.to_numpy()).argmax(axis=1)
        return pd.Series(same.mean(axis=0), table.index, name="keeps_factor")


def bootstrap_factors(
    table: pd.DataFrame,
    solution: FactorSolution,
    draws: int = 1000,
    seed: int = 0,
    workers: int | None = None,
) -> Bootstrap:
    people, items = table.shape
    if people < fewest_people(items):
        raise NoIntervals(
            f"Too few people for intervals of the loadings: {items} illusions need "
            f"{fewest_people(items)}, and there are {people}."
        )
    values, target = in_canonical_order(table), solution.loadings.to_numpy()

    def batch(streams: list[Stream]) -> tuple[Array, Array, Array]:
        means, matrices = resample(values, streams)
        loadings, converged = fit_draws(matrices, target.shape[1])
        unrotated = loadings[converged]
        return (
            aligned(rotate(unrotated, solution.rotation)[0], target),
            1 - (unrotated**2).sum(axis=2),
            means[converged],
        )

    batches = in_batches(batch, draws, values.shape[1], [seed, 2], workers)
    loadings, uniqueness, means = map(np.concatenate, zip(*batches, strict=True))
    failed = draws - len(loadings)
    if failed > MOST_FAILED * draws:
        raise NoIntervals(f"No intervals: {failed} of {draws} bootstrap draws failed to converge.")
    return Bootstrap(solution, loadings, uniqueness, means, failed)


def bootstrap_factor_counts(
    table: pd.DataFrame, draws: int = 1000, seed: int = 0, workers: int | None = None
) -> pd.Series:
    """The share of the same draws in which parallel analysis chooses each number of factors."""
    values = in_canonical_order(table)
    thresholds = null_thresholds(empty_cells(table), draws, seed, workers, resampled=True)

    def batch(streams: list[Stream]) -> Array:
        return retained(factor_eigenvalues(resample(values, streams)[1]), thresholds)

    counts = np.concatenate(in_batches(batch, draws, values.shape[1], [seed, 2], workers))
    return pd.Series(counts, name="factors").value_counts(normalize=True).sort_index()
