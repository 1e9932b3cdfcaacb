"""McCann's (1999) multiscale retinex, as Murray (2020) ran it."""

from dataclasses import dataclass

import numpy as np

from lightness._util.arrays import Array, enlarge
from lightness._util.errors import InputError
from lightness.models.compiled import compiled
from lightness.models.interface import checked_image, lit

# North first, then clockwise. The order counts, so the model is not mirror-symmetric.
_NEIGHBOURS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


@dataclass(frozen=True)
class Retinex:
    """The output is in log10 of the input's unit."""

    iterations: int = 4
    black_level: float = 0.01

    def __post_init__(self) -> None:
        if self.iterations < 1 or not 0 < self.black_level < 1:
            raise InputError("retinex needs iterations of 1 or more and a black_level from 0 to 1.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        pyramid = [np.log10(lit(checked_image(luminance, pixels_per_degree), self.black_level))]
        while pyramid[-1].size > 1:
            pyramid.append(_halve(pyramid[-1]))
        white = pyramid[0].max()
        product: Array = np.full((1, 1), white)
        for level in reversed(pyramid):
            product = enlarge(product, 2)[: level.shape[0], : level.shape[1]].copy()
            for dy, dx in _NEIGHBOURS * self.iterations:
                _compare(product, np.ascontiguousarray(level), dy, dx, white)
        return product


@compiled
def _compare(product: Array, level: Array, dy: int, dx: int, white: float) -> None:
    """Ratio, product, reset and average, in place, for each pixel that has this neighbour."""
    rows, columns = level.shape
    left, right = max(0, -dx), columns - max(0, dx)
    estimate = np.empty(right - left)
    for row in range(rows - abs(dy)):
        y = row if dy >= 0 else rows - 1 - row  # so that the neighbour has not changed yet
        product_here, level_here = product[y, left:right], level[y, left:right]
        product_there, level_there = product[y + dy, left + dx :], level[y + dy, left + dx :]
        for x in range(len(estimate)):
            estimate[x] = min(product_there[x] - level_there[x] + level_here[x], white)
        for x in range(len(estimate)):
            product_here[x] = (product_here[x] + estimate[x]) / 2


def _halve(image: Array) -> Array:
    """Means of 2 x 2 blocks. An odd side, which McCann's program refuses, repeats its last line."""
    even = np.pad(image, [(0, side % 2) for side in image.shape], mode="edge")
    return (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]) / 4
