"""How a study's stimuli are handed to models: at what size, in what luminance, with what noise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array, Mask, enlarge
from lightness._util.errors import InputError
from lightness.datasets.description import AsPublished
from lightness.stimuli import Stimulus
from lightness.stimuli.stimulus import PAPER_GAMMA
from lightness.study import Study

# Murray gave his comparison models each cell as 32 x 32 pixels, on a canvas of 1024 x 1024.
_CELL_PX, _CANVAS_PX = 32, 1024


class Viewing(NamedTuple):
    """What the sessions recorded. Each part is None unless it was measured.

    People saw ``max(luminance * white_cd_m2, black_cd_m2)``.
    """

    widths_deg: dict[str, float] | None = None
    black_cd_m2: float | None = None
    white_cd_m2: float | None = None


class View(NamedTuple):
    """The model gets the first two. ``figure`` is where the stimulus lies within them."""

    luminance: Array
    pixels_per_degree: float
    lighter: Mask
    darker: Mask
    figure: tuple[slice, slice] = np.s_[:, :]


def is_grid(view: View) -> bool:
    """Whether its pixels are cells, as in Murray's figures."""
    return max(view.luminance.shape) * _CELL_PX <= _CANVAS_PX


def on_canvas(grid: View) -> View:
    """A grid of cells, enlarged and centred on its mean luminance. Any other view is kept."""
    if not is_grid(grid):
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
class Presentation:
    """Linear luminance in cd/m2, at the size and luminance that people saw if ``viewing`` has them.

    With ``as_published``, all is as the study's paper had it, whatever the sessions recorded.
    """

    study: Study
    seed: int = 0
    viewing: Viewing | None = None
    as_published: bool = False

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")
        if self.as_published and self.paper is None:
            raise InputError(
                f"--as-published needs a record of how a paper ran its models, and there is none "
                f"for {self.study.name}. A study names its paper with the `published` key."
            )

    @property
    def paper(self) -> AsPublished | None:
        dataset = self.study.dataset
        return dataset.as_published if dataset and self.as_published else None

    @property
    def recorded(self) -> Viewing:
        return Viewing() if self.viewing is None or self.as_published else self.viewing

    def view(self, stimulus: Stimulus) -> View:
        """The stimulus at its own resolution."""
        columns = stimulus.luminance.shape[1]
        if self.paper and self.paper.width_between_pixel_centres:
            columns -= 1
        width_deg = (self.recorded.widths_deg or {}).get(stimulus.name, stimulus.width_deg)
        luminance = self._model_input(stimulus.luminance)
        return View(luminance, columns / width_deg, stimulus.lighter, stimulus.darker)

    def on_canvas(self, stimulus: Stimulus) -> View:
        """The stimulus as a model gets it, unless the model reads grids."""
        return on_canvas(self.view(stimulus))

    def views(self, name: str) -> Iterator[View]:
        """One view; or, of a stimulus with noise, one for each field and one for its negative.

        One field moves a model's effect more than an illusion does. Its negative moves a linear
        model's by just as much the other way.
        """
        if not self.study.entries[name].noise:
            yield self.view(self.study.stimulus(name))
            return
        plain = self.study.noisy_stimulus(name, None)
        fields = self.study.settings.scoring.noise_fields
        for seed in range(self.seed * fields, (self.seed + 1) * fields):
            noisy = self.study.noisy_stimulus(name, seed)
            yield self.view(noisy)
            if np.array_equal(noisy.luminance, plain.luminance):
                return  # a condition without noise
            negative = np.clip(2 * plain.luminance - noisy.luminance, 0, 1)
            yield self.view(replace(noisy, luminance=negative))

    def _model_input(self, luminance: Array) -> Array:
        if self.paper and self.paper.grey_codes:
            return np.rint(255 * luminance ** (1 / PAPER_GAMMA))
        _, black, white = self.recorded
        if white is None:
            return self.study.settings.scoring.in_cd_m2(luminance)
        return np.maximum(luminance * white, black or 0)

    def describe(self, widths_deg: Iterable[float]) -> str:
        """What the models saw, and where each value came from."""
        if self.paper:
            return f"As published: {self.paper.description}."
        recorded, stated = self.recorded, self.study.settings.scoring
        widths = sorted({round(width, 1) for width in widths_deg})
        size = f"{widths[0]:g}°" if len(widths) == 1 else f"{widths[0]:g}° to {widths[-1]:g}°"
        size_source = _source(bool(recorded.widths_deg))
        black, white = stated.black_cd_m2, stated.white_cd_m2
        if recorded.white_cd_m2 is not None:
            black, white = recorded.black_cd_m2 or 0, recorded.white_cd_m2
        text = (
            f"Models saw pictures {size} wide ({size_source}), in linear luminance with black at "
            f"{black:.4g} and white at {white:.4g} cd/m² "
            f"({_source(recorded.white_cd_m2 is not None)})."
        )
        if any(entry.noise for entry in self.study.entries.values()):
            text += (
                f" Effects in noise are means over {2 * stated.noise_fields} pictures: seeded "
                "fields, each with its negative."
            )
        return text


def _source(is_recorded: bool) -> str:
    return "as the sessions recorded" if is_recorded else "the study's own setting"
