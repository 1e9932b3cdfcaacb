"""Everything that is known about some models on one study."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from lightness._util.arrays import Array
from lightness.scoring.effects import by_model, predict
from lightness.scoring.entrants import Entrant
from lightness.scoring.fbm import Basis, correctness, score_table
from lightness.scoring.figure_tests import figure_tests
from lightness.scoring.phenomena import Phenomena
from lightness.scoring.readings import DefaultReading


@dataclass(frozen=True, eq=False)
class Scores:
    """``table`` is scores.csv and ``effects`` is effects.csv. The optional parts need, in turn:
    forced choice, Murray's figures, a sweep, and people's own data."""

    reading: DefaultReading
    basis: Basis
    effects: pd.DataFrame
    table: pd.DataFrame
    maps: dict[tuple[str, str], Array]
    tests: pd.DataFrame | None = None
    phenomena: Phenomena | None = None
    robustness: pd.DataFrame | None = None
    intervals: pd.DataFrame | None = None
    differences: pd.DataFrame | None = None
    ceiling: dict[str, float] | None = None


def score_entrants(entrants: Sequence[Entrant], reading: DefaultReading, basis: Basis) -> Scores:
    study = reading.study
    choosing = study.task == "forced_choice"
    names = study.names("illusion", "control") if choosing else list(basis.loadings.index)
    effects, maps = predict(entrants, reading, names)
    values = by_model(effects)
    right = correctness(
        values.to_numpy().T, basis.directions.reindex(names, fill_value=1).to_numpy()
    )
    effects.insert(1, "correct", pd.array(right.ravel(), dtype="boolean"))
    table, tests = score_table(values, basis), None
    if choosing:
        tests = figure_tests(effects, study)
        pairs = tests[~tests.index.isin(names)]
        for name, part in (("tests", tests), ("pairs", pairs)):
            table[f"{name}_passed"], table[f"{name}_of"] = part.sum().astype(int), part.count()
    return Scores(reading, basis, effects, table, maps, tests)
