"""Coarse grids over an image, and separable blurs and interpolation between them."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import special

from lightness._util.arrays import Array

_BLOCK = 48  # rows of a banded matrix that are multiplied at once


def gaussian(squared_distance: Array, sigma: float) -> Array:
    """Peaking at 1 on the samples given, so that a very narrow one does not vanish between them."""
    exponent = (squared_distance.min() - squared_distance) / float(2 * sigma**2)
    # Numbers too small to matter would still slow every later step, as subnormal ones.
    return np.exp(np.maximum(exponent, 2 * np.log(np.finfo(exponent.dtype).eps)))


def coarsest_step(shape: tuple[int, int]) -> int:
    """Kernels and windows end abruptly at the image's size, so keep 128 samples across it."""
    return 2 ** max(0, int(np.log2(min(shape) / 128)))


class Grid(NamedTuple):
    """One sample at the centre of each block of ``step`` x ``step`` pixels, and ``margin`` more
    beyond each side of the image."""

    shape: tuple[int, int]
    step: int
    margin: int = 0

    @classmethod
    def for_blur(cls, shape: tuple[int, int], sigma_px: float, coarsest: int) -> "Grid":
        """At two samples to its SD, a Gaussian's spectrum has fallen to 3e-9."""
        return cls(shape, min(coarsest, 2 ** max(0, int(np.log2(sigma_px / 2)))))

    @property
    def size(self) -> tuple[int, int]:
        rows, columns = (math.ceil(side / self.step) + 2 * self.margin for side in self.shape)
        return rows, columns

    def centres(self, axis: int) -> Array:
        return (np.arange(self.size[axis]) - self.margin) * self.step + (self.step - 1) / 2

    def mean(self, samples: Array) -> float:
        """Over the image's pixels, of which the outer blocks hold fewer or none."""

        def shares(axis: int) -> Array:
            starts, side = self.centres(axis) - (self.step - 1) / 2, self.shape[axis]
            pixels = np.clip(starts + self.step, 0, side) - np.clip(starts, 0, side)
            return (pixels / side).astype(samples.dtype)

        return float(shares(0) @ samples @ shares(1))


Part: TypeAlias = tuple[Grid, Array]  # one term of a sum, and the grid that it lies on


class Separable:
    """``rows @ image @ columns.T``, skipping the zeros far from each matrix's diagonal.

    Unlike a blur by FFT, it cannot make energy negative or put rounding noise into empty regions.
    """

    def __init__(self, matrix_for_axis: Callable[[int], Array], dtype: np.dtype) -> None:
        self.rows, self.columns = (_bands(matrix_for_axis(axis).astype(dtype)) for axis in (0, 1))

    def __call__(self, image: Array) -> Array:
        rows, columns = self.rows[-1][0].stop, self.columns[-1][0].stop
        halfway = np.empty((len(image), columns), image.dtype)
        for target, band, source in self.columns:
            np.matmul(image[:, source], band.T, out=halfway[:, target])
        result = np.empty((rows, columns), image.dtype)
        for target, band, source in self.rows:
            np.matmul(band, halfway[source], out=result[target])
        return result


def _bands(matrix: Array) -> list[tuple[slice, Array, slice]]:
    """Each block of rows: where it lies, its part that is not zero, and that part's columns."""
    bands = []
    for start in range(0, len(matrix), _BLOCK):
        rows = slice(start, min(start + _BLOCK, len(matrix)))
        used = np.flatnonzero(matrix[rows].any(axis=0))
        columns = slice(used[0], used[-1] + 1)
        bands.append((rows, matrix[rows, columns].copy(), columns))
    return bands


@lru_cache(maxsize=16)
def window(source: Grid, target: Grid, sigma_px: float, lag: int, dtype: np.dtype) -> Separable:
    """A Gaussian blur that is cut to the image's size and sees zeros outside the image."""

    def matrix(axis: int) -> Array:
        side = source.shape[axis]
        middle = target.centres(axis)[:, None] + (0 if side % 2 else 0.5 - lag)
        # The part of each source block that lies within both the image and the window.
        low = np.maximum(source.centres(axis) - source.step / 2, middle - side / 2)
        high = np.minimum(source.centres(axis) + source.step / 2, middle + side / 2)
        covered = np.clip(np.minimum(high, side - 0.5) - np.maximum(low, -0.5), 0, None)
        taps = np.arange(side) - (side - 1) / 2
        squared = np.maximum((source.centres(axis) - middle) ** 2, (taps**2).min())
        weights = np.exp(((taps**2).min() - squared) / (2 * sigma_px**2))
        weights[weights < np.finfo(dtype).eps ** 2] = 0
        return weights * covered / gaussian(taps**2, sigma_px).sum()

    return Separable(matrix, dtype)


def regridded(samples: Array, source: Grid, target: Grid) -> Array:
    if source == target:
        return samples
    return _interpolation(source, target, _lagrange, samples.dtype)(samples)


def to_pixels(samples: Array, source: Grid) -> Array:
    """A grid with a margin may hold detail near its limit, which needs a far longer kernel."""
    pixels = Grid(source.shape, 1)
    if source.margin:
        return _interpolation(source, pixels, _sinc, samples.dtype)(samples)
    return regridded(samples, source, pixels)


def sum_on(target: Grid, parts: Iterable[Part]) -> Array:
    """Add up maps that lie on different grids, interpolating once for each grid."""
    sums: dict[Grid, Array] = {}
    for grid, samples in parts:
        sums[grid] = sums[grid] + samples if grid in sums else samples
    return reduce(np.add, (regridded(samples, grid, target) for grid, samples in sums.items()))


@lru_cache(maxsize=16)
def _interpolation(
    source: Grid, target: Grid, weights: Callable[[Array, int], Array], dtype: np.dtype
) -> Separable:
    def matrix(axis: int) -> Array:
        place = (target.centres(axis) - source.centres(axis)[0]) / source.step
        return weights(place, source.size[axis])

    return Separable(matrix, dtype)


def _lagrange(place: Array, count: int) -> Array:
    """The polynomial through the nearest 16 of ``count`` samples. It takes as few as 6 near the
    border, where they lie to one side and a high order would swing wildly."""
    before = np.floor(place).astype(int)
    points = np.clip(2 * np.minimum(before + 1, count - 1 - before), min(6, count), 16)
    first = np.clip(before + 1 - points // 2, 0, count - points)
    weights = np.zeros((len(place), count))
    for n in np.unique(points):
        rows = np.flatnonzero(points == n)
        for k in range(n):
            others = np.delete(np.arange(n), k)
            factors = ((place - first)[rows, None] - others) / (k - others)
            weights[rows, first[rows] + k] = factors.prod(axis=1)
    return weights


def _sinc(place: Array, count: int) -> Array:
    """Under a Kaiser window that reaches 80 samples either way, or as far as there are any."""
    distance = place[:, None] - np.arange(count)
    reach = np.minimum(80, np.minimum(place + 1, count - place))[:, None]
    nearness = np.maximum(1 - (distance / reach) ** 2, 0)
    weights = np.sinc(distance) * np.where(nearness > 0, special.i0(8 * np.sqrt(nearness)), 0)
    return weights / weights.sum(axis=1, keepdims=True)
