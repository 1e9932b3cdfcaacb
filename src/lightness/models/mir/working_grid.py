"""To a coarser grid and back without blurring an edge. Both ways commute with mirroring."""

from itertools import product

import numpy as np

from lightness._util.arrays import Array
from lightness.models.resampling import resampled

_ROWS_AT_ONCE = 64


def shrink(image: Array, scale: float) -> Array:
    """By the nearest pixel: any rule that looks at luminance would pull X-junctions apart."""
    if scale == 1:
        return image

    def samples(side: int) -> int:
        count = max(1, round(side * scale))
        would_split_the_middle = count % 2 == 1 and side % 2 == 0
        return count + 1 if would_split_the_middle else count

    return resampled(image, tuple(map(samples, image.shape)))


def expand(values: Array, small: Array, image: Array) -> Array:
    """Interpolate ``values``, trusting the samples whose luminance is most like the pixel's own."""
    if small.shape == image.shape:
        return values
    rows, columns = map(_either_side, image.shape, small.shape)
    log_small, expanded = np.log10(small), np.empty(image.shape)
    for top in range(0, len(image), _ROWS_AT_ONCE):
        strip = slice(top, top + _ROWS_AT_ONCE)
        log_image = np.log10(image[strip])
        total, weights = np.zeros_like(log_image), np.zeros_like(log_image)
        for (y, nearness_y), (x, nearness_x) in product(rows, columns):
            unlike = log_image - log_small[y[strip]].take(x, axis=1)
            weight = np.outer(nearness_y[strip], nearness_x) / (unlike**2 + 1e-6)
            total += weight * values[y[strip]].take(x, axis=1)
            weights += weight
        expanded[strip] = total / weights
    return expanded


def _either_side(pixels: int, samples: int) -> list[tuple[Array, Array]]:
    """For each pixel along an axis: the sample before and its nearness, then the sample after."""
    place = np.clip((np.arange(pixels) + 0.5) * samples / pixels - 0.5, 0, samples - 1)
    before = place.astype(int)
    return [(before, 1 - (place - before)), (np.ceil(place).astype(int), place - before)]
