"""The trials of the nulling task.

The target that should look lighter is lowered by half of the offset, and the other raised by half.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.stimuli import Stimulus
from lightness.stimuli.sources import EQUAL_WITHIN
from lightness.stimuli.stimulus import TARGETS
from lightness.tasks import sides
from lightness.tasks.columns import Row
from lightness.tasks.design import Design, Event, Memory
from lightness.tasks.figure import Figure
from lightness.tasks.nulling.settings import NullingSettings
from lightness.tasks.nulling.staircase import ENDS, Staircase
from lightness.tasks.view import Panel, View

# A picture can only go with a frame. Without this allowance, a clock that is a millisecond early
# would keep it up for one frame more. It is under half a frame at 120 Hz.
_EARLY_MS = 4
_MOST_TRIALS = 50_000
_MOST_NEW_EDGE = 0.75  # of a target's outline; a piece of a stripe has up to a half


@dataclass(frozen=True, kw_only=True)
class NullingTrial(sides.SidedTrial):
    kind: str = "nulling"
    level: int = 0  # with constant stimuli: an index into the offsets
    staircase: str = ""  # otherwise: the end at which its staircase starts

    @property
    def columns(self) -> Row:
        return super().columns | {"staircase": self.staircase}


class Look(NamedTuple):
    """A trial that is under way. After a pause, a brief picture is shown once more."""

    level: int
    up_since_ms: int | None = 0  # None once the picture has gone
    earlier_ms: int = 0  # for how long it was up before that

    def shown_ms(self, time_ms: int) -> int:
        return self.earlier_ms + (0 if self.up_since_ms is None else time_ms - self.up_since_ms)


class Targets(NamedTuple):
    """A figure's two targets on a display."""

    own_difference: float  # of luminance, before any offset; only a filler has one
    codes: list[list[int]]  # for each offset: of the lighter target, and of the darker


