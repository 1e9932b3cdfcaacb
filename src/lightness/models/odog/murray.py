"""ODOG as Murray (2020) ran it, after the notebooks of Blakeslee, Cope & McCourt (2016)."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness.models.interface import checked_image
from lightness.models.odog.filters import ANGLES, KEPT_BYTES, SCALES, KeepsSome


@dataclass(frozen=True)
class MurrayOdog:
    """It differs from ``Odog`` in wider kernels, wrapping edges, and output in luminance units."""

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        spectrum = fft.rfft2(image - image.mean())  # which gives every response a mean of zero
        output, sds = np.zeros(image.shape), []
        for angle in ANGLES:
            transfer = _spectra(image.shape, pixels_per_degree).get_or_make(
                angle, partial(_spectrum, image.shape, pixels_per_degree, angle)
            )
            total = fft.irfft2(spectrum * transfer, image.shape, workers=-1)
            sds.append(total.std())
            if sds[-1] > 1e-12 * abs(image).max():
                output += total / sds[-1]
        return output * np.mean(sds)


@lru_cache(maxsize=1)
def _spectra(shape: tuple[int, ...], pixels_per_degree: float) -> KeepsSome:
    """The cache for one size of image."""
    return KeepsSome(KEPT_BYTES)


def _spectrum(shape: tuple[int, ...], pixels_per_degree: float, angle: float) -> Array:
    """Of one orientation's kernels, summed over scales."""
    y, x = (fft.ifftshift(np.arange(side) - side // 2) for side in shape)
    across = (x * np.cos(angle) - y[:, None] * np.sin(angle)) ** 2
    along = (x * np.sin(angle) + y[:, None] * np.cos(angle)) ** 2
    kernel = np.zeros(shape)
    for scale in SCALES:
        variance = (3 * 2.0 ** (scale - 6) * pixels_per_degree) ** 2
        difference = np.exp(-(across + along) / (2 * variance))
        difference -= np.exp(-(across + along / 4) / (2 * variance)) / 2
        kernel += 2 ** (-0.1 * (scale - 3)) / (2 * np.pi * variance) * difference
    return fft.rfft2(kernel)
