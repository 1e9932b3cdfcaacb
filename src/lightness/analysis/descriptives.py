"""Each illusion's mean, its test against zero, and its reliability."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from lightness._util.arrays import Array
from lightness.analysis.icc import agreement

_ROUNDING_ERROR = 1e-12  # relative to the values

# Why an ICC is left empty.
ONE_ROTATION = "the data do not have two rotations of each figure"
TOO_FEW_PEOPLE = "fewer than three people have every rotation"
NO_VARIANCE = "everyone has the same magnitude"
NO_RELIABLE_VARIANCE = "people differ less from each other than from themselves"


class Reliability(NamedTuple):
    """``low`` alone is missing where the interval has no lower end."""

    icc: float = np.nan
    low: float = np.nan
    high: float = np.nan
    note: str = ""  # why there is no ICC


def t_tests(table: pd.DataFrame, against: float = 0.0) -> pd.DataFrame:
    """For each column: a two-sided one-sample t-test, the mean's 95% interval and Cohen's d.

    A column without variance has no t, p or d. The t distribution is scipy's, and the tests hold
    the result to scipy.stats, whose import would add a tenth to the time of an analysis.
    """
    n, mean, sd = table.count(), table.mean(), table.std()
    df = (n - 1).clip(lower=0)
    cohen_d = (mean - against) / sd.where(sd > _ROUNDING_ERROR * mean.abs())
    t = cohen_d * np.sqrt(n)
    margin = stdtrit(df, 0.975) * sd / np.sqrt(n)
    columns = {"mean": mean, "sd": sd, "t": t, "p": 2 * stdtr(df, -t.abs()), "n": n}
    columns |= {"low": mean - margin, "high": mean + margin, "df": df, "cohen_d": cohen_d}
    return pd.DataFrame(columns)


def varies(scores: ArrayLike, source: ArrayLike | None = None) -> bool:
    """Whether any column differs by more than its rounding error, or that of its ``source``."""
    size = np.abs(np.asarray(scores if source is None else source)).max()
    return bool(np.ptp(np.asarray(scores), axis=0).max() > 1e-9 * size)


def direction(low: pd.Series, high: pd.Series, against: float = 0.0) -> pd.Series:
    """1 or -1 where an interval lies wholly above or below ``against``, and otherwise 0."""
    above, below = low > against + _ROUNDING_ERROR, high < against - _ROUNDING_ERROR
    return above.astype(int) - below.astype(int)


def icc_2k(ratings: Array) -> Reliability:
    """Shrout & Fleiss's (1979) ICC(2,k) of people x measurements, with its 95% interval.

    Its denominator estimates the variance of people's means. When people hardly differ, that
    estimate nears zero or passes it, and the formula gives numbers such as -30 or 547.
    """
    ratings = ratings[~np.isnan(ratings).any(axis=1)]
    n, k = ratings.shape
    if k < 2:
        return Reliability(note=ONE_ROTATION)
    if n < 3:
        return Reliability(note=TOO_FEW_PEOPLE)
    if ratings.mean(axis=1).std() <= _ROUNDING_ERROR * abs(ratings).max():
        return Reliability(note=NO_VARIANCE)
    estimate, low, high = agreement(ratings, of_mean=True)
    if not estimate >= -1:
        return Reliability(note=NO_RELIABLE_VARIANCE)
    # With next to no degrees of freedom the approximation fails, and misses its own estimate.
    return Reliability(estimate, low, high) if high >= estimate else Reliability(estimate)


def summarise(
    table: pd.DataFrame, by_rotation: Array | None, illusions: Collection[str] | None = None
) -> pd.DataFrame:
    """Kobayashi & Shapiro's Table 2. ``by_rotation`` is people x columns x rotations.

    Only ``illusions``, by default all columns, can be reversed: a control has no direction to keep.
    """
    summary = t_tests(table).rename_axis("illusion")
    if by_rotation is None:
        by_rotation = table.to_numpy(float)[:, :, None]
    reliability = pd.DataFrame(map(icc_2k, by_rotation.swapaxes(0, 1)), summary.index)
    summary[["icc", "icc_low", "icc_high", "icc_note"]] = reliability
    summary["direction"] = direction(summary["low"], summary["high"])
    is_illusion = summary.index.isin(table.columns if illusions is None else illusions)
    summary["reversed"] = (summary["direction"] < 0) & is_illusion
    first = ["mean", "sd", "t", "p", "icc", "n", "low", "high", "icc_low", "icc_high", "reversed"]
    return summary[[*first, "direction", "df", "cohen_d", "icc_note"]]
