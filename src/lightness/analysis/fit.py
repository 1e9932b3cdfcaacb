"""How well a factor model reproduces the correlations, by psych's formulas."""

import numpy as np
from scipy.special import chdtrc, chndtr, chndtrinc

from lightness._util.arrays import Array


def degrees_of_freedom(items: int, factors: int) -> int:
    return ((items - factors) ** 2 - items - factors) // 2


def most_factors(items: int) -> int:
    """The largest number that the correlations can determine."""
    return max(k for k in range(items) if degrees_of_freedom(items, k) >= 0)


def discrepancy(matrix: Array, model: Array) -> float:
    """What maximum likelihood minimises: zero if the model's matrix is the observed one."""
    ratio = np.linalg.solve(model, matrix)
    return max(float(np.trace(ratio) - np.linalg.slogdet(ratio)[1]) - len(matrix), 0)


def with_unit_diagonal(common: Array) -> Array:
    return np.where(np.eye(len(common), dtype=bool), 1, common)


def rmsea_interval(chi2: float, df: int, people: int) -> tuple[float, float]:
    """The customary 90% interval."""
    low, high = (
        chndtrinc(chi2, df, level) if chndtr(chi2, df, 0) > level else 0.0 for level in (0.95, 0.05)
    )
    return np.sqrt(low / (people * df)), np.sqrt(high / (people * df))


def fit_statistics(
    matrix: Array, common: Array, factors: int, pair_counts: Array, people: int
) -> dict[str, float]:
    """``common`` is L Phi L'. What needs degrees of freedom is left out when there are none."""
    items = len(matrix)
    off = ~np.eye(items, dtype=bool)
    objective = discrepancy(matrix, with_unit_diagonal(common))
    df = degrees_of_freedom(items, factors)
    scale = people - 1 - (2 * items + 5) / 6 - 2 * factors / 3
    chi2 = scale * objective
    residual, counts = (matrix - common) ** 2, pair_counts[off]
    fit = {
        "chi2": chi2,
        "df": df,
        "rms": np.sqrt((residual[off] * counts).mean() * (1 / counts).mean()),
        "fit": 1 - residual.sum() / (matrix**2).sum(),
        "fit_off": 1 - (residual[off] * counts).sum() / (matrix[off] ** 2 * counts).sum(),
    }
    if df > 0:
        null = -np.linalg.slogdet(matrix)[1] / (items * (items - 1) / 2)
        low, high = rmsea_interval(chi2, df, people - 1)
        fit |= {
            "p": chdtrc(df, chi2),
            "tli": (null - objective / df) / (null - 1 / scale),
            "rmsea": np.sqrt(max(chi2 / (df * people) - 1 / (people - 1), 0)),
            "rmsea_low": low,
            "rmsea_high": high,
            "bic": chi2 - df * np.log(people),
            "sabic": chi2 - df * np.log((people + 2) / 24),
        }
    return fit
