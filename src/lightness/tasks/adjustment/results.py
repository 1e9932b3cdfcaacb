"""A magnitude is the mean match for the target that should look lighter, minus the other's."""

from __future__ import annotations

from collections import Counter
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from lightness._util.arrays import Array, Mask
from lightness._util.text import name_key
from lightness.stimuli.stimulus import PAPER_GAMMA, TARGETS
from lightness.tasks.results import (
    ABSENT,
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

_OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}


class AdjustmentResults(Results):
    question_column = "target"
    answer_column = "match_luminance"
    design_columns = ("rotation", "target")

    def read(self, cells: TrialCells, stimuli: list[str]) -> dict[str, Array]:
        rotations = np.full(len(stimuli), ABSENT, np.int16)
        if cells.has("rotation"):
            rotations[:] = cells.choices(
                "rotation", {"0": 0, "180": 180, **cells.mapping.rotation_values}
            )
        return {
            "rotation": rotations,
            "target": _targets(cells, stimuli, rotations),
            "match_luminance": cells.luminances("match_luminance"),
            "start_luminance": cells.luminances("start_luminance"),
            "match_code": cells.numbers("match_code", 0, 255),
        }

    def trial_types(self, study: Study, seen: set[TrialType]) -> list[TrialType]:
        rotations = sorted({rotation for _, rotation, _ in seen}) or [ABSENT]
        return list(product(study.names(), rotations, TARGETS))

    def design(self, study: Study, seen: set[TrialType]) -> Counter[TrialType]:
        settings = study.settings.adjustment
        # Files with no rotation column are a design with one rotation, whatever the study says.
        unrotated = {rotation for _, rotation, _ in seen} == {ABSENT}
        types = product(study.names(), [ABSENT] if unrotated else settings.rotations, TARGETS)
        return Counter(dict.fromkeys(types, settings.repetitions))

    def settings_for(self, seen: set[TrialType]) -> dict[str, Any]:
        return {"rotations": tuple(sorted({max(rotation, 0) for _, rotation, _ in seen}))}

    def swap_targets(self, trials: Array) -> Array:
        swapped = trials.copy()
        swapped["target"] = np.where(trials["target"] == "lighter", "darker", "lighter")
        return swapped

    def measure(self, trials: pd.DataFrame, study: Study) -> Measurements:
        level = WHITE * trials["match_luminance"]
        if study.settings.analysis.unit == "grey_code":
            assumed = WHITE * trials["match_luminance"] ** (1 / study.settings.display.gamma)
            level = trials["match_code"].fillna(assumed)
        trials = trials.assign(level=level)

        # Rotations count equally, even if a person did one of them more often.
        groups = trials.groupby([*MEASUREMENT, "rotation", "target"], observed=True)
        matches = groups["level"].mean().unstack("target").dropna()
        table = matches.groupby(MEASUREMENT, observed=True).mean()[list(TARGETS)]
        table.columns = list(TARGETS)
        by_rotation = (matches["lighter"] - matches["darker"]).unstack("rotation")

        by_target = trials.groupby([*MEASUREMENT, "target"], observed=True)["level"]
        variance = (by_target.var() / by_target.size()).unstack("target")
        table.insert(0, "n", by_target.size().unstack("target").sum(axis=1))
        table.insert(1, "magnitude", by_rotation.mean(axis=1))
        table.insert(2, "se", np.sqrt(variance["lighter"] + variance["darker"]))
        return Measurements(table, by_rotation if by_rotation.shape[1] > 1 else None)

    def unadjusted(self, trials: Array) -> Mask | None:
        if np.isnan(trials["start_luminance"]).all():
            return None
        return trials["match_luminance"] == trials["start_luminance"]

    def at_range_end(self, trials: pd.DataFrame, study: Study) -> pd.Series:
        """The ends are those of the study's patch, or of another program's scale."""
        ends = [0, 1, *np.power(study.settings.adjustment.range, PAPER_GAMMA)]
        matches = trials["match_luminance"]
        return sum((matches - end).abs() < 1e-6 for end in ends) > 0


def _targets(cells: TrialCells, stimuli: list[str], rotations: Array) -> Array:
    """Lighter or darker, from a column that says so or that names a place on the screen."""
    sides = {name_key(name): side for name, side in cells.mapping.lighter_side.items()}
    places = [sides.get(name_key(stimulus), "") for stimulus in stimuli]
    lighter_at = np.array(
        [
            _OPPOSITE[place] if place and rotation == 180 else place
            for place, rotation in zip(places, rotations, strict=True)
        ]
    )
    targets = np.empty(len(stimuli), object)
    for place in set(lighter_at):
        if place:
            options = {place: "lighter", _OPPOSITE[place]: "darker"}
        else:
            options = {"lighter": "lighter", "darker": "darker", **cells.mapping.target_values}
        rows = lighter_at == place
        targets[rows] = cells.only(rows.tolist()).choices("target", options)
    return targets


RESULTS = AdjustmentResults()
