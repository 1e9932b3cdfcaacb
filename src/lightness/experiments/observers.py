"""Simulated people who are like those of an earlier analysis."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.study import Study
from lightness.tasks.population import TYPICAL, Population, published_population


def pilot_population(study: Study, results: Path) -> Population:
    """Observers like those of an earlier analysis, whose folder is ``results``."""
    base = published_population(study)
    summary, simulated = read_by_illusion(results / "summary.csv", study.names())
    measured = summary.reindex(base.stimuli.index, columns=list(TYPICAL)).astype(float)
    pilot = "simulated pilot" if simulated else "pilot"
    origin = f"Simulated from the {pilot}'s means and SDs"
    if measured["icc"].notna().any():
        origin += ", with its ICCs"
    else:
        origin += ", with ICCs that are published or made up,"
    if (results / "loadings.csv").exists():
        loadings, origin = _uncorrelated_loadings(study, results), f"{origin} and its loadings."
    else:
        loadings, origin = base.loadings, f"{origin} and loadings made up from the groups."
    return replace(base, stimuli=measured.fillna(base.stimuli), loadings=loadings, origin=origin)


def _uncorrelated_loadings(study: Study, results: Path) -> pd.DataFrame:
    """Whatever the pilot's rotation, communalities must be those of uncorrelated factors."""
    loadings = read_loadings(results / "loadings.csv", study.names())[0]
    correlations = results / "factor_correlations.csv"
    if not correlations.exists():
        return loadings
    return loadings @ np.linalg.cholesky(read_by_illusion(correlations)[0].to_numpy())