class NullingDesign(Design[NullingTrial, Look]):
    settings: NullingSettings

    @cached_property
    def blocks(self) -> tuple[tuple[NullingTrial, ...], ...]:
        if self.settings.method == "constant":
            series = [(level, "") for level in range(len(self.settings.offsets))]
        else:
            series = [(0, end) for end in ENDS]
        count = len(self.study.names()) * len(series) * self.settings.repetitions
        limits.require_at_most(count, _MOST_TRIALS, "The number of trials in a session")
        trials = []
        for figure, repetition in product(self.figures.values(), range(self.settings.repetitions)):
            for number, (level, end) in enumerate(series):
                mirrored = (repetition + number) % 2 == 1  # so that a bias to one side cancels
                trial = NullingTrial(
                    stimulus=figure.name,
                    level=level,
                    staircase=end,
                    mirrored=mirrored,
                    turned=sides.is_turned(figure),
                    expected_side=sides.lighter_side(figure, mirrored),
                )
                trials.append(trial)
        return (tuple(trials),)

    @cached_property
    def targets(self) -> dict[str, Targets]:
        return {name: self._targets(figure) for name, figure in self.figures.items()}

    def _targets(self, figure: Figure) -> Targets:
        """Refuses offsets that the display cannot show, or cannot tell apart."""
        if max(high - low for low, high in figure.targets.values()) > EQUAL_WITHIN:
            raise InputError(f"{figure.name}: for nulling, each target must be one even grey.")
        lighter, darker = (figure.targets[target][0] for target in TARGETS)
        if lighter - darker <= EQUAL_WITHIN:
            darker = lighter
        offsets, black = self.settings.offsets, self.display.black
        wanted = np.array([(lighter - offset / 2, darker + offset / 2) for offset in offsets])
        if wanted.min() < black - 1e-9 or wanted.max() > 1 + 1e-9:
            lowest = 2 * max(lighter - 1, black - darker)
            highest = 2 * min(lighter - black, 1 - darker)
            raise InputError(
                f"Out of range: between this display's black and white, the targets of "
                f"{figure.name} can take offsets from {lowest:.3f} to {highest:.3f}, but "
                f"nulling.offsets run from {offsets[0]:g} to {offsets[-1]:g}."
            )
        codes = self.display.codes(wanted).tolist()
        for level in range(1, len(offsets)):
            if codes[level] == codes[level - 1]:
                raise InputError(
                    f"Too fine: on this display, the nulling.offsets {offsets[level - 1]:g} and "
                    f"{offsets[level]:g} give the targets of {figure.name} the same grey codes. "
                    "Space them more widely."
                )
        return Targets(lighter - darker, codes)

    @cached_property
    def _luminances(self) -> list[float]:
        return self.display.luminances()

    def shown_offset(self, stimulus: str, level: int) -> float:
        """The offset after each target is rounded to a grey code."""
        targets, luminances = self.targets[stimulus], self._luminances
        lighter, darker = targets.codes[level]
        return targets.own_difference - (luminances[lighter] - luminances[darker])

    def _staircase(self, trial: NullingTrial, memory: Memory) -> Staircase:
        key = trial.stimulus, trial.staircase
        return memory.get(key) or Staircase.starting_at(trial.staircase, len(self.settings.offsets))

    def start(self, trial: NullingTrial, memory: Memory) -> Look:
        return Look(self._staircase(trial, memory).level if trial.staircase else trial.level)

    @property
    def counts_frames(self) -> bool:
        return self.settings.duration_s > 0

    @property
    def _goes_after_ms(self) -> float | None:
        return 1000 * self.settings.duration_s - _EARLY_MS if self.counts_frames else None

    def react(self, progress: Look, event: Event) -> Look:
        limit_ms, since_ms = self._goes_after_ms, progress.up_since_ms
        if event.kind != "tick" or limit_ms is None or since_ms is None:
            return progress
        if event.time_ms - since_ms < limit_ms:
            return progress
        return Look(progress.level, None, progress.shown_ms(event.time_ms))

    def after_pause(self, progress: Look, time_ms: int) -> Look:
        return Look(progress.level, time_ms, progress.shown_ms(time_ms))

    def answer(self, trial: NullingTrial, progress: Look, event: Event) -> Row | None:
        if event.kind not in sides.SIDES:
            return None
        shown_s = progress.shown_ms(event.time_ms) / 1000
        choice = self.choice_columns(trial, progress.level, event.kind)
        return choice | {"shown_s": f"{shown_s:.3f}", "input_device": "keys"}

    def choice_columns(self, trial: NullingTrial, level: int, side: str) -> Row:
        return {
            "response": side,
            "offset_requested": str(self.settings.offsets[level]),
            "offset_luminance": f"{self.shown_offset(trial.stimulus, level):.6f}",
            "chose": "lighter" if side == trial.expected_side else "darker",
        }

    def remember(self, memory: Memory, trial: NullingTrial, row: Row) -> Memory:
        if trial.practice or not trial.staircase:
            return memory
        staircase = self._staircase(trial, memory)
        moved = staircase.after(row["chose"] == "lighter", len(self.settings.offsets))
        return {**memory, (trial.stimulus, trial.staircase): moved}

    def view(self, trial: NullingTrial, progress: Look) -> View:
        if progress.up_since_ms is None:
            return View()
        masks = [_mask_name(trial.stimulus, target) for target in TARGETS]
        paint = tuple(zip(masks, self.targets[trial.stimulus].codes[progress.level], strict=True))
        panels = (self.panels(trial)[0]._replace(paint=paint),)
        return View(shown=panels, marked=panels)

    def view_before(self, trial: NullingTrial) -> View:
        """A brief picture leaves no time to search, so its dots come first."""
        return View(marked=self.panels(trial)) if self.counts_frames else View()

    def for_browser(self) -> dict[str, Any]:
        return {
            "offsets": [str(offset) for offset in self.settings.offsets],
            "staircases": {
                end: Staircase.starting_at(end, len(self.settings.offsets))._asdict()
                for end in ENDS
            },
            "goesAfterMs": self._goes_after_ms,
            "targets": {
                name: {
                    "ownDifference": targets.own_difference,
                    "codes": targets.codes,
                    "masks": [_mask_name(name, target) for target in TARGETS],
                }
                for name, targets in self.targets.items()
            },
        }

    def pictures(self) -> Iterator[tuple[str, Array]]:
        for name in self.study.names():
            stimulus = self.study.stimulus(name)
            yield name, stimulus.luminance
            for target in TARGETS:
                yield _mask_name(name, target), getattr(stimulus, target)

    def panels(self, trial: NullingTrial) -> tuple[Panel, ...]:
        return (sides.side_by_side_panel(self, trial),)

    def extent_deg(self, figure: Figure) -> float:
        return sides.shown_height_deg(figure)

    def check(self) -> None:
        super().check()
        for figure in self.figures.values():
            self._targets(figure)
            _require_own_edges(self.study.stimulus(figure.name))


def _require_own_edges(stimulus: Stimulus) -> None:
    """An offset would turn a mask inside a larger grey area into a spot that gives it away."""
    from scipy.ndimage import binary_dilation

    for mask in (stimulus.lighter, stimulus.darker):
        around = stimulus.luminance[binary_dilation(mask) & ~mask]
        if np.mean(abs(around - stimulus.luminance[mask][0]) <= EQUAL_WITHIN) > _MOST_NEW_EDGE:
            raise InputError(
                f"{stimulus.name}: its mask marks a spot inside a larger area of the same grey, "
                "which an offset would make visible. For nulling, the mask must cover each target "
                "up to its edges."
            )


def _mask_name(stimulus: str, target: str) -> str:
    return f"{stimulus}\n{target}"  # no stimulus has a line break in its name
