"""What a study looks like on a display: grey codes, and the screen that it needs.

Everything that can be settled before the screen's pixels are known is settled here and in the
task's design, once, for both runners.
"""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.data.schema import FORMAT_VERSION, Row
from lightness.experiments.display import Display
from lightness.experiments.schedule import design_for
from lightness.study import Study
from lightness.tasks.design import AnyDesign

THINNEST_TARGET_PX = 6  # the two figures that Kobayashi & Shapiro dropped fall under this at 768


class PackedImages(Mapping[str, Array]):
    """Images of grey codes, each kept compressed until it is asked for."""

    def __init__(self, images: Iterable[tuple[str, Array]]) -> None:
        self._packed = {
            name: (zlib.compress(image.tobytes(), 1), image.shape) for name, image in images
        }

    def __getitem__(self, name: str) -> Array:
        data, shape = self._packed[name]
        return np.frombuffer(zlib.decompress(data), np.uint8).reshape(shape)

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


@dataclass(frozen=True, eq=False)
class Layout:
    """Sizes are fractions of the screen's height."""

    study: Study
    display: Display

    @cached_property
    def design(self) -> AnyDesign:
        return design_for(self.study, self.display)

    def pictures(self) -> Iterator[tuple[str, Array]]:
        """The grey codes of each image that the task shows. None of them is kept."""
        for name, luminance in self.design.pictures():
            yield name, self.display.codes(luminance)

    @cached_property
    def images(self) -> Mapping[str, Array]:
        return PackedImages(self.pictures())

    @cached_property
    def background(self) -> int:
        return int(self.display.codes(self.study.settings.session.background))

    @cached_property
    def width_needed(self) -> float:
        trials = {trial for block in self.design.blocks for trial in block}
        panels = (panel for trial in trials for panel in self.design.panels(trial))
        return round(max(2 * abs(panel.x) + panel.width for panel in panels), 9)

    @cached_property
    def pixels_needed(self) -> int:
        """The least height of screen on which the thinnest target can still be seen."""
        return math.ceil(THINNEST_TARGET_PX / min(map(self.design.thickness, self.study.names())))

    def check_screen(self, width_px: int, height_px: int) -> None:
        screen = f"This screen ({width_px} x {height_px} pixels)"
        if width_px < self.width_needed * height_px:
            raise InputError(
                f"{screen} is too narrow: the study needs one {self.width_needed:.2f} times as "
                "wide as high."
            )
        if height_px < self.pixels_needed:
            thinnest = min(self.study.names(), key=self.design.thickness)
            raise InputError(
                f"{screen} is too coarse: the targets of {thinnest} are too small to show on fewer "
                f"than {self.pixels_needed} rows. Enlarge them, or use a finer screen."
            )

    def check_display(self) -> None:
        """Refuse a study that the display cannot show, at any resolution."""
        self.design.check()

    def facts(self) -> Row:
        """The columns that follow from the study and the display."""
        display, readings = self.display, self.display.luminance_cd_m2
        return {
            "study": self.study.name,
            "study_hash": self.study.content_hash,
            "format_version": str(FORMAT_VERSION),
            "display": display.id,
            "display_source": display.source,
            "gamma": str(display.gamma),
            "black_cd_m2": f"{readings[0]:g}" if readings else "",
            "white_cd_m2": f"{readings[-1]:g}" if readings else "",
            "screen_height_cm": str(display.height_cm or ""),
            "distance_cm": str(display.distance_cm or ""),
        }

    def size_columns(self, stimulus: str) -> Row:
        """How large the stimulus is seen, if the display's size and distance are known."""
        height_deg = self.display.size_deg(self.design.size(stimulus)[1])
        return {} if height_deg is None else {"image_height_deg": f"{height_deg:.2f}"}
