"""A magnitude is the offset at which both answers are equally likely."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.tasks.nulling.staircase import ENDS
from lightness.tasks.results import (
    MEASUREMENT,
    WHITE,
    Measurements,
    Results,
    TrialCells,
    TrialType,
)

if TYPE_CHECKING:
    import pandas as pd

    from lightness.study import Study


class NullingResults(Results):
    question_column = "offset_luminance"
    answer_column = "chose"

    def read(self, cells: TrialCells, stimuli: list[str]) -> dict[str, Array]:
        targets = {"lighter": "lighter", "darker": "darker", **cells.mapping.target_values}
        return {
            "offset_luminance": cells.offsets("offset_luminance"),
            "offset_requested": cells.offsets("offset_requested"),
            "chose": np.array(cells.choices("chose", targets), object),
        }

    def trial_types(self, study: Study, seen: set[TrialType]) -> list[TrialType]:
        return [(name,) for name in study.names()]

    def design(self, study: Study, seen: set[TrialType]) -> Counter[TrialType]:
        settings = study.settings.nulling
        series = len(settings.offsets) if settings.method == "constant" else len(ENDS)
        trials = series * settings.repetitions
        return Counter(dict.fromkeys(self.trial_types(study, seen), trials))

    def swap_targets(self, trials: Array) -> Array:
        swapped = trials.copy()
        swapped["offset_luminance"] *= -1
        swapped["offset_requested"] *= -1
        swapped["chose"] = np.where(trials["chose"] == "lighter", "darker", "lighter")
        return swapped

    def measure(self, trials: pd.DataFrame, study: Study) -> Measurements:
        from lightness.tasks.nulling.fit import fit_psychometric

        if study.settings.analysis.unit != "luminance":
            raise InputError("Nulling measures offsets in luminance. Remove unit under [analysis].")
        answers = trials.assign(chose_lighter=trials["chose"] == "lighter")
        fits = fit_psychometric(answers, MEASUREMENT)
        table = fits.set_index(MEASUREMENT)[["n"]]
        sizes = {"magnitude": "pse", "se": "pse_se", "low": "pse_low", "high": "pse_high"}
        for name, column in sizes.items():
            table[name] = WHITE * fits[column].to_numpy()
        table["proportion"] = answers.groupby(MEASUREMENT, observed=True)["chose_lighter"].mean()
        return Measurements(table, psychometric=fits)


RESULTS = NullingResults()
