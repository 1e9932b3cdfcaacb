"""Factor-based model (FBM) scores (Kobayashi & Shapiro 2025, Model tests)."""

from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError

Weighting = Literal["paper", "clipped", "squared"]

# A factor is bipolar if more than this share of its loadings' weight lies on its smaller side. The
# paper's formula divides by the difference of the two sides, so its scores would leave 0 to 1 far
# behind. Ordinary factors have a few small negative loadings, which make up less.
BIPOLAR_SHARE = 0.2


class Pole(NamedTuple):
    """What one score is taken over: a whole factor (``sign`` 0), or one side of a bipolar one."""

    factor: str
    sign: int = 0

    @property
    def side(self) -> str:
        return {0: "", 1: "positive", -1: "negative"}[self.sign]

    @property
    def name(self) -> str:
        return f"{self.factor}_{self.side}" if self.sign else self.factor


def poles_of(loadings: pd.DataFrame, weighting: Weighting) -> list[Pole]:
    poles = []
    for factor, column in loadings.items():
        sides = column.clip(lower=0).sum(), -column.clip(upper=0).sum()
        is_bipolar = weighting == "paper" and min(sides) > BIPOLAR_SHARE * sum(sides)
        poles += [Pole(str(factor), sign) for sign in ((1, -1) if is_bipolar else (0,))]
    return poles


def pole_weights(loadings: Array, poles: list[Pole], weighting: Weighting) -> Array:
    """From illusions x factors to illusions x poles. There may be draws before those two axes."""
    factors = list(dict.fromkeys(pole.factor for pole in poles))
    signs = np.array([pole.sign for pole in poles])
    columns = loadings[..., [factors.index(pole.factor) for pole in poles]]
    return factor_weights(np.where(signs, np.maximum(signs * columns, 0), columns), weighting)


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


def weight_table(loadings: pd.DataFrame, weighting: Weighting) -> pd.DataFrame:
    poles = poles_of(loadings, weighting)
    weights = pole_weights(loadings.to_numpy(float), poles, weighting)
    return pd.DataFrame(weights, loadings.index, [pole.name for pole in poles])


def correctness(effects: Array, directions: Array) -> Array:
    """Models x illusions: 1 for people's direction, and 0 for the other or a tie.

    NaN where a model cannot run, or where people's direction is 0, which is undetermined.
    """
    directions = directions[..., None, :]
    return np.where(np.isnan(effects) | (directions == 0), np.nan, effects * directions > 0)


def chance_scores(weights: pd.DataFrame) -> pd.DataFrame:
    """For each factor: what tossing a coin would score, and its share of negative weight."""
    reach = 1.96 * np.sqrt((weights**2).sum()) / 2
    table = {
        "chance": 0.5,
        "chance_low": (0.5 - reach).clip(lower=weights.clip(upper=0).sum()),
        "chance_high": (0.5 + reach).clip(upper=weights.clip(lower=0).sum()),
        "negative_weight": weights.clip(upper=0).abs().sum() / weights.abs().sum(),
    }
    return pd.DataFrame(table, weights.columns).rename_axis("factor")
