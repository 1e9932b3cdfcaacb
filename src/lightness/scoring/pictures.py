"""Small copies of a stimulus and of a model's output, to look at. Their size is fixed."""

from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array, Mask
from lightness.scoring.presentation import View

_THUMBNAIL_PX = 160
PROFILE_SAMPLES = 320


class Picture(NamedTuple):
    thumbnail: Array  # from 0 to 255
    profile: Array  # the values along the line through both targets


class StimulusPicture(NamedTuple):
    picture: Picture
    line: Array  # samples x (y, x), as fractions of height and width
    targets: Array  # thumbnails of the lighter and the darker target's mask
    on_targets: Mask  # for each of the two, which samples of the line lie on it


def picture_of(image: Array, line: Array, is_light: bool = False) -> Picture:
    return Picture(thumbnail(image, is_light), _along(image, line).astype(np.float32))


def stimulus_picture(view: View) -> StimulusPicture:
    line, masks = line_through_targets(view), (view.lighter, view.darker)
    return StimulusPicture(
        picture_of(view.luminance, line, is_light=True),
        line,
        np.array([thumbnail(mask, is_light=True) > 0 for mask in masks]),
        np.array([_along(mask, line) for mask in masks]),
    )


def thumbnail(image: Array, is_light: bool = False) -> Array:
    """Light is scaled from zero, so that a low contrast looks low."""
    from PIL import Image

    small = Image.fromarray(image.astype(np.float32))
    small.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX), Image.Resampling.BOX, reducing_gap=None)
    values = np.asarray(small)
    values = values if is_light else values - values.min()
    return np.rint(255 * values / (values.max() or 1)).astype(np.uint8)


def line_through_targets(view: View) -> Array:
    """From edge to edge of the picture, through the inmost point of each target."""
    start, end = sorted((_inmost(view.lighter), _inmost(view.darker)), key=lambda p: (p[1], p[0]))
    step = end - start
    moving = step != 0
    at_edges = (np.array([[0.0], [1.0]]) - start[moving]) / step[moving]
    first, last = at_edges.min(axis=0).max(), at_edges.max(axis=0).min()
    return start + np.linspace(first, last, PROFILE_SAMPLES)[:, None] * step


def _along(image: Array, line: Array) -> Array:
    pixels = np.clip((line * image.shape).astype(int), 0, np.array(image.shape) - 1)
    return image[tuple(pixels.T)]


def _inmost(mask: Mask) -> Array:
    """A centroid would miss a ring. A large target is looked at coarsely, to save time."""
    from scipy.ndimage import distance_transform_cdt

    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    step = max(1, int(np.sqrt(np.count_nonzero(mask)) / 64))
    left = columns[0] + (mask[rows[0]].argmax() - columns[0]) % step  # so that one pixel is hit
    box = mask[rows[0] : rows[-1] + 1 : step, left : columns[-1] + 1 : step]
    depth = distance_transform_cdt(np.pad(box, 1))[1:-1, 1:-1]
    deepest = np.argwhere(depth == depth.max())
    middle = deepest[np.square(deepest - deepest.mean(axis=0)).sum(axis=1).argmin()]
    return (middle * step + [rows[0], left] + 0.5) / mask.shape
