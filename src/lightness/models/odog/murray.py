"""ODOG as Murray (2020) ran it, after the notebooks of Blakeslee, Cope & McCourt (2016)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness.models.interface import checked_image
from lightness.models.odog.filters import ANGLES, SCALES


@dataclass(frozen=True)
class MurrayOdog:
    """It differs from ``Odog`` in wider kernels, wrapping edges, and output in luminance units."""

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        spectrum = fft.rfft2(image - image.mean())  # which gives every response a mean of zero
        filters = _spectra(image.shape, pixels_per_degree)
        totals = fft.irfft2(spectrum * filters, image.shape, workers=-1)
        sds = totals.std(axis=(1, 2))
        gains = np.divide(sds.mean(), sds, out=np.zeros(6), where=sds > 1e-12 * abs(image).max())
        return np.tensordot(gains, totals, 1)


@lru_cache(maxsize=1)
def _spectra(shape: tuple[int, int], pixels_per_degree: float) -> Array:
    y, x = (fft.ifftshift(np.arange(n) - n // 2) for n in shape)
    kernels = np.zeros((6, *shape))
    for kernel, angle in zip(kernels, ANGLES, strict=True):
        across = (x * np.cos(angle) - y[:, None] * np.sin(angle)) ** 2
        along = (x * np.sin(angle) + y[:, None] * np.cos(angle)) ** 2
        for scale in SCALES:
            variance = (3 * 2.0 ** (scale - 6) * pixels_per_degree) ** 2
            centre = np.exp(-(across + along) / (2 * variance))
            surround = np.exp(-(across + along / 4) / (2 * variance)) / 2
            kernel += 2 ** (-0.1 * (scale - 3)) * (centre - surround) / (2 * np.pi * variance)
    return fft.rfft2(kernels)
