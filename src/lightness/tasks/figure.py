"""What a task must know of a stimulus to lay it out, without the memory that its pixels take."""

from typing import NamedTuple

from lightness.stimuli import Stimulus
from lightness.stimuli.stimulus import Marker, Target


class Figure(NamedTuple):
    name: str
    width_deg: float
    aspect: float  # width over height
    markers: dict[Target, Marker]
    targets: dict[Target, tuple[float, float]]  # the lowest and highest luminance of each
    darkest: float

    @property
    def height_deg(self) -> float:
        return self.width_deg / self.aspect


def figure_of(stimulus: Stimulus) -> Figure:
    luminance = stimulus.luminance
    lighter, darker = luminance[stimulus.lighter], luminance[stimulus.darker]
    return Figure(
        stimulus.name,
        stimulus.width_deg,
        stimulus.aspect,
        stimulus.markers,
        {
            "lighter": (float(lighter.min()), float(lighter.max())),
            "darker": (float(darker.min()), float(darker.max())),
        },
        float(luminance.min()),
    )
