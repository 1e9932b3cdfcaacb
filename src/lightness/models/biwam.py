"""The brightness induction wavelet model of Otazu, Vanrell & Parraga (2008).

It follows the implementation that Betz, Shapley, Wichmann & Maertens (2015) ran.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError
from lightness._util.threads import thread_map
from lightness.models.interface import checked_image, is_uniform

LONGEST_SIDE = 4096  # it pads to a square, which must fit in memory
_MEAN = 0.5  # the mean luminance to which the constant below belongs
_QUIET_SURROUND = 1e-6
_CENTRE_REACH, _SURROUND_REACH = 2, 6  # in samples
_Y, _X = 0, 1


class _Plane(NamedTuple):
    values: Array
    level: int
    directions: list[tuple[int, int]]  # (down, right), in which its centre and surround lie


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
        planes, output = _wavelet_planes(square, levels)
        peak_level = math.log2(pixels_per_degree / self.peak_cpd)
        weighted = thread_map(partial(_weighted, peak_level=peak_level), planes, workers=2)
        for level in reversed(range(levels)):
            output = _enlarged(output)
            for plane in weighted[3 * level : 3 * level + 3]:
                output += plane
        return output[:rows, :columns].astype(float) * unit + mean


def _wavelet_planes(image: Array, levels: int) -> tuple[list[_Plane], Array]:
    """Three planes for each level, from the finest, and the coarse image that remains."""
    planes = []
    for level in range(1, levels + 1):
        blurred_x = _blur(image, _X)
        coarser = _blur(blurred_x[:, ::2], _Y, step=2)
        detail_x = _smooth_part(image - _doubled(blurred_x[:, ::2], _X), _Y)
        detail_y = blurred_x - _smooth_part(blurred_x, _Y)
        diagonal = image - _enlarged(coarser) - detail_x - detail_y
        planes += [
            _Plane(detail_x, level, [(0, 1)]),
            _Plane(detail_y, level, [(1, 0)]),
            _Plane(diagonal, level, [(1, 1), (1, -1)]),
        ]
        image = coarser
    return planes, image


def _weighted(plane: _Plane, peak_level: float) -> Array:
    octaves = plane.level - peak_level
    sensitivity = math.exp(-(octaves**2) / (2 * 1.25**2))
    least_gain = math.exp(-(min(octaves - 2, 0) ** 2) / 8)
    return plane.values * (sensitivity * _salience(plane) + least_gain)


def _salience(plane: _Plane) -> Array:
    """From 0 to 1: how far the energy at the centre exceeds that in the surround."""
    energy = np.pad(plane.values**2, _SURROUND_REACH, mode="symmetric")
    side = len(plane.values)

    def mean_at(distances: range) -> Array:
        offsets = {
            (_SURROUND_REACH + step * down, _SURROUND_REACH + step * right)
            for distance in distances
            for step in (distance, -distance)
            for down, right in plane.directions
        }
        total = np.zeros_like(plane.values)
        for top, left in sorted(offsets):
            total += energy[top : top + side, left : left + side]
        return total / len(offsets)

    centre = mean_at(range(_CENTRE_REACH + 1))
    surround = mean_at(range(_CENTRE_REACH + 1, _SURROUND_REACH + 1))
    squared_ratio = (centre / (surround + _QUIET_SURROUND)) ** 2
    return squared_ratio / (1 + squared_ratio)


def _blur(image: Array, axis: int, step: int = 1) -> Array:
    """By [1 4 6 4 1] / 16 along one axis, with the border mirrored. Keeps every ``step``th line."""
    widths = [(2, 2) if other == axis else (0, 0) for other in (_Y, _X)]
    lines = np.pad(image, widths, mode="reflect").swapaxes(0, axis)
    a, b, c, d, e = (lines[tap : tap + image.shape[axis] : step] for tap in range(5))
    return ((a + e + 4 * (b + d) + 6 * c) / 16).swapaxes(0, axis)


def _doubled(image: Array, axis: int) -> Array:
    """Twice as many lines: the same as putting zeros between them, blurring, and doubling."""
    lines = image.swapaxes(0, axis)
    before, after = (
        np.concatenate([lines[1:2], lines[:-1]]),
        np.concatenate([lines[1:], lines[-1:]]),
    )
    doubled = np.empty_like(lines, shape=(2 * len(lines), lines.shape[1]))
    doubled[::2] = (before + 6 * lines + after) / 8
    doubled[1::2] = (lines + after) / 2
    return doubled.swapaxes(0, axis)


def _enlarged(image: Array) -> Array:
    return _doubled(_doubled(image, _X), _Y)


def _smooth_part(image: Array, axis: int) -> Array:
    """What is left along one axis after halving the lines and doubling them again."""
    return _doubled(_blur(image, axis, step=2), axis)
