"""Simulated observers with known points of subjective equality (PSEs)."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness.tasks.columns import Row
from lightness.tasks.design import Memory
from lightness.tasks.nulling.design import Look, NullingDesign, NullingTrial
from lightness.tasks.observers import Observer, Observers
from lightness.tasks.population import Population, Truth, published_population
from lightness.tasks.results import WHITE

NOISE_SD = 0.04  # of the seen difference between the targets, in luminance; made up
LAPSE_RATE = 0.02  # the share of trials that are answered at random; made up


class NullingObservers(Observers):
    """A person's PSE is their true magnitude over 255, on every visit. Nobody is careless."""

    design: NullingDesign
    population: Population

    def __init__(self, design: NullingDesign, population: Population | None = None) -> None:
        population = population or published_population(design.study)
        super().__init__(design, replace(population, careless=0, extreme=0))
        self.origin = (
            f"{population.origin} The psychometric functions are made up: cumulative normal, with "
            f"an SD of {NOISE_SD} and {LAPSE_RATE:.0%} random answers."
        )

    def recruit(self, people: int, rng: np.random.Generator) -> Truth:
        return self.population.recruit(people, rng)

    def visit(self, truth: Truth, rng: np.random.Generator) -> Iterator[Observer]:
        return (self._observer(magnitudes / WHITE, rng) for magnitudes in truth.magnitudes)

    def _observer(self, pses: Array, rng: np.random.Generator) -> Observer:
        seen = {
            name: NormalDist(pse, NOISE_SD)
            for name, pse in zip(self.design.study.names(), pses.tolist(), strict=True)
        }

        def answer(trial: NullingTrial, look: Look) -> Row:
            offset = self.design.shown_offset(trial.stimulus, look.level)
            illusion_wins = 1 - seen[trial.stimulus].cdf(offset)
            chose_lighter = rng.random() < LAPSE_RATE / 2 + (1 - LAPSE_RATE) * illusion_wins
            side = trial.expected_side if chose_lighter else trial.other_side
            return self.design.choice_columns(trial, look.level, side)

        return answer

    def measure_visit(self, truth: Truth, rng: np.random.Generator) -> Array:
        """Every trial is played and fitted. Where a fit gives no PSE, the magnitude is NaN."""
        from lightness.tasks.nulling.fit import fit_psychometric

        design, names, trials = self.design, self.design.study.names(), []
        for person, observer in enumerate(self.visit(truth, rng)):
            memory: Memory = {}
            for trial in design.blocks[0]:
                row = observer(trial, design.start(trial, memory))
                memory = design.remember(memory, trial, row)
                offset, chose_lighter = float(row["offset_luminance"]), row["chose"] == "lighter"
                trials.append((person, trial.stimulus, offset, chose_lighter))
        columns = ["person", "stimulus", "offset_luminance", "chose_lighter"]
        fits = fit_psychometric(pd.DataFrame(trials, columns=columns), columns[:2])
        return WHITE * fits.pivot_table("pse", "person", "stimulus", dropna=False)[names].to_numpy()
