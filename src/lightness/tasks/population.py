"""The true magnitudes of simulated people. Means, SDs and ICCs can be published ones."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness.tasks.results import WHITE

if TYPE_CHECKING:
    from lightness.study import Study

# Of Kobayashi & Shapiro's 270, 23 failed the filler. Chance explains 17 of their 28 outliers.
CARELESS, EXTREME = 23 / 270, 11 / 270
EXTREME_SD = 6.0
COMMON_SHARE = 0.45  # of an illusion's reliable variance that we give to its group's factor
TYPICAL = {"mean": 15.0, "sd": 20.0, "icc": 0.65}  # for an illusion with no published values
FILLER = {"sd": 12.0, "icc": 0.31}  # the SD is made up
MID_CURVE = {"mean": 20.0, "sd": 8.0, "icc": 0.75}  # half way along a stimulus's conditions
CURVE_SHARE = 0.9  # of a condition's own variance that it shares with the stimulus's others


class Truth(NamedTuple):
    """What stays the same over a person's visits."""

    magnitudes: Array  # people x stimuli; no columns for a task that measures none
    careless: Array = np.arange(0)  # the rows of those who answer at random
    extreme: Array = np.arange(0)  # and of those who are far out on one stimulus

    @property
    def kinds(self) -> Array:
        kinds = np.full(len(self.magnitudes), "ordinary", dtype=object)
        kinds[self.careless], kinds[self.extreme] = "careless", "extreme"
        return kinds


@dataclass(frozen=True, eq=False)
class Population:
    """``stimuli`` has mean, sd and icc; ``loadings`` are on uncorrelated factors."""

    study: "Study"
    stimuli: pd.DataFrame
    loadings: pd.DataFrame
    origin: str
    careless: float = CARELESS
    extreme: float = EXTREME

    @property
    def _all_loadings(self) -> Array:
        return self.loadings.reindex(self.stimuli.index, fill_value=0).to_numpy(float)

    @property
    def _reliable_share(self) -> Array:
        common = (self._all_loadings**2).sum(axis=1)
        return np.clip(self.stimuli["icc"].to_numpy(), np.minimum(common, 1), 1)

    @property
    def error_sd(self) -> Array:
        """Of one measurement. The ICC is that of the mean of two, which has half the variance."""
        return self.stimuli["sd"].to_numpy() * np.sqrt(2 * (1 - self._reliable_share))

    @property
    def is_filler(self) -> Array:
        return self.stimuli.index.isin(self.study.names("filler"))

    def with_errors_grown(self, factors: pd.Series) -> "Population":
        """The same true magnitudes, with each stimulus's error variance times its factor."""
        reliable = pd.Series(self._reliable_share, self.stimuli.index)
        growth = reliable + (1 - reliable) * factors[reliable.index]  # of the whole variance
        stimuli = self.stimuli.assign(sd=self.stimuli["sd"] * growth**0.5, icc=reliable / growth)
        loadings = self.loadings.div(growth[self.loadings.index] ** 0.5, axis="index")
        return replace(self, stimuli=stimuli, loadings=loadings)

    def recruit(self, people: int, rng: np.random.Generator) -> Truth:
        loadings = self._all_loadings
        own_share = np.maximum(self._reliable_share - (loadings**2).sum(axis=1), 0)
        z = rng.standard_normal((people, loadings.shape[1])) @ loadings.T
        own = rng.standard_normal(z.shape)
        for conditions in _conditions_by_stimulus(self.study):
            columns = self.stimuli.index.get_indexer(conditions.index)
            shared = rng.standard_normal((people, 1))
            own[:, columns] = CURVE_SHARE**0.5 * shared + (1 - CURVE_SHARE) ** 0.5 * own[:, columns]
        z += own * np.sqrt(own_share)

        counts = [round(people * self.careless), round(people * self.extreme)]
        careless, extreme, _ = np.split(rng.permutation(people), np.cumsum(counts))
        signs = rng.choice([-1, 1], len(extreme))
        z[extreme, rng.choice(np.flatnonzero(~self.is_filler), len(extreme))] = signs * EXTREME_SD
        mean, sd = self.stimuli["mean"].to_numpy(), self.stimuli["sd"].to_numpy()
        return Truth(mean + sd * z, careless, extreme)


def published_population(study: "Study") -> Population:
    """Published means, SDs and ICCs where there are any, and one made-up factor for each group."""
    dataset = study.dataset
    known = pd.DataFrame() if dataset is None or dataset.magnitudes is None else dataset.magnitudes
    table = known.reindex(study.names(), columns=list(TYPICAL)).astype(float)
    figures = study.names("illusion", "control")
    invented = table.loc[figures, "mean"].isna().sum()
    for name in study.names("filler"):
        filler = study.stimulus(name)
        lighter, darker = filler.luminance[filler.lighter], filler.luminance[filler.darker]
        real_difference = WHITE * (lighter.mean() - darker.mean())
        table.loc[name] = table.loc[name].fillna({"mean": real_difference, **FILLER})
    curves = _conditions_by_stimulus(study)
    for conditions in curves:
        table = table.fillna(_made_up_curve(conditions))
    table = table.fillna(TYPICAL)

    groups = pd.Series(study.groups, dtype=object).reindex(study.names("illusion"))
    membership = pd.get_dummies(groups, dtype=float)
    loadings = membership.mul(np.sqrt(COMMON_SHARE * table["icc"][groups.index]), axis=0)
    factors = "loadings made up from the groups" if study.groups else "no common factor"
    origin = f"Simulated, with {factors}. Means, SDs and ICCs are "
    if invented == len(figures):
        origin += "made up too."
    elif invented:
        origin += f"published ones, but made up for {invented} of the {len(figures)} figures."
    else:
        origin += "published ones."
    if curves:  # such studies are run on a few practised observers
        return Population(study, table, loadings, origin, careless=0, extreme=0)
    return Population(study, table, loadings, origin)


def _conditions_by_stimulus(study: "Study") -> list[pd.DataFrame]:
    """For each stimulus that has conditions: a row for each, and a column for each variable."""
    by_stimulus: dict[str, dict[str, object]] = {}
    for name, entry in study.entries.items():
        if entry.condition_of:
            by_stimulus.setdefault(entry.condition_of, {})[name] = entry.condition
    return [pd.DataFrame.from_dict(rows, orient="index") for rows in by_stimulus.values()]


def _made_up_curve(conditions: pd.DataFrame) -> pd.DataFrame:
    """An effect that grows with each variable, and levels off."""
    gain = pd.Series(1.0, conditions.index)
    for _, values in conditions.items():
        numeric = pd.api.types.is_numeric_dtype(values)
        place = values.to_numpy(float) if numeric else pd.factorize(values)[0]
        if place.min() > 0:
            place = np.log(place)
        if np.ptp(place) > 0:
            along = (place - place.min()) / np.ptp(place)
            gain *= 0.5 + 0.7 * along * (2 - along)
    return pd.DataFrame(
        {"mean": MID_CURVE["mean"] * gain, "sd": MID_CURVE["sd"] * gain, "icc": MID_CURVE["icc"]}
    )
