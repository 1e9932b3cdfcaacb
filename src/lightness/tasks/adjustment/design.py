"""The trials of the adjustment task, what they show, and how the patch follows the wheel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.stimuli.stimulus import PAPER_GAMMA, TARGETS, Target
from lightness.tasks.adjustment.settings import AdjustmentSettings
from lightness.tasks.columns import Row
from lightness.tasks.design import Design, Event, Memory, Trial
from lightness.tasks.figure import Figure
from lightness.tasks.view import RED, Panel, Patch, View

DOT_MS = 1000  # long enough to find; then it goes, as it would hide part of a small target
CHECKER = ""  # the name of the patch's background, which no stimulus can have
_DOT_RADIUS = 0.005


@dataclass(frozen=True, kw_only=True)
class AdjustmentTrial(Trial):
    kind: str = "adjustment"
    rotation: int
    target: Target
    start: int = 0  # an index into the design's levels

    @property
    def columns(self) -> Row:
        return {"stimulus": self.stimulus, "rotation": str(self.rotation), "target": self.target}


class Match(NamedTuple):
    """A trial that is under way."""

    level: int
    dot_since_ms: int | None = 0  # None once the dot has gone
    device: str = "none"


class AdjustmentDesign(Design[AdjustmentTrial, Match]):
    settings: AdjustmentSettings

    @cached_property
    def levels(self) -> tuple[float, ...]:
        """The luminances that the patch can take: whole steps, and the two ends of the range."""
        step = self.settings.step
        low, high = np.power(self.settings.range, PAPER_GAMMA)
        steps = np.arange(np.ceil(low / step), high / step) * step
        return tuple(np.unique(np.round([low, *steps, high], 6)).tolist())

    @cached_property
    def level_codes(self) -> list[int]:
        return self.display.codes(self.levels).tolist()

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Equally likely start levels. They are uniform in encoded grey, as in the paper."""
        wanted = np.linspace(*self.settings.start, 256) ** PAPER_GAMMA
        return tuple(abs(wanted[:, None] - self.levels).argmin(axis=1).tolist())

    @cached_property
    def blocks(self) -> tuple[tuple[AdjustmentTrial, ...], ...]:
        trials = tuple(
            AdjustmentTrial(stimulus=name, rotation=rotation, target=target)
            for name, rotation, target in product(
                self.study.names(), self.settings.rotations, TARGETS
            )
        )
        return (trials * self.settings.repetitions,)

    def randomize(self, trial: AdjustmentTrial, below: Callable[[int], int]) -> AdjustmentTrial:
        return replace(trial, start=self.starts[below(len(self.starts))])

    def start(self, trial: AdjustmentTrial, memory: Memory) -> Match:
        return Match(trial.start)

    def react(self, progress: Match, event: Event) -> Match:
        if event.kind == "click":
            return progress._replace(dot_since_ms=event.time_ms)
        if event.kind == "tick" and progress.dot_since_ms is not None:
            is_due = event.time_ms - progress.dot_since_ms >= DOT_MS
            return progress._replace(dot_since_ms=None) if is_due else progress
        if event.kind in ("wheel", "keys"):
            return progress._replace(
                level=min(max(progress.level + event.amount, 0), len(self.levels) - 1),
                device=event.kind if progress.device in ("none", event.kind) else "both",
            )
        return progress

    def after_pause(self, progress: Match, time_ms: int) -> Match:
        return progress._replace(dot_since_ms=time_ms)

    def answer(self, trial: AdjustmentTrial, progress: Match, event: Event) -> Row | None:
        if event.kind != "space":
            return None
        return self.match_columns(trial, progress.level) | {"input_device": progress.device}

    def match_columns(self, trial: AdjustmentTrial, level: int) -> Row:
        return {
            "start_luminance": str(self.levels[trial.start]),
            "match_luminance": str(self.levels[level]),
            "match_code": str(self.level_codes[level]),
        }

    def view(self, trial: AdjustmentTrial, progress: Match) -> View:
        panels, settings = self.panels(trial), self.settings
        patch = Patch(-settings.patch_offset, settings.patch_size, self.level_codes[progress.level])
        return View(panels, () if progress.dot_since_ms is None else panels, (patch,))

    def for_browser(self) -> dict[str, Any]:
        return {
            "dotMs": DOT_MS,
            "levels": [str(level) for level in self.levels],
            "levelCodes": self.level_codes,
            "starts": self.starts,
            "patch": {"x": -self.settings.patch_offset, "size": self.settings.patch_size},
        }

    def pictures(self) -> Iterator[tuple[str, Array]]:
        yield from super().pictures()
        yield CHECKER, np.indices((10, 10)).sum(axis=0) % 2

    def panels(self, trial: AdjustmentTrial) -> tuple[Panel, ...]:
        picture = self.upright_panel(trial.stimulus, (trial.target,), _DOT_RADIUS, RED)
        upside_down, side = trial.rotation == 180, self.settings.checker_size
        return (
            picture._replace(flip_x=upside_down, flip_y=upside_down),
            Panel(CHECKER, -self.settings.patch_offset, side, side),
        )

    def extent_deg(self, figure: Figure) -> float:
        """The paper's pictures fit in a square."""
        return max(figure.width_deg, figure.height_deg)

    @cached_property
    def image_height(self) -> float:
        """The paper's layout is in fractions of the screen, whatever its size. A sweep's levels
        are often sizes in degrees, so it is shown at its true size where that is known."""
        is_sweep = any(entry.condition for entry in self.study.entries.values())
        return super().image_height if is_sweep else self.settings.image_height

    def check(self) -> None:
        super().check()
        lowest, highest = self.levels[0], self.levels[-1]
        free_width = 2 * self.settings.patch_offset - self.settings.checker_size
        for name, figure in self.figures.items():
            if self.size(name)[0] > free_width + 1e-9:
                raise InputError(
                    f"{name}, at {figure.width_deg:g} degrees wide, would lie under the patch. "
                    "Raise adjustment.patch_offset, or draw it narrower."
                )
            for luminance in (*figure.targets["lighter"], *figure.targets["darker"]):
                if not lowest <= luminance <= highest:
                    raise InputError(
                        f"Out of range: the targets of {name} have luminance {luminance:.3f}, but "
                        f"the patch goes from {lowest:.3f} to {highest:.3f}. Widen "
                        "adjustment.range."
                    )
        self.require_above_black("the patch's range", lowest)
