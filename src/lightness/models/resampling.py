"""Fewer or more pixels, without a luminance that the image did not have."""

import numpy as np

from lightness._util.arrays import Array


def nearest_pixels(count: int, side: int) -> Array:
    """For ``count`` even samples along ``side`` pixels, the pixel that each falls in.

    A sample on the line between two pixels goes toward the middle, so that mirroring the image
    mirrors the samples.
    """
    twice_place = (2 * np.arange(count) + 1) * side
    in_first_half = np.arange(count) < count / 2
    return np.where(in_first_half, twice_place, twice_place - 1) // (2 * count)


def resampled(image: Array, shape: tuple[int, ...]) -> Array:
    """The pixel nearest each sample. A mean would invent levels along every edge."""
    rows, columns = map(nearest_pixels, shape, image.shape)
    return image[rows][:, columns]
