"""How many factors: parallel analysis, which decides, and MAP and VSS beside it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util.arrays import Array, Mask
from lightness.analysis.correlation import (
    correlations,
    diagonals,
    factorable,
    factorable_correlations,
    turned,
    unit_diagonal,
)
from lightness.analysis.descent import fit_draws
from lightness.analysis.draws import Stream, in_batches, in_parts, resample
from lightness.analysis.extraction import extract, minimum_residual
from lightness.analysis.fit import most_factors
from lightness.analysis.rotation import rotate

DRAWS = 1000
_RESAMPLES = 5  # of each sample of noise, which costs more to draw than to resample
_WITH_GAPS_AT_ONCE = 10  # samples of noise, each as large as the data
_LEAST_EIGENVALUE = 1e-3
_MOST_TRIED = 8  # by MAP and VSS, as in psych


class Parallel(NamedTuple):
    factors: int
    observed: Array
    thresholds: Array
    draws: int

    def __repr__(self) -> str:
        shown = slice(self.factors + 1)
        observed, noise = (
            ", ".join(f"{value:.2f}" for value in values[shown])
            for values in (self.observed, self.thresholds)
        )
        return f"Parallel(factors={self.factors}): eigenvalues {observed}; in noise {noise}"


def parallel_analysis(
    table: pd.DataFrame, draws: int = DRAWS, seed: int = 0, workers: int | None = None
) -> Parallel:
    """As ``psych::fa.parallel(fm = "ml", quant = .95)``: against independent normal data."""
    matrices = factorable_correlations(table)[None]
    observed = _reduced_eigenvalues(matrices, extract(matrices, 1).loadings)[0]
    thresholds = null_thresholds(empty_cells(table), draws, seed, workers)
    return Parallel(int(retained(observed, thresholds)), observed, thresholds, draws)


def retained(eigenvalues: Array, thresholds: Array) -> Array:
    """Count down to the first that fails, but to no more factors than can be fitted."""
    leading = np.cumprod(eigenvalues > thresholds, axis=-1).sum(axis=-1)
    return np.minimum(leading, most_factors(thresholds.shape[-1]))


def factor_eigenvalues(matrices: Array) -> Array:
    """Eigenvalues with the communalities of a one-factor model on the diagonal."""
    return _reduced_eigenvalues(matrices, fit_draws(matrices, 1)[0])


def _reduced_eigenvalues(matrices: Array, loadings: Array) -> Array:
    reduced = matrices.copy()
    diagonals(reduced)[:] = loadings[:, :, 0] ** 2
    return np.linalg.eigvalsh(reduced)[:, ::-1]


def empty_cells(table: pd.DataFrame) -> Mask:
    """Which cells are empty, with the rows sorted so that people's order plays no part."""
    empty = table.isna().to_numpy()
    return empty[np.lexsort(empty.T)]


def null_thresholds(
    empty: Mask,
    draws: int = DRAWS,
    seed: int = 0,
    workers: int | None = None,
    resampled: bool = False,
    quantile: float | list[float] = 0.95,
) -> Array:
    """That quantile of each factor eigenvalue in noise of people x illusions.

    The noise has the data's ``empty`` cells. A correlation from fewer people strays further from
    zero, and against complete noise that would look like a factor.

    A bootstrap draw carries sampling error twice, and would show too many factors against plain
    noise. With ``resampled`` the noise is resampled too.
    """
    people, items = empty.shape

    def noise(stream: Stream) -> Array:
        """Bartlett's decomposition draws the covariance matrix without drawing the people."""
        rng, size = stream
        root = np.tril(rng.standard_normal((size, items, items)))
        diagonals(root)[:] = np.sqrt(rng.chisquare(people - 1 - np.arange(items), (size, items)))
        return unit_diagonal(root @ turned(root))

    def noise_with_gaps(stream: Stream) -> Array:
        values = stream.rng.standard_normal((stream.draws, people, items))
        return _made_factorable(correlations(np.where(empty, np.nan, values)))

    def resampled_noise(stream: Stream) -> Array:
        values = np.where(empty, np.nan, stream.rng.standard_normal(empty.shape))
        return resample(values, [stream])[1]

    def batch(streams: list[Stream]) -> Array:
        if resampled:
            stacks = [resampled_noise(part) for part in in_parts(streams, _RESAMPLES)]
        elif empty.any():
            stacks = [noise_with_gaps(part) for part in in_parts(streams, _WITH_GAPS_AT_ONCE)]
        else:
            stacks = [noise(stream) for stream in streams]
        return factor_eigenvalues(np.concatenate(stacks))

    batches = in_batches(batch, draws, items, [seed, 1], workers)
    return np.quantile(np.concatenate(batches), quantile, axis=0)


def _made_factorable(matrices: Array) -> Array:
    """Correlations from different people can contradict each other: an eigenvalue is negative."""
    unfit = ~factorable(matrices)
    values, vectors = np.linalg.eigh(matrices[unfit])
    raised = vectors * np.maximum(values, _LEAST_EIGENVALUE)[:, None, :]
    matrices[unfit] = unit_diagonal(raised @ turned(vectors))
    return matrices


def factors_found(table: pd.DataFrame, seed: int = 0, workers: int | None = None) -> int:
    """The count of ``parallel_analysis`` alone, which a quarter of its draws mostly settles.

    The full threshold cannot be under their third quartile, and is over their largest only by a
    chance of 0.95^250.
    """
    eigenvalues = factor_eigenvalues(factorable_correlations(table)[None])[0]
    bounds = null_thresholds(empty_cells(table), DRAWS // 4, seed, workers, quantile=[0.75, 1])
    most, fewest = retained(eigenvalues, bounds)
    if most == fewest:
        return int(most)
    return parallel_analysis(table, DRAWS, seed, workers).factors


def minimum_average_partial(matrix: Array) -> Array:
    """Velicer's criterion for 1, 2, ... components. The lowest wins; zero is never tried."""
    values, vectors = np.linalg.eigh(matrix)
    off_diagonal = ~np.eye(len(matrix), dtype=bool)
    averages = []
    for removed in range(1, min(_MOST_TRIED, len(matrix) - 1) + 1):
        rest = (vectors[:, :-removed] * values[:-removed]) @ vectors[:, :-removed].T
        with np.errstate(invalid="ignore"):
            averages.append((unit_diagonal(rest)[off_diagonal] ** 2).mean())
    return np.nan_to_num(averages, nan=1.0)


def very_simple_structure(matrix: Array) -> Array:
    """Revelle & Rocklin's criterion: rows are 1, 2, ... factors, columns complexity 1 and 2."""
    scores = np.zeros((min(_MOST_TRIED, len(matrix)), 2))
    for factors in range(1, len(scores) + 1):
        loadings = rotate(minimum_residual(matrix, factors)[None], "varimax")[0][0]
        ranks = np.argsort(np.argsort(-abs(loadings), axis=1), axis=1)
        for complexity in range(1, min(factors, 2) + 1):
            simple = loadings * (ranks < complexity)
            misfit = ((matrix - simple @ simple.T) ** 2).sum() / (matrix**2).sum()
            scores[factors - 1, complexity - 1] = 1 - misfit
    return scores
