"""Simulated observers, as the simulator and the sample-size planner know them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from lightness._util.arrays import Array
from lightness.tasks.columns import Row
from lightness.tasks.design import AnyDesign
from lightness.tasks.population import Population, Truth

# One person on one visit: from a trial, and its progress at the start, to the answer's columns.
Observer: TypeAlias = Callable[[Any, Any], Row]


class Observers(ABC):
    """A task whose result is a magnitude takes its people from a ``population``."""

    origin: str  # a sentence on where their numbers come from

    def __init__(self, design: AnyDesign, population: Population | None = None) -> None:
        self.design, self.population = design, population

    @abstractmethod
    def recruit(self, people: int, rng: np.random.Generator) -> Truth: ...

    @abstractmethod
    def visit(self, truth: Truth, rng: np.random.Generator) -> Iterator[Observer]:
        """Each person in turn, ready for one session."""

    @abstractmethod
    def measure_visit(self, truth: Truth, rng: np.random.Generator) -> Array:
        """People x conditions: what the analysis would find in one visit's trials."""

    def measure(self, people: int, rng: np.random.Generator) -> Array:
        """People x visits x conditions, for newly recruited people. No file is written."""
        truth = self.recruit(people, rng)
        visits = range(self.design.study.settings.session.count)
        return np.stack([self.measure_visit(truth, rng) for _ in visits], axis=1)
