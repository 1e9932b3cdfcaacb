"""Each illusion's mean, its test against zero, and its reliability."""

import numpy as np
import pandas as pd
from scipy.special import fdtri, stdtr, stdtrit

from lightness._util.arrays import Array


def t_tests(table: pd.DataFrame, against: float = 0.0) -> pd.DataFrame:
    """For each column: mean, SD, a two-sided one-sample t-test and the mean's 95% interval."""
    n, mean, sd = table.count(), table.mean(), table.std()
    error = sd / np.sqrt(n)
    t = (mean - against) / error.where(error > 1e-12 * mean.abs())
    margin = stdtrit(n - 1, 0.975) * error
    p = 2 * stdtr(n - 1, -t.abs())
    columns = {"mean": mean, "sd": sd, "t": t, "p": p, "n": n}
    return pd.DataFrame(columns | {"low": mean - margin, "high": mean + margin})


def icc_2k(ratings: Array) -> tuple[float, float, float]:
    """Shrout & Fleiss's (1979) ICC(2,k) of people x measurements, with its 95% interval."""
    ratings = ratings[~np.isnan(ratings).any(axis=1)]
    n, k = ratings.shape
    if n < 3 or k < 2:
        return np.nan, np.nan, np.nan
    rows, columns = ratings.mean(axis=1, keepdims=True), ratings.mean(axis=0)
    between_people, between_columns = k * rows.var(ddof=1), n * columns.var(ddof=1)
    error = ((ratings - rows - columns + ratings.mean()) ** 2).sum() / ((n - 1) * (k - 1))

    def icc(scale: float) -> float:
        people = scale * between_people
        return float((people - error) / (people + (between_columns - error) / n))

    with np.errstate(invalid="ignore", divide="ignore"):
        single = (between_people - error) / (
            between_people + (k - 1) * error + k * (between_columns - error) / n
        )
        a, b = k * single * between_columns, (n * (1 + (k - 1) * single) - k * single) * error
        df = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))  # Satterthwaite
        return icc(1), icc(1 / fdtri(n - 1, df, 0.975)), icc(fdtri(df, n - 1, 0.975))


def summarise(table: pd.DataFrame, by_rotation: Array | None) -> pd.DataFrame:
    """The paper's Table 2. ``by_rotation`` is people x illusions x rotations."""
    summary = t_tests(table).rename_axis("illusion")
    summary[["icc", "icc_low", "icc_high"]] = (
        np.nan if by_rotation is None else [icc_2k(x) for x in by_rotation.swapaxes(0, 1)]
    )
    first = ["mean", "sd", "t", "p", "icc"]
    return summary[first + [name for name in summary if name not in first]]
