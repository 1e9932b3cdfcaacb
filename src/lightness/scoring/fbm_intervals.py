"""How sure an FBM score is, from the bootstrap of the factor analysis."""

from itertools import combinations

import numpy as np
import pandas as pd

from lightness._util.arrays import Array, Mask
from lightness.analysis.bootstrap import Bootstrap, interval
from lightness.scoring.fbm import Weighting, correctness, pole_weights, poles_of
from lightness.scoring.human import HumanData


def score_draws(
    effects: Array, bootstrap: Bootstrap, weighting: Weighting, counted: Mask | slice = np.s_[:]
) -> Array:
    """Draws x models x (factors, then uniqueness), over the illusions that are ``counted``.

    Each draw has its own directions too.
    """
    poles = poles_of(bootstrap.solution.loadings[counted], weighting)
    weights = pole_weights(bootstrap.loadings[:, counted], poles, weighting)
    weights = np.concatenate([weights, bootstrap.uniqueness[:, counted, None]], axis=2)
    directions = np.where(bootstrap.means[:, counted] < 0, -1, 1)
    return correctness(effects[:, counted], directions) @ weights


def score_intervals(
    effects: pd.DataFrame, scores: pd.DataFrame, human: HumanData, bootstrap: Bootstrap
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """95% intervals for each score, and for each paired difference between two models."""
    illusions = bootstrap.solution.loadings.index
    counted = illusions.isin(human.determined)
    columns = [*human.weights, "uniqueness"]
    draws = score_draws(effects.loc[illusions].to_numpy().T, bootstrap, human.weighting, counted)
    values = scores[columns].to_numpy()
    models = {i: name for i, name in enumerate(scores.index) if not np.isnan(values[i]).any()}
    if models:  # in a draw, a pole may have no loading at all
        draws = draws[~np.isnan(draws[:, list(models)]).any(axis=(1, 2))]
    single = pd.DataFrame(
        [
            (models[i], column, values[i, k], *interval(draws[:, i, k]))
            for i in models
            for k, column in enumerate(columns)
        ],
        columns=["model", "factor", "score", "low", "high"],
    )
    paired = pd.DataFrame(
        [
            (
                models[i],
                models[j],
                column,
                values[i, k] - values[j, k],
                *interval(draws[:, i, k] - draws[:, j, k]),
            )
            for j, i in combinations(models, 2)
            for k, column in enumerate(columns)
        ],
        columns=["model", "minus", "factor", "difference", "low", "high"],
    )
    paired["excludes_zero"] = (paired["low"] > 1e-9) | (paired["high"] < -1e-9)
    return single.set_index(["model", "factor"]), paired.set_index(["model", "minus", "factor"])
