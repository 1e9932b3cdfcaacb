"""Simulated observers. Their means, SDs and ICCs can be published ones; their loadings are not."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness import published
from lightness._util.arrays import Array
from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.experiments.schedule import design_for
from lightness.study import Study

# Of Kobayashi & Shapiro's 270, 23 failed the filler. Chance explains 17 of their 28 outliers.
CARELESS, EXTREME = 23 / 270, 11 / 270
EXTREME_SD = 6.0
COMMON_SHARE = 0.45  # of an illusion's reliable variance that we give to its group's factor
TYPICAL = {"mean": 15.0, "sd": 20.0, "icc": 0.65}  # for an illusion with no published values
FILLER = {"sd": 12.0, "icc": 0.31}  # the SD is made up
_LEVEL_SD = 0.02  # how far both settings of a pair drift together


class Sample(NamedTuple):
    settings: Array  # people x stimuli x rotations x (lighter, darker) x repetitions: level indices
    kinds: Array  # ordinary, careless or extreme


@dataclass(frozen=True, eq=False)
class Population:
    """``stimuli`` has mean, sd and icc; ``loadings`` are on uncorrelated factors."""

    study: Study
    stimuli: pd.DataFrame
    loadings: pd.DataFrame
    origin: str
    careless: float = CARELESS
    extreme: float = EXTREME

    def draw(self, people: int, rng: np.random.Generator) -> Sample:
        design, settings = design_for(self.study), self.study.settings.adjustment
        mean, sd, icc = (self.stimuli[name].to_numpy() for name in ("mean", "sd", "icc"))
        loadings = self.loadings.reindex(self.stimuli.index, fill_value=0).to_numpy(float)
        common = (loadings**2).sum(axis=1)
        reliable = np.clip(icc, np.minimum(common, 1), 1)
        z = rng.standard_normal((people, loadings.shape[1])) @ loadings.T
        z += rng.standard_normal(z.shape) * np.sqrt(np.maximum(reliable - common, 0))

        kinds = np.full(people, "ordinary", dtype=object)
        careless, extreme, _ = np.split(
            rng.permutation(people),
            np.cumsum([round(people * self.careless), round(people * self.extreme)]),
        )
        kinds[careless], kinds[extreme] = "careless", "extreme"
        filler = self.stimuli.index.isin(self.study.names("filler"))
        z[extreme, rng.choice(np.flatnonzero(~filler), len(extreme))] = (
            rng.choice([-1, 1], len(extreme)) * EXTREME_SD
        )

        # The ICC is that of the mean of two measurements, so each has twice the mean's error.
        shape = (*z.shape, len(settings.rotations), settings.repetitions)
        error = rng.standard_normal(shape) * np.sqrt(2 * (1 - reliable))[:, None, None]
        half = (mean[:, None, None] + sd[:, None, None] * (z[..., None, None] + error)) / 255 / 2
        levels = np.array(design.levels)
        middle = levels[[0, -1]].mean() + _LEVEL_SD * rng.standard_normal(shape)
        wanted = np.stack([middle + half, middle - half], axis=3)
        chosen = np.searchsorted((levels[1:] + levels[:-1]) / 2, wanted)

        # The careless answer at random, and are planted on the wrong side of the filler.
        chosen[careless] = rng.choice(design.starts, chosen[careless].shape)
        for column in np.flatnonzero(filler):
            chosen[careless, column] = np.sort(chosen[careless, column], axis=2)
        return Sample(chosen, kinds)


def published_population(study: Study) -> Population:
    """Published means, SDs and ICCs where there are any, and one made-up factor for each group."""
    known = published.magnitudes(study.settings.published)
    table = (pd.DataFrame() if known is None else known).reindex(
        study.names(), columns=list(TYPICAL)
    )
    invented = [
        name for name in study.names("illusion", "control") if pd.isna(table.at[name, "mean"])
    ]
    for name in study.names("filler"):
        filler = study.stimulus(name)
        difference = (
            filler.luminance[filler.lighter].mean() - filler.luminance[filler.darker].mean()
        )
        table.loc[name] = table.loc[name].fillna({"mean": 255 * difference, **FILLER})
    table = table.astype(float).fillna(TYPICAL)
    groups = pd.Series(study.groups, dtype=object).reindex(study.names("illusion"))
    membership = pd.get_dummies(groups, dtype=float)
    loadings = membership.mul(np.sqrt(COMMON_SHARE * table["icc"][groups.index]), axis=0)
    origin = (
        "Simulated, with loadings made up from the groups. Means, SDs and ICCs are published ones"
    )
    if invented:
        origin += (
            f", but made up for {len(invented)} of the {len(study.names('illusion', 'control'))} "
            "figures"
        )
    return Population(study, table, loadings, f"{origin}.")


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
