"""Simulated observers who set the patch."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from lightness._util.arrays import Array
from lightness.stimuli.stimulus import TARGETS
from lightness.tasks.adjustment.design import AdjustmentDesign, AdjustmentTrial, Match
from lightness.tasks.columns import Row
from lightness.tasks.observers import Observer, Observers
from lightness.tasks.population import Population, Truth, published_population
from lightness.tasks.results import WHITE

_DRIFT_SD = 0.02  # of luminance: how far the settings for both targets move together


class AdjustmentObservers(Observers):
    design: AdjustmentDesign
    population: Population

    def __init__(self, design: AdjustmentDesign, population: Population | None = None) -> None:
        super().__init__(design, population or published_population(design.study))
        self.origin = self.population.origin

    def recruit(self, people: int, rng: np.random.Generator) -> Truth:
        return self.population.recruit(people, rng)

    def visit(self, truth: Truth, rng: np.random.Generator) -> Iterator[Observer]:
        return map(self._observer, self._chosen_levels(truth, rng))

    def measure_visit(self, truth: Truth, rng: np.random.Generator) -> Array:
        means = np.array(self.design.levels)[self._chosen_levels(truth, rng)].mean(axis=(2, 4))
        return WHITE * (means[..., 0] - means[..., 1])

    def _chosen_levels(self, truth: Truth, rng: np.random.Generator) -> Array:
        """People x stimuli x rotations x (lighter, darker) x repetitions."""
        settings, levels = self.design.settings, np.array(self.design.levels)
        shape = (*truth.magnitudes.shape, len(settings.rotations), settings.repetitions)
        error = rng.standard_normal(shape) * self.population.error_sd[:, None, None]
        half = (truth.magnitudes[..., None, None] + error) / WHITE / 2
        middle = levels[[0, -1]].mean() + _DRIFT_SD * rng.standard_normal(shape)
        wanted = np.stack([middle + half, middle - half], axis=3)
        chosen = np.searchsorted((levels[1:] + levels[:-1]) / 2, wanted)

        # The careless answer at random, and are planted on the wrong side of the filler.
        careless = truth.careless
        chosen[careless] = rng.choice(self.design.starts, chosen[careless].shape)
        for filler in np.flatnonzero(self.population.is_filler):
            chosen[careless, filler] = np.sort(chosen[careless, filler], axis=2)
        return chosen

    def _observer(self, levels: Array) -> Observer:
        stimuli, rotations = self.design.study.names(), self.design.settings.rotations
        repetitions: Counter[tuple[int, int, int]] = Counter()

        def answer(trial: AdjustmentTrial, _: Match) -> Row:
            if trial.practice:
                return self.design.match_columns(trial, trial.start)
            cell = (
                stimuli.index(trial.stimulus),
                rotations.index(trial.rotation),
                TARGETS.index(trial.target),
            )
            repetitions[cell] += 1
            return self.design.match_columns(trial, levels[cell][repetitions[cell] - 1])

        return answer
