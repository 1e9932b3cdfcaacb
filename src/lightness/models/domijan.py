"""Domijan (2015): luminance and contrast signals fill in up to the contours that stand out.

It follows the Python port of the author's program by Lynn Schmittwilken, whose constants differ
from the paper's where noted. Sizes are in pixels, and black, grey and white are 1, 5 and 9.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import ndimage

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness._util.threads import thread_map
from lightness.models.compiled import compiled
from lightness.models.interface import checked_image, is_uniform
from lightness.models.resampling import resampled

_BLACK, _GREY, _WHITE = 1.0, 5.0, 9.0
_MARGIN = (9, 11)  # pixels of grey before and after the image
_FILLING_THRESHOLD, _SATURATION = 3.0, 14.0
_FILLING_ROUNDS = 300  # the paper: 200
_FACILITATION_ROUNDS = 20
# Across and along a contour.
_LOCAL_FIELD = (3, 9)
_GLOBAL_FIELD = (11, 31)  # the paper: 9 x 21


@dataclass(frozen=True)
class Domijan:
    """The output runs from 0 to 1.

    The parameters are our extension to images other than the author's. One whose longer side
    exceeds ``working_side`` pixels is sampled down to that. ``black`` and ``white`` are the
    luminances that become 1 and 9; by default, the image's lowest and highest.
    """

    working_side: int = 256
    black: float | None = None
    white: float | None = None

    def __post_init__(self) -> None:
        if not 16 <= self.working_side <= 1024:
            raise InputError(f"working_side must be from 16 to 1024, not {self.working_side}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        if is_uniform(image):
            return np.zeros(image.shape)
        black = image.min() if self.black is None else self.black
        white = image.max() if self.white is None else self.white
        if not -np.inf < black < white < np.inf:
            raise InputError(f"domijan needs black below white, not {black:g} and {white:g}.")
        scale = min(1.0, self.working_side / max(image.shape))
        small = resampled(image, tuple(max(1, round(side * scale)) for side in image.shape))
        levels = np.interp(small, [black, white], [_BLACK, _WHITE])
        return resampled(_brightness(levels), image.shape)


def _brightness(levels: Array) -> Array:
    contrast, luminance = _retina(np.pad(levels, _MARGIN, constant_values=_GREY))
    on = 3 * _rectified(contrast) + _rectified(luminance)
    off = 3 * _rectified(-contrast) + _rectified(10 - luminance)
    horizontal, vertical = thread_map(_horizontal_contours, (contrast, contrast.T))
    on, off = thread_map(partial(_filled_in, contours=horizontal + vertical.T), (on, off))
    brightness = (on - off).astype(float)
    brightness += abs(brightness.min())
    inside = slice(_MARGIN[0], -_MARGIN[1])
    return brightness[inside, inside] / (brightness.max() or 1)


def _rectified(signal: Array) -> Array:
    return np.maximum(signal, 0)


def _retina(levels: Array) -> tuple[Array, Array]:
    """The contrast and the luminance signal: centre against surround, with shunting inhibition."""

    def blurred(sd: float) -> Array:
        density = np.exp(-(np.arange(-7, 8) ** 2) / (2 * sd**2)) / (sd * np.sqrt(2 * np.pi))
        # Beyond its margin, too, the image is grey.
        return _GREY * density.sum() ** 2 + _convolved(levels - _GREY, density, density)

    def opposed(centre: Array, surround: Array) -> Array:
        return 100 * (centre - surround) / (100 + centre + surround)

    centre, surround = blurred(0.5), blurred(1.5)
    contrast = opposed(centre, 1.03361 * surround)
    return contrast, opposed(1.6 * centre, 0.5 * surround)  # the paper: 3 and 1


def _convolved(image: Array, down: Array, across: Array) -> Array:
    """With a separable kernel, and zeros outside the image."""
    image = ndimage.convolve1d(image, down, axis=0, mode="constant")
    return ndimage.convolve1d(image, across, axis=1, mode="constant")


def _horizontal_contours(contrast: Array) -> Array:
    """1 where a contour is nearly as strong as any that it is joined to, and 0 elsewhere."""
    offsets = np.arange(-10, 11)
    across = np.sin(offsets / 2) * np.exp(-((offsets / 0.5) ** 2) / 2)
    along = np.exp(-((offsets / 1.5) ** 2) / 2)
    strength = np.zeros_like(contrast)
    for gabor in (across, -across):  # a simple cell needs ON on one side and OFF on the other
        on_side = _convolved(contrast, _rectified(gabor), along)
        off_side = _convolved(-contrast, _rectified(-gabor), along)
        strength += _rectified(2 * np.minimum(on_side, off_side) - 0.05)

    present = strength > 0
    local = ndimage.maximum_filter(strength, _LOCAL_FIELD) * present
    strongest = local
    for _ in range(_FACILITATION_ROUNDS):
        before, strongest = strongest, ndimage.maximum_filter(strongest, _GLOBAL_FIELD) * present
        if np.array_equal(before, strongest):
            break
    return (local / (0.01 + strongest) > 0.6).astype(np.float32)


def _filled_in(signal: Array, contours: Array) -> Array:
    """Each active pixel takes on its strongest neighbour, unless both lie on contours."""
    # With a silent frame round the image, a pixel's neighbours are at fixed steps in a flat array.
    width = signal.shape[1] + 2
    activity = np.pad(np.clip(signal, 0, _SATURATION), 1).astype(np.float32).ravel()
    active, contours = np.pad(signal > _FILLING_THRESHOLD, 1).ravel(), np.pad(contours, 1).ravel()
    steps = np.array([-width, -1, 1, width])
    gains = [active / (1 + 10 * contours * np.roll(contours, -step)) for step in steps]
    _spread(activity, np.stack(gains, axis=1), steps)
    return _rectified(activity.reshape(-1, width)[1:-1, 1:-1] - _FILLING_THRESHOLD)


@compiled
def _spread(activity: Array, gains: Array, steps: Array) -> None:
    """In place. Only a pixel that rose in one round has something new to offer in the next."""
    offering = np.flatnonzero(activity)
    risen, last_rise = np.empty(len(activity), np.int64), np.full(len(activity), -1)
    for done in range(_FILLING_ROUNDS):
        offers, count = activity[offering], 0
        for i, there in enumerate(offering):
            for k, step in enumerate(steps):
                here = there - step
                offer = gains[here, k] * offers[i]
                if offer > activity[here]:
                    activity[here] = offer
                    if last_rise[here] < done:
                        last_rise[here], risen[count] = done, here
                        count += 1
        offering = risen[:count].copy()
