"""How a stimulus is handed to a model, and with which settings the built-in models run."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array, Mask, enlarge
from lightness._util.errors import InputError
from lightness.models import Model, get_model
from lightness.stimuli import Stimulus
from lightness.stimuli.stimulus import PAPER_GAMMA
from lightness.study import Study

# Murray gave his comparison models each cell as 32 x 32 pixels, on a canvas of 1024 x 1024.
_CELL_PX, _CANVAS_PX = 32, 1024


class View(NamedTuple):
    """The model gets the first two. ``figure`` is where the stimulus lies within them."""

    luminance: Array
    pixels_per_degree: float
    lighter: Mask
    darker: Mask
    figure: tuple[slice, slice] = np.s_[:, :]


def on_canvas(grid: View) -> View:
    """A grid of cells, enlarged and centred on its mean luminance. Any other view is kept."""
    if max(grid.luminance.shape) * _CELL_PX > _CANVAS_PX:
        return grid
    top, left = ((_CANVAS_PX - side * _CELL_PX) // 2 for side in grid.luminance.shape)

    def placed(image: Array, outside: float) -> Array:
        return np.pad(enlarge(image, _CELL_PX), [(top, top), (left, left)], constant_values=outside)

    return View(
        placed(grid.luminance, grid.luminance.mean()),
        grid.pixels_per_degree * _CELL_PX,
        placed(grid.lighter, False),
        placed(grid.darker, False),
        np.s_[top : _CANVAS_PX - top, left : _CANVAS_PX - left],
    )


@dataclass(frozen=True)
class DefaultReading:
    """Linear luminance in cd/m2, and each model's own defaults."""

    study: Study
    seed: int = 0

    @property
    def description(self) -> str:
        scale = self.study.settings.scoring
        return (
            f"Models saw linear luminance, with black at {scale.black_cd_m2:g} and white at "
            f"{scale.white_cd_m2:g} cd/m², and ran with their default settings."
        )

    def bare(self, stimulus: Stimulus) -> View:
        luminance = self.study.settings.scoring.in_cd_m2(stimulus.luminance)
        return View(luminance, stimulus.pixels_per_degree, stimulus.lighter, stimulus.darker)

    def view(self, stimulus: Stimulus) -> View:
        return on_canvas(self.bare(stimulus))

    def model(self, name: str) -> Model:
        return get_model(name, seed=self.seed) if name == "mir-bp" else get_model(name)


class KobayashiShapiroReading(DefaultReading):
    """The one reading, of eight tried, that gives their counts. We infer that they ran it."""

    @property
    def description(self) -> str:
        return (
            "As published: models saw gamma-encoded grey codes from 0 to 255, and the ODOG family "
            "ran with the preset multyscale and a surround of 0.5, which is nearly black."
        )

    def bare(self, stimulus: Stimulus) -> View:
        codes = np.rint(255 * stimulus.luminance ** (1 / PAPER_GAMMA))
        # multyscale puts the image's limits on the centres of its outer pixels.
        pixels_per_degree = (codes.shape[1] - 1) / stimulus.width_deg
        return View(codes, pixels_per_degree, stimulus.lighter, stimulus.darker)

    def model(self, name: str) -> Model:
        if name in ("odog", "lodog", "flodog"):
            return get_model(name, preset="multyscale", surround=0.5)
        return super().model(name)


class MurrayReading(DefaultReading):
    @property
    def description(self) -> str:
        return (
            "As published: models saw luminance in cd/m², and odog is Murray's variant, with the "
            "figure spanning 16 degrees."
        )

    def model(self, name: str) -> Model:
        return _murray_odog if name == "odog" else super().model(name)


def _murray_odog(luminance: Array, pixels_per_degree: float) -> Array:
    """His numbers need figures of 16 degrees, although his text says 8."""
    return get_model("odog-murray")(luminance, pixels_per_degree / 2)


def reading_for(study: Study, as_published: bool = False, seed: int = 0) -> DefaultReading:
    paper = study.settings.published
    if not as_published:
        return DefaultReading(study, seed)
    if paper is None:
        raise InputError(
            f"--as-published needs a study with a `published` key; {study.name} has none."
        )
    return (MurrayReading if paper.startswith("murray") else KobayashiShapiroReading)(study, seed)
