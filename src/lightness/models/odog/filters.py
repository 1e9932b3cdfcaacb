"""The 42 filters of Blakeslee & McCourt (1999), as spectra."""

from collections.abc import Callable
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness.models.odog.grids import Grid, coarsest_step, gaussian

ANGLES = np.radians([0, 30, 60, 90, 120, 150])
SCALES = range(7)
SIGMAS_DEG = 3 / np.sqrt(2) * 2.0 ** (np.array(SCALES) - 6)
WEIGHTS = np.round(2 ** (-0.1 * (np.array(SCALES) - 3)), 5)
KEPT_BYTES = 270_000_000  # enough for all spectra of 1024 x 1024 pixels, in double precision


class Precision(NamedTuple):
    dtype: type
    coarse_grids: bool


class KeepsSome:
    """A cache that stops growing when full, so that a large image costs time and not memory."""

    def __init__(self, most_bytes: int) -> None:
        self._arrays: dict[object, Array] = {}
        self._free_bytes = most_bytes

    def get_or_make(self, key: object, make: Callable[[], Array]) -> Array:
        array = self._arrays.get(key)
        return self.offer(key, make()) if array is None else array

    def offer(self, key: object, array: Array) -> Array:
        if key not in self._arrays and array.nbytes <= self._free_bytes:
            self._arrays[key] = array
            self._free_bytes -= array.nbytes
        return array


def with_low_frequencies(spectrum: Array, low: Array) -> Array:
    """The sum of two spectra, of which the second may be that of a coarser grid."""
    rows, columns = len(low) // 2, low.shape[1]
    total = spectrum.copy()
    total[:rows, :columns] += low[:rows]
    total[-rows:, :columns] += low[rows:]
    return total


class Bank:
    """The filters for one size of image. Kernels are as large as the image."""

    def __init__(self, shape: tuple[int, int], pixels_per_degree: float, precision: Precision):
        self.shape, self.dtype = shape, precision.dtype
        self.pixels_per_degree, self.sigmas_px = pixels_per_degree, SIGMAS_DEG * pixels_per_degree
        self.coarsest = coarsest_step(shape) if precision.coarse_grids else 1
        self.grids = [Grid.for_blur(shape, sigma, self.coarsest) for sigma in self.sigmas_px]
        # 1.5 times the image keeps a circular transform from wrapping into it.
        unit = 2 * self.coarsest
        self.padded = [unit * fft.next_fast_len(-(-3 * n // (2 * unit)), True) for n in shape]
        self._spectra = KeepsSome(KEPT_BYTES)
        # A kernel that the image's size cuts short passes some of every frequency.
        self.power_if_cut = {
            scale: self._power(scale)
            for scale, sigma in enumerate(self.sigmas_px)
            if self.coarsest > 1 and self._reach_px(sigma) > min(shape) / 2
        }

    @cached_property
    def finest_power(self) -> Array:
        """The squared spectra of the finest scale on its grid, summed over orientations."""
        return reduce(np.add, (self.spectrum(t, 0, self.grids[0].step) ** 2 for t in range(6)))

    def low_frequencies(self, spectrum: Array, step: int) -> Array:
        """The part of a spectrum that a grid of this step can hold."""
        if step == 1:
            return spectrum
        rows, columns = (n // (2 * step) for n in self.padded)
        return np.concatenate([spectrum[:rows, : columns + 1], spectrum[-rows:, : columns + 1]])

    def spectrum(self, angle: int, scale: int, step: int) -> Array:
        """At the frequencies that a grid of this step can hold."""
        if angle <= 3:
            key = angle, scale, step
            return self._spectra.get_or_make(key, lambda: self._transformed(*key))
        return self._mirrored(self.spectrum(6 - angle, scale, step))

    def _mirrored(self, spectrum: Array) -> Array:
        """120 and 150 degrees are 60 and 30 upside down."""
        mirrored = spectrum[-np.arange(len(spectrum))]
        if self.shape[0] % 2 == 0:  # with no centre sample, the Nyquist row changes sign
            mirrored[len(mirrored) // 2] *= -1
        return mirrored

    def _power(self, scale: int) -> Array:
        """The squared spectra of one scale, summed over orientations and their mirror images."""
        power = np.zeros((self.padded[0], self.padded[1] // 2 + 1), np.float32)
        step = self.grids[scale].step
        for angle in range(4):
            spectrum = self._transformed(angle, scale, 1)
            if step > 1:
                self._spectra.offer((angle, scale, step), self.low_frequencies(spectrum, step))
            power += spectrum**2
        return power + power[-np.arange(len(power))]

    def _reach_px(self, sigma_px: float) -> float:
        """Beyond this a kernel is below rounding error, even along its long axis."""
        return 2 * sigma_px * np.sqrt(-2 * np.log(np.finfo(self.dtype).eps / 100)) + 1

    def _transformed(self, angle: int, scale: int, step: int) -> Array:
        y, x = (np.arange(side) - (side - 1) / 2 for side in self.shape)
        reach = self._reach_px(self.sigmas_px[scale])
        y, x = y[abs(y) < reach], x[abs(x) < reach]
        spectrum = fft.rfft(self._kernel(angle, scale, y[:, None], x), self.padded[1])
        # About its own middle a kernel is symmetric, so its spectrum is real.
        fx = fft.rfftfreq(self.padded[1])[: self.padded[1] // (2 * step) + 1]
        spectrum = spectrum[:, : len(fx)] * np.exp(-2j * np.pi * fx * x[0]).astype(spectrum.dtype)
        spectrum = fft.fft(spectrum, self.padded[0], axis=0, overwrite_x=True)
        fy = fft.fftfreq(self.padded[0])[:, None]
        spectrum *= np.exp(-2j * np.pi * fy * y[0]).astype(spectrum.dtype)
        return np.ascontiguousarray(self.low_frequencies(spectrum.real, step))

    def _kernel(self, angle: int, scale: int, y: Array, x: Array) -> Array:
        sigma, cos, sin = self.sigmas_px[scale], np.cos(ANGLES[angle]), np.sin(ANGLES[angle])
        across = (x * cos).astype(self.dtype) - (y * sin).astype(self.dtype)
        along = (x * sin).astype(self.dtype) + (y * cos).astype(self.dtype)
        surround = gaussian(across**2 + along**2 / 4, sigma)
        surround *= float(WEIGHTS[scale] / surround.sum(dtype=float))
        down, right = gaussian(y**2, sigma), gaussian(x**2, sigma)
        down *= WEIGHTS[scale] / (down.sum() * right.sum())
        return down.astype(self.dtype) * right.astype(self.dtype) - surround


filter_bank = lru_cache(maxsize=1)(Bank)
