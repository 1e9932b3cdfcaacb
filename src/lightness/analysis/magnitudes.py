"""One magnitude for each person and stimulus, and the paper's two rules for leaving people out."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lightness._util.arrays import Array, Mask
from lightness.data.sessions import Exclusion
from lightness.study import Study
from lightness.study.analysis_settings import AnalysisSettings
from lightness.tasks.results import Measurements

Order = Literal["outliers first", "filler first"]

# Among n people nobody can lie more than (n - 1) / sqrt(n) SD from the mean, however wild.
_MARGIN = 1.05


@dataclass(frozen=True, eq=False)
class Magnitudes:
    """People x stimuli, the control and filler included; and the same for each rotation."""

    table: pd.DataFrame
    by_rotation: Array | None = None

    @classmethod
    def pooled(cls, measurements: Measurements, stimuli: list[str]) -> "Magnitudes":
        """Each person's visits count equally."""
        table = people_by_stimuli(measurements.magnitudes["magnitude"], stimuli)
        # Sorted by value, so that not even the last digit of a sum depends on people's ids.
        table = table.iloc[np.lexsort(table.to_numpy().round(9).T)]
        if measurements.by_rotation is None:
            return cls(table)
        rotations = [
            people_by_stimuli(values, stimuli).reindex(table.index)
            for _, values in measurements.by_rotation.items()
        ]
        return cls(table, np.stack(rotations, axis=2))

    def only(self, kept: Mask | slice) -> "Magnitudes":
        return Magnitudes(
            self.table[kept], None if self.by_rotation is None else self.by_rotation[kept]
        )


def people_by_stimuli(values: pd.Series, stimuli: list[str]) -> pd.DataFrame:
    """From one value a person, visit and illusion to the mean over visits."""
    table = values.groupby(["participant", "illusion"], observed=True).mean().unstack("illusion")
    people = pd.Index(list(table.index), name="participant")
    return pd.DataFrame(table.to_numpy(float), people, list(table.columns)).reindex(columns=stimuli)


def can_find_outliers(people: int, outlier_sd: float) -> bool:
    """Whether the SD rule could catch anyone. With 3 SD that takes 12 people."""
    return 0 < _MARGIN * outlier_sd <= (people - 1) / np.sqrt(max(people, 1))


def apply_rules(
    values: Array, is_filler: Mask, rules: AnalysisSettings, order: Order = "outliers first"
) -> tuple[Mask, Mask, Array]:
    """Who is an outlier, who failed the filler, and each z score, from people x stimuli.

    The SD rule makes one pass and covers the control but not the filler. A filler difference of
    exactly zero stays.
    """
    figures = values[:, ~is_filler]
    careless = (np.nansum(values[:, is_filler], axis=1) < -1e-9) & rules.filler_rule
    pool = figures[~careless] if order == "filler first" else figures
    if not can_find_outliers(len(pool), rules.outlier_sd):
        return np.zeros(len(values), bool), careless, np.zeros(figures.shape)
    if np.isnan(pool).any():  # these are four times as slow, which counts in plan
        people = (~np.isnan(pool)).sum(axis=0)
        with np.errstate(invalid="ignore"):  # a figure that one person saw has no SD or outlier
            mean = np.nansum(pool, axis=0) / people
            sd = np.sqrt(np.nansum((pool - mean) ** 2, axis=0) / (people - 1))
    else:
        mean, sd = pool.mean(axis=0), pool.std(axis=0, ddof=1)
    z = (figures - mean) / np.where(sd > 1e-9, sd, np.nan)
    outlying = (abs(z) > rules.outlier_sd).any(axis=1)
    if order == "filler first":
        outlying &= ~careless
    return outlying, careless, z


def exclude(
    table: pd.DataFrame, study: Study, order: Order = "outliers first"
) -> tuple[Mask, list[Exclusion]]:
    """Who is kept, and why each of the others is not."""
    values, is_filler = table.to_numpy(float), table.columns.isin(study.names("filler"))
    outlying, careless, z = apply_rules(values, is_filler, study.settings.analysis, order)
    names, exclusions = table.columns[~is_filler], []
    for i in np.flatnonzero(outlying):
        worst = np.nanargmax(abs(z[i]))
        detail = f"{names[worst]} is {z[i, worst]:+.2f} SD from the mean"
        exclusions.append(Exclusion(table.index[i], "outlier", detail))
    for i in np.flatnonzero(careless & ~outlying):
        detail = f"its difference is {np.nanmean(values[i, is_filler]):.2f}"
        exclusions.append(Exclusion(table.index[i], "filler", detail))
    return ~(outlying | careless), exclusions
