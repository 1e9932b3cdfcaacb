"""Simulated observers who choose. All of them have the same chances."""

from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

import numpy as np

from lightness._util.arrays import Array
from lightness.tasks.columns import Row
from lightness.tasks.forced_choice.design import ChoiceTrial
from lightness.tasks.observers import Observer, Observers
from lightness.tasks.population import Truth

_TYPICAL_SHARE = 0.8  # of expected answers, for a figure or pair with no published value


class ForcedChoiceObservers(Observers):
    origin = f"Simulated from the published proportions, or {_TYPICAL_SHARE} if there is none."

    @cached_property
    def _chances(self) -> dict[str, list[float]]:
        """For each condition: of the expected answer, of "same", and of the other side."""
        dataset = self.design.study.dataset
        published = {} if dataset is None or dataset.proportions is None else dataset.proportions
        chances = {}
        for trial in (trial for block in self.design.blocks for trial in block):
            share = published.get(trial.condition, _TYPICAL_SHARE)
            same = share * (1 - share)  # made up: most often where people are least sure
            chances[trial.condition] = [share - same / 2, same, 1 - share - same / 2]
        return chances

    def recruit(self, people: int, rng: np.random.Generator) -> Truth:
        return Truth(np.empty((people, 0)))

    def visit(self, truth: Truth, rng: np.random.Generator) -> Iterator[Observer]:
        def answer(trial: ChoiceTrial, _: None) -> Row:
            responses = (trial.expected_side, "same", trial.other_side)
            return {"response": responses[rng.choice(3, p=self._chances[trial.condition])]}

        return repeat(answer, len(truth.magnitudes))

    def measure_visit(self, truth: Truth, rng: np.random.Generator) -> Array:
        """The share of expected answers, in which "same" counts half."""
        trials, chances = self.design.trials_per_condition, list(self._chances.values())
        counts = rng.multinomial(trials, chances, (len(truth.magnitudes), len(chances)))
        return counts @ [1, 0.5, 0] / trials
