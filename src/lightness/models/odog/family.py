"""ODOG (Blakeslee & McCourt 1999), LODOG and FLODOG (Robinson, Hammon & de Sa 2007)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError, suggestion
from lightness._util.threads import thread_map
from lightness.models.interface import checked_image
from lightness.models.odog.filters import SCALES, Responses, filter_bank
from lightness.models.odog.grids import Grid, to_pixels, window

_ORIENTATIONS = range(6)
_INSIDE_ROOT = 1e-6
_MIXING_SD = 0.5  # in scales


class Preset(NamedTuple):
    lodog_window_deg: float
    flodog_window: float  # in SDs of the filter's centre
    mixing_sums_to_one: bool
    window_lag_px: int
    outside_root: float


PRESETS = {
    # multyscale's branch that is tested against Robinson's MATLAB program
    "robinson2007": Preset(4.0, 4.0, True, 0, 1e-6),
    # multyscale's main branch
    "multyscale": Preset(2.0, 1.0, False, 1, 0.0),
}


@dataclass(frozen=True)
class _FilterModel(ABC):
    """``surround`` is the luminance outside the image; by default, the mean of its border.

    ``exact`` asks for double precision at every pixel, which small images get in any case.
    """

    preset: str = "robinson2007"
    surround: float | None = None
    exact: bool = False

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise InputError(f"Unknown preset {self.preset!r}. {suggestion(self.preset, PRESETS)}")
        if self.surround is not None and not np.isfinite(self.surround):
            raise InputError(f"surround must be a luminance, not {self.surround}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        border = np.concatenate([image[0], image[-1], image[1:-1, 0], image[1:-1, -1]])
        contrast = image - (border.mean() if self.surround is None else self.surround)
        peak = abs(contrast).max()
        if peak <= 1e-12 * abs(image).max():
            return np.zeros(image.shape)  # normalising would only blow up rounding error
        exact = self.exact or not _fast_path_holds(image.shape, pixels_per_degree, peak)
        responses = Responses(contrast, filter_bank(image.shape, float(pixels_per_degree), exact))
        return self._combine(responses, pixels_per_degree).astype(float)

    @abstractmethod
    def _combine(self, responses: Responses, pixels_per_degree: float) -> Array: ...

    def _local_rms(self, response: Array, source: Grid, target: Grid, sigma_px: float) -> Array:
        preset = PRESETS[self.preset]
        blur = window(source, target, sigma_px, preset.window_lag_px, response.dtype.name)
        return np.sqrt(blur(np.square(response)) + _INSIDE_ROOT) + preset.outside_root


def _fast_path_holds(shape: tuple[int, ...], pixels_per_degree: float, peak: float) -> bool:
    """The range in which benchmarks/fast_path.py shows it to be accurate.

    In a smaller field the wide kernels are nearly flat, and their differences drown in rounding.
    At higher luminance, rounding in blank regions outgrows the constant under the root.
    """
    return min(shape) >= 256 and min(shape) >= 4 * pixels_per_degree and 1e-3 <= peak <= 300


class Odog(_FilterModel):
    """Each orientation is divided by its RMS over the whole image."""

    def _combine(self, responses: Responses, pixels_per_degree: float) -> Array:
        def normalised(angle: int) -> Array:
            total = responses.total(angle)
            rms = np.sqrt(np.square(total).mean())
            # An image one pixel thin leaves an orientation nothing but rounding error.
            return total / rms if rms > 1e-12 * responses.peak else np.zeros_like(total)

        return _sum(thread_map(normalised, _ORIENTATIONS))


class Lodog(_FilterModel):
    """Each orientation is divided by its RMS in a Gaussian window."""

    def _combine(self, responses: Responses, pixels_per_degree: float) -> Array:
        bank = responses.bank
        sigma_px = PRESETS[self.preset].lodog_window_deg * pixels_per_degree
        pixels, coarse = Grid(bank.shape, 1), Grid.for_blur(bank.shape, sigma_px / 4, bank.coarsest)

        def normalised(angle: int) -> Array:
            total = responses.total(angle)
            return total * to_pixels(1 / self._local_rms(total, pixels, coarse, sigma_px), coarse)

        return _sum(thread_map(normalised, _ORIENTATIONS))


class Flodog(_FilterModel):
    """Each filter is divided by the local RMS of its own and nearby scales."""

    def _combine(self, responses: Responses, pixels_per_degree: float) -> Array:
        preset = PRESETS[self.preset]
        mixing = np.exp(-0.5 * ((SCALES[:, None] - SCALES) / _MIXING_SD) ** 2)
        if preset.mixing_sums_to_one:
            mixing /= mixing.sum(axis=1, keepdims=True)
        else:
            mixing /= _MIXING_SD * np.sqrt(2 * np.pi)
        grids = thread_map(responses.grid_for, range(7))

        def at_scale(scale: int) -> Array:
            # The mixture holds the next finer scale too, and needs its grid.
            grid, finer = grids[scale], min(grids[max(scale - 1, 0) : scale + 2])
            sigma_px = preset.flodog_window * responses.bank.sigmas_px[scale]
            total = np.zeros(grid.size, responses.bank.dtype)
            for angle in _ORIENTATIONS:
                mixture = responses.mixed(angle, mixing[scale], finer)
                own = responses.mixed(angle, np.eye(7)[scale], grid)
                total += own / self._local_rms(mixture, finer, grid, sigma_px)
            return to_pixels(total, grid)

        return _sum(thread_map(at_scale, range(7)))


def _sum(maps: list[Array]) -> Array:
    for other in maps[1:]:
        maps[0] += other
    return maps[0]
