"""McCann's (1999) multiscale retinex, as Murray (2020) ran it."""

from dataclasses import dataclass

import numpy as np

from lightness._util.arrays import Array, enlarge
from lightness._util.errors import InputError
from lightness.models.interface import checked_image, lit

# North first, then clockwise. The order counts, so the model is not mirror-symmetric.
_NEIGHBOURS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
# Along one axis: the pixels that have a neighbour at this offset, and those neighbours.
_SPANS = {-1: (np.s_[1:], np.s_[:-1]), 0: (np.s_[:], np.s_[:]), 1: (np.s_[:-1], np.s_[1:])}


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
            product = enlarge(product, 2)[: level.shape[0], : level.shape[1]]
            for dy, dx in _NEIGHBOURS * self.iterations:
                here, there = zip(_SPANS[dy], _SPANS[dx], strict=True)
                estimate = product[there] - level[there]
                estimate += level[here]
                product[here] += np.minimum(estimate, white, out=estimate)
                product[here] /= 2
        return product


def _halve(image: Array) -> Array:
    """Means of 2 x 2 blocks. An odd side, which McCann's program refuses, repeats its last line."""
    even = np.pad(image, [(0, side % 2) for side in image.shape], mode="edge")
    return (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]) / 4
