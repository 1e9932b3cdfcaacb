"""Names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]


def enlarge(image: Array, factor: int) -> Array:
    """Repeat every pixel, which adds no level that the image did not have."""
    return image.repeat(factor, axis=0).repeat(factor, axis=1)
