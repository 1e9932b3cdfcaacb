"""Dakin & Bex (2003): reweight frequency bands until the image has a natural scene's spectrum.

It follows the implementation that Betz, Shapley, Wichmann & Maertens (2015) ran.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.models.interface import checked_image, is_uniform

_SLOPE_TOLERANCE = 0.001
_MOST_ROUNDS = 100
_EMPTY_BAND = 1e-20  # of the strongest band's variance: nothing but rounding error
_RADII = 2**13


@dataclass(frozen=True)
class DakinBex:
    """``bandwidth`` is that of the log-Gabor filters. The paper says 1, but Betz et al. needed 2
    to reproduce it. ``slope`` is the goal for log band variance against log frequency.

    Frequencies are in cycles an image, so pixels per degree play no part.
    """

    bandwidth: float = 2.0
    slope: float = -0.04

    def __post_init__(self) -> None:
        if not (0 < self.bandwidth < np.inf and np.isfinite(self.slope)):
            raise InputError("dakin-bex needs a bandwidth above 0 and a finite slope.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        image = checked_image(luminance, pixels_per_degree)
        if is_uniform(image):
            return np.zeros(image.shape)
        spectrum = fft.rfft2(image, workers=-1)
        spectrum[0, 0] = 0
        log_radius = _log_radius(image.shape)

        # Every filter is isotropic, so the search needs only the power at each radius.
        side = max(image.shape)
        log_radii = np.linspace(0, np.log(side), _RADII)
        power = _radial_power(spectrum, image.shape[1], log_radius / log_radii[1])
        log_centres = np.arange(2 * int(np.log2(side / 2)) + 1) * np.log(2) / 2
        sd = self.bandwidth * np.sqrt(2 * np.log(2)) / 4
        filters = np.exp(-((log_radii - log_centres[:, None]) ** 2) / (2 * sd**2))

        spectrum *= np.interp(log_radius, log_radii, self._gain(filters, log_centres, power))
        return fft.irfft2(spectrum, image.shape, workers=-1, overwrite_x=True)

    def _gain(self, filters: Array, log_centres: Array, power: Array) -> Array:
        """At each radius, the sum of the filters once they are weighted to give ``slope``."""
        variances = filters**2 @ power
        used = variances > _EMPTY_BAND * variances.max()
        filters, log_centres = filters[used], log_centres[used]
        equalising = np.sqrt(variances.mean() / variances[used])
        exponent = 0.0
        for _ in range(_MOST_ROUNDS if used.sum() > 1 else 0):
            gain = (equalising * np.exp(-exponent * log_centres)) @ filters
            log_variances = np.log(filters**2 @ (power * gain**2))
            excess = np.polyfit(log_centres, log_variances, 1)[0] - self.slope
            if abs(excess) < _SLOPE_TOLERANCE:
                return gain
            exponent += excess / 2
            if abs(exponent) > 10:
                break
        # No weights give that slope to an image of few frequencies, such as a plain grating.
        return equalising @ filters


def _log_radius(shape: tuple[int, ...]) -> Array:
    """The log of each coefficient's frequency, in cycles along the longer side."""
    squared = fft.fftfreq(shape[0])[:, None] ** 2 + fft.rfftfreq(shape[1]) ** 2
    return np.log(np.maximum(squared * max(shape) ** 2, 1)) / 2


def _radial_power(spectrum: Array, columns: int, place: Array) -> Array:
    """Share each coefficient's power between the two radii on either side of its ``place``."""
    power = spectrum.real**2 + spectrum.imag**2
    power[:, 1 : (columns + 1) // 2] *= 2  # these stand for their mirror images too
    below = place.astype(int).ravel()
    to_above = power.ravel() * (place.ravel() - below)
    return np.bincount(below, power.ravel() - to_above, _RADII) + np.bincount(
        below + 1, to_above, _RADII
    )
