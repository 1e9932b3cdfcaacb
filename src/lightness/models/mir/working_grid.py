"""To a coarser grid and back without blurring an edge. Both ways commute with mirroring."""

from itertools import product

import numpy as np

from lightness._util.arrays import Array


def _either_side(count: int, of: int) -> tuple[Array, Array, Array]:
    """For ``count`` even samples along ``of`` pixels: the pixel before, after, and the fraction."""
    place = np.clip((2 * np.arange(count) + 1) * of - count, 0, 2 * count * (of - 1))
    return place // (2 * count), -(-place // (2 * count)), place % (2 * count) / (2 * count)


def shrink(image: Array, scale: float) -> Array:
    """The pixel nearest each sample. A mean would invent levels along every edge, and any rule that
    looks at luminance would pull X-junctions apart."""
    picks = []
    for side in image.shape:
        count = max(1, round(side * scale))
        count += count % 2 and not side % 2  # no sample may fall between the two middle pixels
        before, after, fraction = _either_side(count, side)
        inward = np.arange(count) < count / 2  # a tie goes toward the middle
        picks.append(np.where((fraction > 0.5) | ((fraction == 0.5) & inward), after, before))
    return image[np.ix_(*picks)]


def expand(values: Array, small: Array, image: Array) -> Array:
    """Interpolate ``values``, trusting the samples whose luminance is most like the pixel's own."""
    if small.shape == image.shape:
        return values
    axes = []
    for count, of in zip(image.shape, small.shape, strict=True):
        before, after, fraction = _either_side(count, of)
        axes.append(((before, 1 - fraction), (after, fraction)))
    log_image, log_small = np.log10(image), np.log10(small)
    total, weights = np.zeros(image.shape), np.zeros(image.shape)
    for (y, near_y), (x, near_x) in product(*axes):
        unlike = log_image - log_small[y][:, x]
        weight = np.outer(near_y, near_x) / (unlike**2 + 1e-6)
        total += weight * values[y][:, x]
        weights += weight
    return total / weights
