"""Models against the people of an analysis."""

from dataclasses import replace

import pandas as pd

from lightness.analysis.bootstrap import Bootstrap
from lightness.analysis.factors import FactorSolution
from lightness.scoring.context import score_intervals, tau_ceiling
from lightness.scoring.effects import by_model
from lightness.scoring.entrants import Models, entrants_for
from lightness.scoring.fbm import Basis, Weighting
from lightness.scoring.readings import reading_for
from lightness.scoring.scores import Scores, score_entrants
from lightness.scoring.viewing import Viewing
from lightness.study import Study

__all__ = ["Models", "Scores", "Viewing", "check_models", "score_against_data"]


def check_models(study: Study, models: Models | None, as_published: bool = False) -> None:
    """Refuse a wrong name or a broken model now, and not after the analysis."""
    entrants_for(models or "none", reading_for(study, as_published))


def score_against_data(
    study: Study,
    models: Models | None,
    *,
    magnitudes: pd.DataFrame | None = None,
    summary: pd.DataFrame | None = None,
    solution: FactorSolution | None = None,
    bootstrap: Bootstrap | None = None,
    proportions: pd.DataFrame | None = None,
    viewing: Viewing | None = None,
    weights: Weighting = "paper",
    as_published: bool = False,
    seed: int = 0,
    simulated: bool = False,
) -> Scores | None:
    reading = reading_for(study, as_published, seed)
    if models is None:
        models = "odog,lodog,flodog" if proportions is None else "mir,odog,highpass,retinex"
    entrants = entrants_for(models, reading)
    if not entrants:
        return None
    names = study.names("illusion")
    if proportions is not None:
        means = proportions["proportion"][names] - 0.5
        basis = Basis(pd.DataFrame(index=means.index), "", means, simulated=simulated)
        return score_entrants(entrants, reading, basis)
    assert magnitudes is not None
    illusions = magnitudes[names]
    basis = Basis(
        solution.loadings if solution else pd.DataFrame(index=illusions.columns),
        "Directions, tau and any loadings are those of this analysis.",
        illusions.mean(),
        solution.uniqueness if solution else None,
        {factor: solution.label(factor) for factor in solution.loadings} if solution else {},
        weights,
        simulated,
    )
    scores = score_entrants(entrants, reading, basis)
    if len(illusions) >= 10 and illusions.shape[1] >= 3:
        scores = replace(scores, ceiling=tau_ceiling(illusions, seed))
    if bootstrap:
        single, paired = score_intervals(by_model(scores.effects), scores.table, bootstrap, weights)
        scores = replace(scores, intervals=single, differences=paired)
    return scores
