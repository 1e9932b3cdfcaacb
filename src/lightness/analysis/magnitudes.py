"""From settings to magnitudes, and the paper's two rules for leaving people out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lightness._util.arrays import Array, Mask
from lightness._util.errors import no_warnings
from lightness.data.sessions import Exclusion, Session
from lightness.stimuli.stimulus import TARGETS
from lightness.study import Study

Order = Literal["outliers first", "filler first"]


@dataclass(frozen=True, eq=False)
class Magnitudes:
    """People x stimuli, the control and filler included; and the same for each rotation."""

    table: pd.DataFrame
    by_rotation: Array | None = None

    @classmethod
    def from_settings(
        cls, settings: Array, people: Sequence[str], stimuli: list[str]
    ) -> "Magnitudes":
        """``settings``, from 0 to 1, are people x stimuli x rotations x (lighter, darker)."""
        by_rotation = 255 * (settings[..., 0] - settings[..., 1])
        table = pd.DataFrame(
            by_rotation.mean(axis=2), pd.Index(people, name="participant"), stimuli
        )
        return cls(table, by_rotation if settings.shape[2] > 1 else None)

    def only(self, kept: Mask | slice) -> "Magnitudes":
        return Magnitudes(
            self.table[kept], None if self.by_rotation is None else self.by_rotation[kept]
        )


def magnitudes_of(sessions: Sequence[Session], study: Study) -> Magnitudes:
    """The sessions must be complete. Repetitions of a trial are averaged."""
    stimuli = {name: i for i, name in enumerate(study.names())}
    rotations = sorted({answer.condition[1] for answer in sessions[0].answers})
    sums = np.zeros((len(sessions), len(stimuli), len(rotations), 2))
    counts = sums.copy()
    for person, session in enumerate(sessions):
        for answer in session.answers:
            stimulus, rotation, target = answer.condition
            if stimulus in stimuli:
                cell = person, stimuli[stimulus], rotations.index(rotation), TARGETS.index(target)
                sums[cell] += answer.value
                counts[cell] += 1
    # Sorted by their settings, so that not even the last digit of a sum depends on people's ids.
    settings = sums / counts
    order = np.lexsort(settings.reshape(len(sessions), -1).round(9).T)
    people = [sessions[i].participant for i in order]
    return Magnitudes.from_settings(settings[order], people, list(stimuli))


def exclude(
    table: pd.DataFrame, study: Study, order: Order = "outliers first"
) -> tuple[Mask, list[Exclusion]]:
    """Who is kept, and why each of the others is not.

    The SD rule makes one pass and covers the control but not the filler. A filler difference of
    exactly zero stays.
    """
    rules = study.settings.analysis
    values, is_filler = table.to_numpy(float), table.columns.isin(study.names("filler"))
    figures, names = values[:, ~is_filler], list(table.columns[~is_filler])
    filler = np.nansum(values[:, is_filler], axis=1) / max(is_filler.sum(), 1)
    careless = (filler < -1e-9) & rules.filler_rule

    pool = figures[~careless] if order == "filler first" else figures
    with no_warnings():  # one person has no SD, and is no outlier
        sd = np.nanstd(pool, axis=0, ddof=1)
        z = np.nan_to_num((figures - np.nanmean(pool, axis=0)) / np.where(sd > 1e-9, sd, np.nan))
    outlying = (abs(z) > (rules.outlier_sd or np.inf)).any(axis=1)
    if order == "filler first":
        outlying &= ~careless

    exclusions = []
    for i in np.flatnonzero(outlying):
        worst = abs(z[i]).argmax()
        detail = f"{names[worst]} is {z[i, worst]:+.2f} SD from the mean"
        exclusions.append(Exclusion(table.index[i], "outlier", detail))
    for i in np.flatnonzero(careless & ~outlying):
        exclusions.append(Exclusion(table.index[i], "filler", f"its difference is {filler[i]:.2f}"))
    return ~(outlying | careless), exclusions
