"""Intraclass correlations of absolute agreement, from people x measurements with no gaps.

See McGraw & Wong (1996). ICC(A,1) and ICC(A,k) are Shrout & Fleiss's ICC(2,1) and ICC(2,k).
"""

import numpy as np
from scipy.special import fdtri

from lightness._util.arrays import Array


def agreement(values: Array, *, of_mean: bool) -> tuple[float, float, float]:
    """The ICC of one measurement, or of their mean, with its 95% interval.

    Its denominator estimates a variance. Where that is not positive, the number is NaN.
    """
    n, k = values.shape
    rows, columns = values.mean(axis=1, keepdims=True), values.mean(axis=0)
    between_people, between_columns = k * rows.var(ddof=1), n * columns.var(ddof=1)
    error = ((values - rows - columns + values.mean()) ** 2).sum() / ((n - 1) * (k - 1))
    noise_of_mean = (between_columns - error) / n
    noise_of_one = (k - 1) * error + k * noise_of_mean

    def icc(scale: float) -> float:
        people = scale * between_people
        variance = people + (noise_of_mean if of_mean else noise_of_one)
        return float((people - error) / variance) if variance > 0 else np.nan

    with np.errstate(all="ignore"):  # measurements that agree exactly leave no interval
        single = (between_people - error) / (between_people + noise_of_one)
        a, b = k * single * between_columns, (n * (1 + (k - 1) * single) - k * single) * error
        df = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))  # Satterthwaite
        return icc(1), icc(1 / fdtri(n - 1, df, 0.975)), icc(fdtri(df, n - 1, 0.975))
