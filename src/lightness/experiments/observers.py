"""Simulated people who are like those of an earlier analysis."""

from pathlib import Path

import numpy as np

from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.study import Study
from lightness.tasks.population import TYPICAL, Population, published_population


def pilot_population(study: Study, results: Path) -> Population:
    """Observers like those of an earlier analysis, whose folder is ``results``."""
    base = published_population(study)
    summary, _ = read_by_illusion(results / "summary.csv", study.names())
    loadings, _, simulated = read_loadings(results / "loadings.csv", study.names())
    # Whatever the pilot's rotation, communalities must be those of uncorrelated factors.
    phi = results / "factor_correlations.csv"
    if phi.exists():
        loadings = loadings @ np.linalg.cholesky(read_by_illusion(phi)[0].to_numpy())
    table = summary.reindex(base.stimuli.index, columns=list(TYPICAL)).fillna(base.stimuli)
    pilot = "simulated pilot" if simulated else "pilot"
    return Population(
        study, table, loadings, f"Simulated from the {pilot}'s means, SDs, ICCs and loadings."
    )
