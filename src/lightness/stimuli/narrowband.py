"""Noise in a narrow band of spatial frequencies, as Betz et al. (2015) made it."""

from functools import lru_cache

import numpy as np
from scipy import fft

from lightness._util.arrays import Array


@lru_cache(maxsize=18)  # betz-2015 adds the same 18 fields to each of its gratings
def narrowband_noise(
    side_px: int, pixels_per_degree: float, centre_cpd: float, most_sds: float, seed: int
) -> Array:
    """Random phases under a Gaussian band, with an SD of 1. An extreme field is drawn again."""
    rng = np.random.default_rng([seed, round(100 * centre_cpd)])
    fy, fx = fft.fftfreq(side_px)[:, None], fft.rfftfreq(side_px)
    frequency_cpd = np.hypot(fy, fx) * pixels_per_degree
    amplitude = 2 ** (-0.5 * ((frequency_cpd - centre_cpd) / (centre_cpd / 3)) ** 2)
    amplitude[0, 0] = 0
    while True:
        spectrum = fft.rfft2(rng.standard_normal((side_px, side_px)), workers=-1)
        spectrum *= amplitude / abs(spectrum)
        field = fft.irfft2(spectrum, (side_px, side_px), overwrite_x=True, workers=-1)
        field /= field.std()
        if abs(field).max() <= most_sds:
            field.flags.writeable = False  # it is remembered
            return field
