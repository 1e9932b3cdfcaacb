"""Correlation matrices, and whether one is fit to be factored."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg.lapack import dpotrf
from scipy.special import chdtrc

from lightness._util import limits
from lightness._util.arrays import Array, Mask
from lightness._util.errors import InputError, listing

SINGULAR = 1e-8  # smallest eigenvalue


def correlations(values: Array) -> Array:
    """Pearson's r between columns, pairwise complete. Leading axes are a batch."""
    seen = ~np.isnan(values)
    with np.errstate(invalid="ignore", divide="ignore"):
        if seen.all():
            centred = values - values.mean(axis=-2, keepdims=True)
            return unit_diagonal(turned(centred) @ centred)
        x, present = np.where(seen, values, 0), seen.astype(float)
        counts, sums = turned(present) @ present, turned(x) @ present
        spread = turned(x**2) @ present - sums**2 / counts
        return (turned(x) @ x - sums * turned(sums) / counts) / np.sqrt(spread * turned(spread))


def turned(matrices: Array) -> Array:
    return matrices.swapaxes(-1, -2)


def diagonals(matrices: Array) -> Array:
    """A view that can be written to."""
    return np.einsum("...ii->...i", matrices)


def unit_diagonal(covariance: Array) -> Array:
    sd = np.sqrt(diagonals(covariance))
    return covariance / (sd[..., :, None] * sd[..., None, :])


def factorable(matrices: Array) -> Mask:
    """Which of a stack of correlation matrices are complete and not singular."""
    lowered = matrices - SINGULAR * np.eye(matrices.shape[1])
    definite = np.array([dpotrf(matrix)[1] == 0 for matrix in lowered], bool)
    return definite & np.isfinite(matrices).all(axis=(1, 2))


def factorable_correlations(table: pd.DataFrame) -> Array:
    """The table's correlations, or an error that says why they cannot be factored."""
    people, items = table.shape
    limits.require_at_most(items, limits.ILLUSIONS, "The number of illusions")
    without = "Use --factors 0 for the magnitudes and reliabilities alone."
    if items < 3:
        raise InputError(f"Too few illusions: factors need 3, and there are {items}. {without}")
    if people <= items + 1:
        raise InputError(
            f"Too few people: {people} are left for {items} illusions. Factors need at least "
            f"{items + 2}, and the paper recruited ten for each illusion. {without}"
        )
    constant = table.columns[~(table.std() > 1e-12 * table.abs().max())]
    if len(constant):
        raise InputError(
            f"Constant column: everyone has the same value for {listing(constant)}, so it has no "
            "correlations. Leave it out with --ignore."
        )
    matrix = correlations(table.to_numpy(float))
    if np.isnan(matrix).any():
        lacking = table.columns[np.isnan(matrix).any(axis=0)]
        raise InputError(f"Too few people have values for each pair among {listing(lacking)}.")
    eigenvalues, vectors = np.linalg.eigh(matrix)
    if eigenvalues[0] < SINGULAR:
        involved = table.columns[abs(vectors[:, 0]) > 0.1 * abs(vectors[:, 0]).max()]
        gaps = " Empty cells can also cause this." if table.isna().any(axis=None) else ""
        raise InputError(
            f"The correlation matrix is singular: one of {listing(involved)} is a copy or a sum of "
            f"the others. Leave it out with --ignore.{gaps}"
        )
    return matrix


class Adequacy(NamedTuple):
    kmo: float
    kmo_items: Array
    bartlett_chi2: float
    bartlett_df: int
    bartlett_p: float


def adequacy(matrix: Array, people: int) -> Adequacy:
    """The Kaiser-Meyer-Olkin measure and Bartlett's test of sphericity."""
    items = len(matrix)
    off_diagonal = 1 - np.eye(items)
    plain = matrix**2 * off_diagonal
    both = plain + unit_diagonal(np.linalg.inv(matrix)) ** 2 * off_diagonal
    chi2 = -np.linalg.slogdet(matrix)[1] * (people - 1 - (2 * items + 5) / 6)
    df = items * (items - 1) // 2
    return Adequacy(
        plain.sum() / both.sum(), plain.sum(0) / both.sum(0), chi2, df, chdtrc(df, chi2)
    )
