"""Each person's place on each factor, and how reliably the factors are measured."""

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness.analysis.correlation import correlations
from lightness.analysis.factors import SALIENT, FactorSolution, best_fit

ALL_ILLUSIONS = "all illusions"


def factor_scores(table: pd.DataFrame, solution: FactorSolution) -> pd.DataFrame:
    """People x factors by the regression method, as ``psych::fa(scores = "regression")``."""
    table = table[solution.loadings.index]
    structure = solution.loadings @ solution.factor_correlations
    standard = (table - table.mean()) / table.std()
    return regression_scores(standard, correlations(table.to_numpy(float)), structure)


def regression_scores(
    standard: pd.DataFrame, covariance: Array, structure: pd.DataFrame
) -> pd.DataFrame:
    """``structure`` holds the illusions' covariances with the factors.

    A person with empty cells is scored from the illusions that they have.
    """
    values, scores = standard.to_numpy(float), np.full((len(standard), structure.shape[1]), np.nan)
    patterns, pattern_of = np.unique(~np.isnan(values), axis=0, return_inverse=True)
    for number, seen in enumerate(patterns):
        if seen.any():
            people = pattern_of.ravel() == number
            weights = np.linalg.solve(covariance[np.ix_(seen, seen)], structure.to_numpy()[seen])
            scores[people] = values[np.ix_(people, seen)] @ weights
    return pd.DataFrame(scores, standard.index, structure.columns)


def omega(table: pd.DataFrame, solution: FactorSolution) -> pd.DataFrame:
    """McDonald's omega total and Cronbach's alpha, for sums of standardised magnitudes.

    A factor's sum is over the illusions whose largest loading is on it and is salient, with those
    that load negatively reversed. It needs three. ``determinacy`` is the correlation between the
    factor and its scores.
    """
    loadings = solution.loadings
    matrix = correlations(table[loadings.index].to_numpy(float))
    structure = (loadings @ solution.factor_correlations).to_numpy()
    determinacy = np.sqrt(np.diag(structure.T @ np.linalg.solve(matrix, structure)))
    strongest = loadings.abs().idxmax(axis=1)
    rows = {}
    for factor, quality in zip(loadings, determinacy, strict=True):
        members = ((strongest == factor) & (loadings[factor].abs() >= SALIENT)).to_numpy()
        rows[factor] = {"illusions": members.sum(), "determinacy": quality}
        if members.sum() >= 3:
            signs = np.sign(loadings[factor].to_numpy()[members])
            part = matrix[np.ix_(members, members)] * np.outer(signs, signs)
            communalities = best_fit(part, 1).loadings ** 2
            rows[factor] |= _reliability(part, (1 - communalities).sum())
    rows[ALL_ILLUSIONS] = {"illusions": len(matrix)} | _reliability(
        matrix, solution.uniqueness.sum()
    )
    columns = ["illusions", "omega", "alpha", "determinacy"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="factor"), columns)


def _reliability(matrix: Array, uniqueness: float) -> dict[str, float]:
    """A sum of illusions that cancel each other has no reliability."""
    items, variance = len(matrix), matrix.sum()
    both = {
        "omega": 1 - uniqueness / variance,
        "alpha": items / (items - 1) * (1 - items / variance),
    }
    return {name: value for name, value in both.items() if value >= 0}
