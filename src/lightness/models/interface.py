"""What a model is, and the checks on what goes in and comes out."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError

Model: TypeAlias = Callable[[Array, float], Array]


def checked_image(luminance: Any, pixels_per_degree: float = 1.0) -> Array:
    image = np.asarray(luminance)
    if image.ndim != 2 or image.size == 0:
        raise InputError(
            f"A model takes a grey image of rows x columns, not shape {image.shape}. "
            "Convert a colour image to luminance first."
        )
    limits.require_at_most(image.size, limits.IMAGE_PIXELS, "The image's number of pixels")
    if image.dtype.kind not in "biuf" or not np.isfinite(image).all():
        raise InputError("The image holds NaN, infinity or something else that is not a number.")
    if not 0 < pixels_per_degree < np.inf:
        raise InputError(f"pixels_per_degree must be above 0, not {pixels_per_degree}.")
    return image.astype(float, copy=False)


def checked_output(output: Any, shape: tuple[int, ...], who: str) -> Array:
    result = np.asarray(output)
    if result.dtype.kind not in "biuf":
        kind = result.dtype if isinstance(output, np.ndarray) else type(output).__name__
        raise InputError(f"{who} gave {kind}. It must return one array of real numbers.")
    if result.shape != shape:
        fix = "Transpose it." if result.shape == shape[::-1] else "Crop, pad or squeeze it to fit."
        raise InputError(f"{who} gave shape {result.shape} for an image of shape {shape}. {fix}")
    if not np.isfinite(result).all():
        raise InputError(
            f"{who} gave NaN or infinity. Guard divisions and logarithms with a small constant, "
            "or raise lightness.CannotRun for an image that the model cannot take."
        )
    return result.astype(float, copy=False)


def is_uniform(image: Array) -> bool:
    """Whether it varies by no more than rounding error, which normalising would blow up."""
    lowest, highest = image.min(), image.max()
    return bool(highest - lowest <= 1e-12 * max(highest, -lowest))


def lit(image: Array, black_level: float) -> Array:
    """The image with black raised to a fraction of its maximum, for models that take logarithms."""
    if image.min() < 0 or image.max() == 0:
        raise CannotRun("This model needs light: no negative luminance, and not all black.")
    return np.maximum(image, black_level * image.max())
