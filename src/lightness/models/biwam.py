"""The brightness induction wavelet model of Otazu, Vanrell & Parraga (2008).

It follows the implementation that Betz, Shapley, Wichmann & Maertens (2015) ran.
"""

from dataclasses import dataclass

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError
from lightness.models.interface import checked_image, is_uniform

LONGEST_SIDE = 4096  # it pads to a square, which must fit in memory
_MEAN = 0.5  # the mean luminance to which the constant below belongs
_QUIET_SURROUND = 1e-6
_CENTRE_REACH, _SURROUND_REACH = 2, 6  # in samples
# For each wavelet plane, the (down, right) directions in which centre and surround lie.
_DIRECTIONS = ([(0, 1)], [(1, 0)], [(1, 1), (1, -1)])
_Y, _X = 0, 1


@dataclass(frozen=True)
class Biwam:
    """Each wavelet coefficient is scaled by a sensitivity that peaks at ``peak_cpd``, the more so
    the more it stands out from its surround. The output is in the input's unit.
    """

    peak_cpd: float = 4.0

    def __post_init__(self) -> None:
        if not 0 < self.peak_cpd < np.inf:
            raise InputError(f"peak_cpd must be above 0, not {self.peak_cpd}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        rows, columns = image.shape
        if max(rows, columns) > LONGEST_SIDE:
            raise CannotRun(f"biwam takes at most {LONGEST_SIDE} pixels a side, not {image.shape}.")
        side = 2 ** (max(rows, columns) - 1).bit_length()
        levels = side.bit_length() - 3  # the last one splits 8 x 8 samples
        if levels < 1 or is_uniform(image):
            return image.copy()
        mean, unit = image.mean(), abs(image).mean() / _MEAN
        contrast = ((image - mean) / unit).astype(np.float32)
        square = np.pad(contrast, [(0, side - rows), (0, side - columns)], mode="reflect")
        peak_level = float(np.log2(pixels_per_degree / self.peak_cpd))
        output = _reweighted(square, levels, 1 - peak_level)[:rows, :columns]
        return output.astype(float) * unit + mean


def _reweighted(image: Array, levels: int, octaves_from_peak: float) -> Array:
    """Split off the finest level's three planes, and add them, weighted, to the coarser levels."""
    if levels == 0:
        return image
    blurred_x = _blur(image, _X)
    coarser = _blur(blurred_x[:, ::2], _Y)[::2]
    detail_x = _smooth_part(image - _doubled(blurred_x[:, ::2], _X), _Y)
    detail_y = blurred_x - _smooth_part(blurred_x, _Y)
    diagonal = image - _enlarged(coarser) - detail_x - detail_y

    output = _enlarged(_reweighted(coarser, levels - 1, octaves_from_peak + 1))
    sensitivity = float(np.exp(-(octaves_from_peak**2) / (2 * 1.25**2)))
    least_gain = float(np.exp(-(min(octaves_from_peak - 2, 0) ** 2) / 8))
    for plane, directions in zip((detail_x, detail_y, diagonal), _DIRECTIONS, strict=True):
        output += plane * (sensitivity * _salience(plane, directions) + least_gain)
    return output


def _salience(plane: Array, directions: list[tuple[int, int]]) -> Array:
    """From 0 to 1: how far the energy at the centre exceeds that in the surround."""
    energy = np.pad(plane**2, _SURROUND_REACH, mode="symmetric")
    side = len(plane)

    def mean_at(distances: range) -> Array:
        offsets = {
            (_SURROUND_REACH + step * down, _SURROUND_REACH + step * right)
            for distance in distances
            for step in (distance, -distance)
            for down, right in directions
        }
        total = np.zeros_like(plane)
        for top, left in sorted(offsets):
            total += energy[top : top + side, left : left + side]
        return total / len(offsets)

    centre = mean_at(range(_CENTRE_REACH + 1))
    surround = mean_at(range(_CENTRE_REACH + 1, _SURROUND_REACH + 1))
    squared_ratio = (centre / (surround + _QUIET_SURROUND)) ** 2
    return squared_ratio / (1 + squared_ratio)


def _blur(image: Array, axis: int) -> Array:
    """By [1 4 6 4 1] / 16 along one axis, with the border mirrored."""
    widths = [(2, 2) if other == axis else (0, 0) for other in (_Y, _X)]
    lines = np.pad(image, widths, mode="reflect").swapaxes(0, axis)
    blurred = (lines[:-4] + lines[4:] + 4 * (lines[1:-3] + lines[3:-1]) + 6 * lines[2:-2]) / 16
    return blurred.swapaxes(0, axis)


def _doubled(image: Array, axis: int) -> Array:
    """Twice as many samples along one axis: zeros go between them, and are blurred away."""
    shape = list(image.shape)
    shape[axis] *= 2
    spaced = np.zeros(shape, image.dtype)
    spaced.swapaxes(0, axis)[::2] = 2 * image.swapaxes(0, axis)
    return _blur(spaced, axis)


def _enlarged(image: Array) -> Array:
    return _doubled(_doubled(image, _X), _Y)


def _smooth_part(image: Array, axis: int) -> Array:
    """What is left along one axis after halving the samples and doubling them again."""
    halved = _blur(image, axis).swapaxes(0, axis)[::2].swapaxes(0, axis)
    return _doubled(halved, axis)
