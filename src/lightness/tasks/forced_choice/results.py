"""A magnitude is the share of expected answers, less the half that chance gives."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from lightness._util.arrays import Array
from lightness.tasks.results import MEASUREMENT, Measurements, Results, TrialCells, TrialType

if TYPE_CHECKING:
    import pandas as pd

    from lightness.study import Study

_SIDES = ("left", "right")


class ForcedChoiceResults(Results):
    question_column = "expected_side"
    answer_column = "response"
    design_columns = ("comparison", "expected_side")
    stimulus_columns = ("stimulus", "comparison")
    measures_size = False

    def recognizes(self, cells: TrialCells) -> bool:
        """A trial that offsets the targets has a side and a response too, but is not this task."""
        return super().recognizes(cells) and not any(cells.texts("offset_luminance"))

    def read(self, cells: TrialCells, stimuli: list[str]) -> dict[str, Array]:
        answers = {side: side for side in (*_SIDES, "same")} | cells.mapping.side_values
        sides = {text: side for text, side in answers.items() if side in _SIDES}
        return {
            "comparison": np.array(cells.texts("comparison"), object),
            "expected_side": np.array(cells.choices("expected_side", sides), object),
            "response": np.array(cells.choices("response", answers), object),
        }

    def trial_types(self, study: Study, seen: set[TrialType]) -> list[TrialType]:
        shown = [(name, "") for name in study.names()] + list(study.settings.forced_choice.pairs)
        return [(*figures, side) for figures in shown for side in _SIDES]

    def design(self, study: Study, seen: set[TrialType]) -> Counter[TrialType]:
        repetitions = study.settings.forced_choice.repetitions
        return Counter(dict.fromkeys(self.trial_types(study, seen), repetitions))

    def settings_for(self, seen: set[TrialType]) -> dict[str, Any]:
        return {"pairs": tuple(sorted({(first, second) for first, second, _ in seen if second}))}

    def swap_targets(self, trials: Array) -> Array:
        """Which of two figures is the stronger does not depend on the targets' names."""
        swapped, single = trials.copy(), trials["comparison"] == ""
        other_side = np.where(trials["expected_side"] == "left", "right", "left")
        swapped["expected_side"][single] = other_side[single]
        return swapped

    def measure(self, trials: pd.DataFrame, study: Study) -> Measurements:
        """An answer of "same" counts half. A pair is named "stronger>weaker"."""
        response, comparison = trials["response"].astype(str), trials["comparison"].astype(str)
        expected = (response == trials["expected_side"].astype(str)) + 0.5 * (response == "same")
        single = trials["illusion"].astype(str)
        names = single.where(comparison == "", single + ">" + comparison)
        groups = trials.assign(illusion=names, expected=expected).groupby(
            MEASUREMENT, observed=True
        )
        table = groups["expected"].agg(n="size", proportion="mean", se="sem")
        table.insert(1, "magnitude", table["proportion"] - 0.5)
        return Measurements(table[["n", "magnitude", "se", "proportion"]])


RESULTS = ForcedChoiceResults()
