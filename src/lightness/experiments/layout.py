"""What a study looks like on a display: grey codes, and places as fractions of the screen's height.

Everything that can be settled before the screen's pixels are known is settled here, once, for both
runners.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.data.schema import FORMAT_VERSION, Row
from lightness.experiments.display import Display
from lightness.experiments.schedule import Trial, design_for
from lightness.stimuli import Stimulus
from lightness.stimuli.stimulus import TARGETS
from lightness.study import Study

CHECKER = ""  # the name of the patch's background, which no stimulus can have
THINNEST_TARGET_PX = 6  # the two figures that Kobayashi & Shapiro dropped fall under this at 768
_RED_DOT, _GREEN_DOT = 0.005, 0.003  # radii
_PAIR_GAP = 0.1


class Dot(NamedTuple):
    x: float  # of the upright picture's width
    y: float
    radius: float


class Panel(NamedTuple):
    """A picture. ``x`` is its centre's offset to the right of the screen's."""

    image: str
    x: float
    width: float
    height: float
    flip_x: bool = False
    flip_y: bool = False
    dots: tuple[Dot, ...] = ()


@dataclass(frozen=True, eq=False)
class Layout:
    study: Study
    display: Display

    @cached_property
    def images(self) -> dict[str, Array]:
        images = {s.name: self.display.codes(s.luminance) for s in self.study.stimuli}
        return images | {CHECKER: self.display.codes(np.indices((10, 10)).sum(axis=0) % 2)}

    @cached_property
    def level_codes(self) -> list[int]:
        return self.display.codes(design_for(self.study).levels).tolist()

    @cached_property
    def background(self) -> int:
        return int(self.display.codes(self.study.settings.session.background))

    @cached_property
    def nominal_deg(self) -> float:
        """The size that ``image_height`` stands for. Smaller stimuli are shown in proportion."""
        square = self.study.task == "adjustment"  # the paper's pictures fit in a square
        return max(
            s.width_deg / (min(s.aspect, 1) if square else s.aspect) for s in self.study.stimuli
        )

    @cached_property
    def image_height(self) -> float:
        settings = self.study.settings
        if settings.task == "adjustment":
            return settings.adjustment.image_height
        return self.display.share_of_height(self.nominal_deg) or settings.forced_choice.image_height

    def size(self, stimulus: Stimulus) -> tuple[float, float]:
        width = self.image_height * stimulus.width_deg / self.nominal_deg
        return width, width / stimulus.aspect

    def thickness(self, stimulus: Stimulus) -> float:
        """Of its thinner target."""
        return self.size(stimulus)[1] * min(m.thickness for m in stimulus.markers.values())

    def panels(self, trial: Trial) -> list[Panel]:
        if trial.kind == "adjustment":
            settings, turned = self.study.settings.adjustment, trial.rotation == 180
            picture = self._panel(trial.stimulus, (trial.target,), _RED_DOT)
            side = settings.checker_size
            checker = Panel(CHECKER, -settings.patch_offset, side, side)
            return [picture._replace(flip_x=turned, flip_y=turned), checker]
        if trial.kind == "single":
            return [
                self._panel(trial.stimulus, TARGETS, _GREEN_DOT)._replace(flip_x=trial.mirrored)
            ]
        names = (trial.stimulus, trial.comparison)[:: -1 if trial.mirrored else 1]
        pair = [self._panel(name, TARGETS, _GREEN_DOT) for name in names]
        return [
            p._replace(x=side * (p.width + _PAIR_GAP) / 2)
            for side, p in zip((-1, 1), pair, strict=True)
        ]

    def _panel(self, name: str, targets: tuple[str, ...], radius: float) -> Panel:
        stimulus = self.study.stimulus(name)
        radius = min(radius, self.thickness(stimulus) / 4)
        dots = (
            Dot(m.x, m.y, radius) for target, m in stimulus.markers.items() if target in targets
        )
        return Panel(name, 0.0, *self.size(stimulus), dots=tuple(dots))

    @cached_property
    def width_needed(self) -> float:
        trials = (trial for block in design_for(self.study).blocks for trial in block)
        return round(max(2 * abs(p.x) + p.width for t in trials for p in self.panels(t)), 9)

    @cached_property
    def pixels_needed(self) -> int:
        """The least height of screen on which the thinnest target can still be seen."""
        return int(np.ceil(THINNEST_TARGET_PX / min(map(self.thickness, self.study.stimuli))))

    def check_screen(self, width_px: int, height_px: int) -> None:
        screen = f"This screen ({width_px} x {height_px} pixels)"
        if width_px < self.width_needed * height_px:
            raise InputError(
                f"{screen} is too narrow: the study needs one {self.width_needed:.2f} times as "
                "wide as high."
            )
        if height_px < self.pixels_needed:
            thinnest = min(self.study.stimuli, key=self.thickness).name
            raise InputError(
                f"{screen} is too coarse: the targets of {thinnest} are too small to show on fewer "
                f"than {self.pixels_needed} rows. Enlarge them, or use a finer screen."
            )

    def check_display(self) -> None:
        """Refuse a study that the display cannot show, at any resolution."""
        if self.image_height > 1:
            raise InputError(
                f"Figures of {self.nominal_deg:g} degrees are higher than this display. Move it "
                "closer."
            )
        # True black is shown as the display's black. Every other level must be within its reach.
        lowest = {
            s.name: s.luminance.min() or s.luminance[s.darker].min() for s in self.study.stimuli
        }
        if self.study.task == "adjustment":
            self._check_patch()
            lowest["the patch's range"] = design_for(self.study).levels[0]
        for name, luminance in lowest.items():
            if 0 < luminance < self.display.black:
                raise InputError(
                    f"Out of range: {name} needs {luminance:.1%} of white, but the display's black "
                    f"is {self.display.black:.1%}. Darken the room or use another display."
                )

    def _check_patch(self) -> None:
        settings, levels = self.study.settings.adjustment, design_for(self.study).levels
        for stimulus in self.study.stimuli:
            if (
                self.size(stimulus)[0] / 2
                > settings.patch_offset - settings.checker_size / 2 + 1e-9
            ):
                raise InputError(
                    f"{stimulus.name} would lie under the patch. Raise adjustment.patch_offset."
                )
            target = stimulus.luminance[stimulus.lighter | stimulus.darker]
            if not levels[0] <= target.min() <= target.max() <= levels[-1]:
                raise InputError(
                    f"Out of range: the targets of {stimulus.name} have luminance "
                    f"{target.mean():.3f}, but the patch goes from {levels[0]:.3f} to "
                    f"{levels[-1]:.3f}. Widen adjustment.range."
                )

    def facts(self) -> Row:
        """The columns that follow from the study and the display."""
        display = self.display
        known = display.height_cm and display.distance_cm
        return {
            "study": self.study.name,
            "study_hash": self.study.content_hash,
            "format_version": str(FORMAT_VERSION),
            "display": display.id,
            "display_source": display.source,
            "gamma": str(display.gamma),
            "screen_height_cm": str(display.height_cm or ""),
            "distance_cm": str(display.distance_cm or ""),
            "image_height_deg": f"{display.size_deg(self.image_height):.2f}" if known else "",
        }

    def with_code(self, row: Row) -> Row:
        """An adjustment row with the grey code that showed its setting."""
        if "match_luminance" not in row:
            return row
        level = design_for(self.study).levels.index(float(row["match_luminance"]))
        return row | {"match_code": str(self.level_codes[level])}
