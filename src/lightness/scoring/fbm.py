"""Factor-based model scores (Kobayashi & Shapiro 2025, Model tests)."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError

Weighting = Literal["paper", "clipped", "squared"]


@dataclass(frozen=True, eq=False)
class Basis:
    """What people showed. With no ``means``, each illusion is taken to go the expected way."""

    loadings: pd.DataFrame  # illusions x factors, of which there may be none
    description: str
    means: pd.Series | None = None
    uniqueness: pd.Series | None = None
    labels: dict[str, str] = field(default_factory=dict)  # for the factors
    weighting: Weighting = "paper"
    simulated: bool = False

    @property
    def directions(self) -> pd.Series:
        index = self.loadings.index
        return pd.Series(1.0, index) if self.means is None else np.sign(self.means[index])

    @property
    def weights(self) -> pd.DataFrame:
        weights = factor_weights(self.loadings.to_numpy(float), self.weighting)
        return pd.DataFrame(weights, self.loadings.index, self.loadings.columns)


def factor_weights(loadings: Array, weighting: Weighting = "paper") -> Array:
    """Each factor's loadings, scaled to sum to one. In the paper's formula a negative loading
    rewards a wrong answer; the other two avoid that."""
    if weighting not in get_args(Weighting):
        raise InputError(f"weights must be paper, clipped or squared, not {weighting!r}.")
    if weighting == "clipped":  # a factor's sign is arbitrary, so clip its smaller side
        loadings = np.maximum(loadings * np.where(loadings.sum(-2, keepdims=True) < 0, -1, 1), 0)
    elif weighting == "squared":
        loadings = loadings**2
    sums = loadings.sum(axis=-2, keepdims=True)
    return loadings / np.where(abs(sums) > 1e-9, sums, np.nan)


def correctness(effects: Array, directions: Array) -> Array:
    """Models x illusions: 1 for people's direction, 0 for the other or a tie, NaN for no run."""
    return np.where(np.isnan(effects), np.nan, effects * directions[..., None, :] > 0)


def kendall(first: Array, second: Array) -> tuple[float, float]:
    """Tau-b and its two-sided p, which is exact when there are no ties."""
    from scipy.stats import kendalltau

    distinct = min(len(np.unique(first)), len(np.unique(second)))
    if distinct < 2 or len(first) < 3:
        return np.nan, np.nan
    result = kendalltau(first, second, method="exact" if distinct == len(first) else "asymptotic")
    return float(result.statistic), float(result.pvalue)


def score_table(effects: pd.DataFrame, basis: Basis) -> pd.DataFrame:
    """The paper's Table 7, from effects as illusions x models.

    A model that cannot run on every illusion is counted on the rest, with no weighted score.
    """
    values = effects.loc[basis.loadings.index].to_numpy(float).T
    directions = basis.directions.to_numpy()
    right = correctness(values, directions)
    ran = ~np.isnan(right)
    table = pd.DataFrame(
        {"count": (right == 1).sum(axis=1), "of": ran.sum(axis=1)}, effects.columns
    )
    table[list(basis.loadings)] = right @ basis.weights.to_numpy()
    unique = basis.uniqueness
    table["uniqueness"] = (
        np.nan if unique is None else right @ unique[basis.loadings.index].to_numpy()
    )
    table[["tau", "tau_p"]] = np.nan
    if basis.means is not None:
        # As in the paper, each illusion is turned so that people's mean is positive.
        sizes = basis.means[basis.loadings.index].abs().to_numpy()
        turned = values * np.where(directions < 0, -1, 1)
        table[["tau", "tau_p"]] = [
            kendall(e[k], sizes[k]) for e, k in zip(turned, ran, strict=True)
        ]
    return table
