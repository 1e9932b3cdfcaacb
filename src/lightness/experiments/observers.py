"""Simulated people who are like those of an earlier analysis."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.data.tables import read_table
from lightness.study import Study
from lightness.tasks.population import TYPICAL, Population, published_population

_TRIALS_IN_A_REPETITION = 4  # an ICC takes two rotations, each with two targets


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
        factors = "loadings made up from the groups" if study.groups else "no common factor"
        loadings, origin = base.loadings, f"{origin} and {factors}."
    pooled = replace(base, stimuli=measured.fillna(base.stimuli), loadings=loadings, origin=origin)
    # Only an ICC that the pilot measured says how much of its SD is error.
    return pooled.with_errors_grown(_repetitions(study, results).where(measured["icc"].notna(), 1))


def _repetitions(study: Study, results: Path) -> pd.Series:
    """Behind each stimulus's magnitudes, over all visits. Without ``by_person.csv``, which names
    people and may have been withheld, the pilot is taken to have had the study's own."""
    own = pd.Series(study.task_settings.repetitions * study.settings.session.count, study.names())
    if not (results / "by_person.csv").exists():
        return own
    table = read_table(results / "by_person.csv")
    people, names = (table.texts(table.require(name)) for name in ("participant", "illusion"))
    trials = pd.Series(table.numbers(table.require("n")), [people, names]).groupby(level=[0, 1])
    usual = trials.sum().groupby(level=1).median()
    return (usual / _TRIALS_IN_A_REPETITION).reindex(own.index).fillna(own)


def _uncorrelated_loadings(study: Study, results: Path) -> pd.DataFrame:
    """Whatever the pilot's rotation, communalities must be those of uncorrelated factors."""
    loadings = read_loadings(results / "loadings.csv", study.names())[0]
    correlations = results / "factor_correlations.csv"
    if not correlations.exists():
        return loadings
    return loadings @ np.linalg.cholesky(read_by_illusion(correlations)[0].to_numpy())
