"""The trials of a session, in order. ``web/schedule.js`` is the twin of the shuffling."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Literal

import numpy as np

from lightness._util.errors import InputError
from lightness.data.schema import Row
from lightness.stimuli.stimulus import PAPER_GAMMA, TARGETS, Target
from lightness.study import Study, StudyLike, load_study

TWIN_GAP = 2  # Murray kept two trials between a figure and its mirror image
SEEDS = 2**32

Kind = Literal["adjustment", "single", "pair"]


@dataclass(frozen=True)
class Trial:
    kind: Kind
    stimulus: str
    rotation: int = 0
    target: Target = "lighter"
    comparison: str = ""
    mirrored: bool = False
    expected_side: str = ""
    practice: bool = False
    start: int = 0  # an index into the plan's levels

    @property
    def columns(self) -> Row:
        if self.kind == "adjustment":
            return {
                "stimulus": self.stimulus,
                "rotation": str(self.rotation),
                "target": self.target,
            }
        return {
            "stimulus": self.stimulus,
            "comparison": self.comparison,
            "mirrored": str(int(self.mirrored)),
            "expected_side": self.expected_side,
        }


@dataclass(frozen=True, eq=False)
class Design:
    """What all sessions of a study have in common."""

    study: Study

    @cached_property
    def levels(self) -> tuple[float, ...]:
        """The luminances that the patch can take: whole steps, and the two ends of the range."""
        settings = self.study.settings.adjustment
        low, high = np.power(settings.range, PAPER_GAMMA)
        steps = np.arange(np.ceil(low / settings.step), high / settings.step) * settings.step
        return tuple(np.unique(np.round([low, *steps, high], 6)).tolist())

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Equally likely start levels. They are uniform in encoded grey, as in the paper."""
        wanted = np.linspace(*self.study.settings.adjustment.start, 256) ** PAPER_GAMMA
        return tuple(abs(wanted[:, None] - self.levels).argmin(axis=1).tolist())

    @cached_property
    def blocks(self) -> tuple[tuple[Trial, ...], ...]:
        study = self.study
        if study.task == "adjustment":
            settings = study.settings.adjustment
            cells = product(study.names(), settings.rotations, TARGETS)
            return (tuple(Trial("adjustment", *cell) for cell in cells) * settings.repetitions,)
        sides = ("left", "right")
        singles = tuple(
            Trial(
                "single",
                name,
                mirrored=mirrored,
                expected_side=sides[mirrored ^ self._on_right(name)],
            )
            for name, mirrored in product(study.names(), (False, True))
        )
        pairs = tuple(
            Trial("pair", first, comparison=second, mirrored=swapped, expected_side=sides[swapped])
            for (first, second), swapped in product(
                study.settings.forced_choice.pairs, (False, True)
            )
        )
        return (singles, pairs) if pairs else (singles,)

    def _on_right(self, name: str) -> bool:
        markers = self.study.stimulus(name).markers
        offset = markers["lighter"].x - markers["darker"].x
        if abs(offset) < 0.05:
            raise InputError(
                f"Stimulus {name!r}: its targets lie one above the other, so 'left or right' has "
                "no answer. Turn the picture by 90 degrees."
            )
        return offset > 0


design_for = lru_cache(maxsize=2)(Design)


@dataclass(frozen=True)
class Plan:
    design: Design
    seed: int
    trials: tuple[Trial, ...]


def schedule(study: StudyLike, seed: int) -> Plan:
    """The same study and seed always give the same plan, in Python and in the browser."""
    design, below = design_for(load_study(study)), random_integers(seed)
    practice = _shuffled(design.blocks[0], below)[: design.study.settings.session.practice_trials]
    trials = [replace(trial, practice=True) for trial in practice]
    for block in design.blocks:
        while not _twins_apart(order := _shuffled(block, below)):
            pass
        trials += order
    starts = design.starts
    return Plan(design, seed, tuple(replace(t, start=starts[below(len(starts))]) for t in trials))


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


def _shuffled(block: tuple[Trial, ...], below: Callable[[int], int]) -> list[Trial]:
    order = list(block)
    for i in range(len(order) - 1, 0, -1):
        j = below(i + 1)
        order[i], order[j] = order[j], order[i]
    return order


def _twins_apart(order: list[Trial]) -> bool:
    if order[0].kind == "adjustment":
        return True
    gap = min(TWIN_GAP, len(order) // 2 - 1)  # one or two figures leave no room for the full gap
    keys = [(trial.stimulus, trial.comparison) for trial in order]
    return all(key not in keys[i + 1 : i + 1 + gap] for i, key in enumerate(keys))
