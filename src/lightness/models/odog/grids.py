"""Coarse grids over an image, and separable blurs and interpolation between them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array

_BLOCK = 64


def gaussian(squared_distance: Array, sigma: float) -> Array:
    """Peaking at 1 on the samples given, so that a very narrow one does not vanish between them."""
    return np.exp((squared_distance.min() - squared_distance) / (2 * sigma**2))


def coarsest_step(shape: tuple[int, int]) -> int:
    """Kernels and windows end abruptly at the image's size, so keep 128 samples across it."""
    return 2 ** max(0, int(np.log2(min(shape) / 128)))


class Grid(NamedTuple):
    """One sample at the centre of each block of ``step`` x ``step`` pixels."""

    shape: tuple[int, int]
    step: int

    @classmethod
    def for_blur(cls, shape: tuple[int, int], sigma_px: float, coarsest: int) -> "Grid":
        """At two samples to its SD, a Gaussian's spectrum has fallen to 3e-9."""
        return cls(shape, min(coarsest, 2 ** max(0, int(np.log2(sigma_px / 2)))))

    @property
    def size(self) -> tuple[int, int]:
        return -(-self.shape[0] // self.step), -(-self.shape[1] // self.step)

    def centres(self, axis: int) -> Array:
        return np.arange(self.size[axis]) * self.step + (self.step - 1) / 2


class Separable:
    """``rows @ image @ columns.T``, skipping the zeros far from each matrix's diagonal.

    Unlike a blur by FFT, it cannot make energy negative or put rounding noise into empty regions.
    """

    def __init__(self, matrix_for_axis: Callable[[int], Array], dtype: str) -> None:
        self.rows, self.columns = (_bands(matrix_for_axis(axis).astype(dtype)) for axis in (0, 1))

    def __call__(self, image: Array) -> Array:
        image = np.vstack([band @ image[span] for band, span in self.rows])
        return np.hstack([image[:, span] @ band.T for band, span in self.columns])


def _bands(matrix: Array) -> list[tuple[Array, slice]]:
    bands = []
    for start in range(0, len(matrix), _BLOCK):
        block = matrix[start : start + _BLOCK]
        used = np.flatnonzero(block.any(axis=0))
        span = slice(used[0], used[-1] + 1)
        bands.append((block[:, span].copy(), span))
    return bands


@lru_cache(maxsize=32)
def window(source: Grid, target: Grid, sigma_px: float, lag: int, dtype: str) -> Separable:
    """A Gaussian blur that is cut to the image's size and sees zeros outside the image."""

    def matrix(axis: int) -> Array:
        side = source.shape[axis]
        middle = target.centres(axis)[:, None] + (0 if side % 2 else 0.5 - lag)
        # The part of each source block that lies within both the image and the window.
        low = np.maximum(source.centres(axis) - source.step / 2, middle - side / 2)
        high = np.minimum(source.centres(axis) + source.step / 2, middle + side / 2)
        covered = np.clip(np.minimum(high, side - 0.5) - low, 0, None)
        taps = np.arange(side) - (side - 1) / 2
        squared = np.maximum((source.centres(axis) - middle) ** 2, (taps**2).min())
        weights = np.exp(((taps**2).min() - squared) / (2 * sigma_px**2))
        weights[weights < np.finfo(dtype).eps ** 2] = 0
        return weights * covered / gaussian(taps**2, sigma_px).sum()

    return Separable(matrix, dtype)


def to_pixels(samples: Array, grid: Grid) -> Array:
    return samples if grid.step == 1 else _interpolation(grid)(samples)


@lru_cache(maxsize=8)
def _interpolation(grid: Grid) -> Separable:
    """Lagrange's polynomial through the six nearest samples."""

    def matrix(axis: int) -> Array:
        pixels = np.arange(grid.shape[axis])
        place = (pixels - grid.centres(axis)[0]) / grid.step
        first = np.clip(np.floor(place).astype(int) - 2, 0, grid.size[axis] - 6)
        weights = np.zeros((len(pixels), grid.size[axis]))
        for k in range(6):
            factors = [(place - first - j) / (k - j) for j in range(6) if j != k]
            weights[pixels, first + k] = np.prod(factors, axis=0)
        return weights

    return Separable(matrix, "float32")
