"""ODOG (Blakeslee & McCourt 1999), LODOG and FLODOG (Robinson, Hammon & de Sa 2007)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError, suggestion
from lightness._util.threads import one_blas_thread, thread_map
from lightness.models.interface import checked_image
from lightness.models.last_image import RemembersLastImage
from lightness.models.odog.filters import SCALES, Precision, filter_bank
from lightness.models.odog.grids import Grid, Part, regridded, sum_on, to_pixels, window
from lightness.models.odog.responses import Responses

_ORIENTATIONS = range(6)
_INSIDE_ROOT = 1e-6
_MIXING_SD = 0.5  # in scales
_MANY_PIXELS = 2_000_000  # beyond this, even double precision uses coarse grids
_MOST_PIXELS_AT_ONCE = 1600 * 1600  # a larger image takes one orientation at a time, for memory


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
        surround = float(border.mean() if self.surround is None else self.surround)
        lowest, highest = image.min(), image.max()
        peak = max(highest - surround, surround - lowest)
        if peak <= 1e-12 * max(highest, -lowest):
            return np.zeros(image.shape)  # normalising would only blow up rounding error

        precision = self._precision(image.shape, pixels_per_degree, peak)
        # A narrow window leaves FLODOG's finest scale too jagged to interpolate.
        thin_finest = precision.coarse_grids and PRESETS[self.preset].flodog_window >= 4
        settings = surround, float(pixels_per_degree), precision, thin_finest
        by_angle: Iterable[list[Part]]
        if image.size <= _MOST_PIXELS_AT_ONCE:
            responses = _shared_responses(image, *settings)
            by_angle = thread_map(partial(self._normalised, responses), _ORIENTATIONS)
        else:
            responses = _responses(image, *settings)
            by_angle = (self._normalised(responses, angle) for angle in _ORIENTATIONS)
        with one_blas_thread():
            total = sum_on(responses.finest, chain.from_iterable(by_angle))
            return to_pixels(total, responses.finest).astype(float)

    def _precision(
        self, shape: tuple[int, ...], pixels_per_degree: float, peak: float
    ) -> Precision:
        """The fast path is taken where benchmarks/fast_path.py shows it to be accurate.

        In a small field the wide kernels are nearly flat, and their differences drown in rounding.
        At high luminance, rounding in blank regions outgrows the constant under the root.
        """
        if self.exact:
            return Precision(np.float64, coarse_grids=False)
        if min(shape) >= max(256, 4 * pixels_per_degree) and 1e-3 <= peak <= 300:
            return Precision(np.float32, coarse_grids=True)
        return Precision(np.float64, coarse_grids=shape[0] * shape[1] > _MANY_PIXELS)

    @abstractmethod
    def _normalised(self, responses: Responses, angle: int) -> list[Part]:
        """What one orientation adds to the output."""

    def _local_rms(self, response: Array, source: Grid, target: Grid, sigma_px: float) -> Array:
        preset = PRESETS[self.preset]
        blur = window(source, target, sigma_px, preset.window_lag_px, response.dtype)
        return np.sqrt(blur(np.square(response)) + _INSIDE_ROOT) + preset.outside_root


def _responses(
    image: Array, surround: float, pixels_per_degree: float, precision: Precision, thin_finest: bool
) -> Responses:
    bank = filter_bank(image.shape, pixels_per_degree, precision)
    return Responses(image - surround, bank, thin_finest)


_shared_responses = RemembersLastImage(_responses)  # the three models differ only after this


class Odog(_FilterModel):
    """Each orientation is divided by its RMS over the whole image."""

    def _normalised(self, responses: Responses, angle: int) -> list[Part]:
        total = responses.total(angle)
        rms = math.sqrt(responses.finest.mean(np.square(total)))
        # An image one pixel thin leaves an orientation nothing but rounding error.
        is_blank = rms <= 1e-12 * responses.peak
        return [(responses.finest, np.zeros_like(total) if is_blank else total / rms)]


class Lodog(_FilterModel):
    """Each orientation is divided by its RMS in a Gaussian window."""

    def _normalised(self, responses: Responses, angle: int) -> list[Part]:
        bank, total = responses.bank, responses.total(angle)
        sigma_px = PRESETS[self.preset].lodog_window_deg * bank.pixels_per_degree
        coarse = Grid.for_blur(bank.shape, sigma_px / 4, bank.coarsest)
        coarse = coarse._replace(margin=responses.finest.margin)  # so as not to extrapolate
        gain = 1 / self._local_rms(total, responses.finest, coarse, sigma_px)
        return [(responses.finest, total * regridded(gain, coarse, responses.finest))]


class Flodog(_FilterModel):
    """Each filter is divided by the local RMS of its own and nearby scales."""

    def _normalised(self, responses: Responses, angle: int) -> list[Part]:
        grids, maps = responses.grids, [responses.of(angle, scale) for scale in SCALES]
        negligible = np.finfo(responses.bank.dtype).eps

        def at_scale(scale: int) -> Array:
            # Of the finer neighbour only the energy is needed, and half its samples give that.
            finer, coarser = grids[max(scale - 1, 0)], grids[min(scale + 1, 6)]
            grid = min(grids[scale], coarser, Grid(finer.shape, 2 * finer.step))
            parts = (
                (grids[other], float(weight) * maps[other])
                for other, weight in enumerate(self._mixing_weights(scale))
                if weight > negligible
            )
            sigma_px = PRESETS[self.preset].flodog_window * responses.bank.sigmas_px[scale]
            return maps[scale] / self._local_rms(sum_on(grid, parts), grid, grids[scale], sigma_px)

        return [(grids[scale], at_scale(scale)) for scale in SCALES]

    def _mixing_weights(self, scale: int) -> Array:
        weights = np.exp(-0.5 * ((np.array(SCALES) - scale) / _MIXING_SD) ** 2)
        if PRESETS[self.preset].mixing_sums_to_one:
            return weights / weights.sum()
        return weights / (_MIXING_SD * np.sqrt(2 * np.pi))
