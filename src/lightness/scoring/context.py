"""How sure a score is, and what to hold it against."""

from itertools import combinations

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness.analysis.bootstrap import Bootstrap, in_canonical_order, interval
from lightness.scoring.fbm import Basis, Weighting, correctness, factor_weights

_SPLITS = 200


def score_draws(effects: Array, bootstrap: Bootstrap, weighting: Weighting) -> Array:
    """Draws x models x (factors, then uniqueness). Each draw has its own directions too."""
    weights = factor_weights(bootstrap.loadings, weighting)
    weights = np.concatenate([weights, bootstrap.uniqueness[..., None]], axis=2)
    return correctness(effects, np.sign(bootstrap.means)) @ weights


def score_intervals(
    effects: pd.DataFrame, scores: pd.DataFrame, bootstrap: Bootstrap, weighting: Weighting
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """95% intervals for each score, and for each paired difference between two models."""
    loadings = bootstrap.solution.loadings
    columns = [*loadings, "uniqueness"]
    draws = score_draws(effects.loc[loadings.index].to_numpy().T, bootstrap, weighting)
    values = scores[columns].to_numpy()
    models = {i: name for i, name in enumerate(scores.index) if not np.isnan(values[i]).any()}
    single = [
        (models[i], column, values[i, k], *interval(draws[:, i, k]))
        for i in models
        for k, column in enumerate(columns)
    ]
    paired = [
        (
            models[i],
            models[j],
            column,
            values[i, k] - values[j, k],
            *interval(draws[:, i, k] - draws[:, j, k]),
        )
        for j, i in combinations(models, 2)
        for k, column in enumerate(columns)
    ]
    differences = pd.DataFrame(
        paired, columns=["model", "minus", "factor", "difference", "low", "high"]
    )
    differences["excludes_zero"] = (differences["low"] > 1e-9) | (differences["high"] < -1e-9)
    return (
        pd.DataFrame(single, columns=["model", "factor", "score", "low", "high"]).set_index(
            ["model", "factor"]
        ),
        differences.set_index(["model", "minus", "factor"]),
    )


def factor_context(basis: Basis) -> pd.DataFrame:
    """For each factor: what tossing a coin would score, and its share of negative weight."""
    weights = basis.weights
    reach = 1.96 * np.sqrt((weights**2).sum()) / 2
    negative = weights.clip(upper=0).abs().sum() / weights.abs().sum()
    table = {
        "chance": 0.5,
        "chance_low": 0.5 - reach,
        "chance_high": 0.5 + reach,
        "negative_weight": negative,
    }
    return pd.DataFrame(table, weights.columns).rename_axis("factor")


def uniqueness_parts(uniqueness: pd.Series, reliability: pd.Series) -> pd.DataFrame:
    """Noise is 1 - ICC, but no more than the uniqueness. The rest is the illusion's own."""
    noise = (1 - reliability[uniqueness.index]).clip(0, uniqueness)
    return pd.DataFrame({"reliable": uniqueness - noise, "noise": noise})


def tau_ceiling(magnitudes: pd.DataFrame, seed: int) -> dict[str, float]:
    """Kendall's tau between the mean magnitudes of two random halves of the people."""
    rng = np.random.default_rng([seed, 3])
    values = in_canonical_order(magnitudes * np.sign(magnitudes.mean()))
    pairs = np.triu_indices(values.shape[1], 1)
    taus = []
    for _ in range(_SPLITS):
        halves = (np.nanmean(half, axis=0) for half in np.array_split(rng.permutation(values), 2))
        first, second = (np.sign(means[pairs[0]] - means[pairs[1]]) for means in halves)
        taus.append(first @ second / np.sqrt(max((first @ first) * (second @ second), 1)))
    low, high = interval(np.array(taus))
    return {"tau": float(np.mean(taus)), "low": float(low), "high": float(high)}
