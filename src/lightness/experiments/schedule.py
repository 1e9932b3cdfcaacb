"""The trials of a session, in order. ``web/schedule.js`` is its twin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from lightness.experiments.display import Display, assumed_display
from lightness.study import Study, StudyLike, load_study
from lightness.tasks.design import AnyDesign, Trial

SEEDS = 2**32


@lru_cache(maxsize=2)
def design_for(study: Study, display: Display | None = None) -> AnyDesign:
    """What all sessions of a study on this display have in common."""
    return study.task_definition.design(study, display or assumed_display(study))


@dataclass(frozen=True)
class Plan:
    """The trials of one session, practice first. Each is of its task's own ``Trial`` class."""

    design: AnyDesign
    seed: int
    trials: tuple[Any, ...]

    def __repr__(self) -> str:
        return f"Plan({self.design.study.name!r}, seed {self.seed}, {len(self.trials)} trials)"

    @cached_property
    def n_practice(self) -> int:
        return sum(trial.practice for trial in self.trials)


def schedule(study: StudyLike, seed: int) -> Plan:
    """The same study and seed always give the same trials, in Python and in the browser."""
    return schedule_of(design_for(load_study(study)), seed)


def schedule_of(design: AnyDesign, seed: int) -> Plan:
    below = random_integers(seed)
    drawn = _shuffled(design.blocks[0], below)[: design.study.settings.session.practice_trials]
    practice = [replace(trial, practice=True) for trial in drawn]
    trials: list[Trial] = []
    for block in design.blocks:
        gap = min(design.repeat_gap, len(block) // 2 - 1)  # one or two figures leave less room
        just_before = trials[len(trials) - gap :]
        order = _shuffled(block, below)
        while not _repeats_are_apart(just_before + order, gap):
            order = _shuffled(block, below)
        trials += order
    return Plan(design, seed, tuple(design.randomize(t, below) for t in practice + trials))


def random_integers(seed: int) -> Callable[[int], int]:
    """Draws from 0 to n - 1: a Weyl sequence through MurmurHash3's 32-bit finaliser.

    JavaScript has no seeded generator, and this one is a few lines in either language.
    """

    def mix(value: int) -> int:
        value = (value ^ value >> 16) * 0x85EBCA6B % SEEDS
        value = (value ^ value >> 13) * 0xC2B2AE35 % SEEDS
        return value ^ value >> 16

    state = mix(seed % SEEDS)

    def below(n: int) -> int:
        nonlocal state
        state = (state + 0x9E3779B9) % SEEDS
        return mix(state) * n // SEEDS

    return below


def _shuffled(block: Sequence[Trial], below: Callable[[int], int]) -> list[Trial]:
    order = list(block)
    for i in range(len(order) - 1, 0, -1):
        j = below(i + 1)
        order[i], order[j] = order[j], order[i]
    return order


def _repeats_are_apart(order: list[Trial], gap: int) -> bool:
    return all(
        order[i].condition != order[i - distance].condition
        for distance in range(1, gap + 1)
        for i in range(distance, len(order))
    )
