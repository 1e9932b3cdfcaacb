"""The 42 filters (Blakeslee & McCourt 1999), and their responses to an image."""

from functools import lru_cache
from itertools import product

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness._util.threads import thread_map
from lightness.models.odog.grids import Grid, coarsest_step, gaussian

ANGLES = np.radians([0, 30, 60, 90, 120, 150])
SCALES = np.arange(7)
SIGMAS_DEG = 3 / np.sqrt(2) * 2.0 ** (SCALES - 6)
WEIGHTS = np.round(2 ** (-0.1 * (SCALES - 3)), 5)

# A coarse grid is used only if it keeps all but this share of a response's energy.
LOST_ENERGY = 1e-5


class Bank:
    """The filters' spectra for one size of image. Kernels are as large as the image.

    Only 0 to 90 degrees are kept: 120 and 150 are mirror images of 60 and 30.
    """

    def __init__(self, shape: tuple[int, int], pixels_per_degree: float, exact: bool) -> None:
        self.shape = shape
        self.sigmas_px = SIGMAS_DEG * pixels_per_degree
        self.dtype = np.float64 if exact else np.float32
        self.coarsest = 1 if exact else coarsest_step(shape)
        # 1.5 times the image keeps a circular transform from wrapping into it.
        unit = 2 * self.coarsest
        self.padded = [unit * fft.next_fast_len(-(-3 * n // (2 * unit)), True) for n in shape]
        self.fy, self.fx = fft.fftfreq(self.padded[0])[:, None], fft.rfftfreq(self.padded[1])
        self.spectra = np.empty((4, 7, len(self.fy), len(self.fx)), self.dtype)
        thread_map(self._build, product(range(4), SCALES))
        self.summed = self.spectra.sum(axis=1)
        self.power = np.einsum("tsyx,tsyx->syx", self.spectra, self.spectra)
        self.power += self.power[:, -np.arange(len(self.fy))]

    def _build(self, which: tuple[int, int]) -> None:
        angle, scale = which
        y, x = (np.arange(n) - (n - 1) / 2 for n in self.shape)
        sigma = self.sigmas_px[scale]
        cos, sin = np.cos(ANGLES[angle]), np.sin(ANGLES[angle])
        # Past nine SDs of its long axis a kernel is zero, even in double precision.
        y, x = y[abs(y) < 18 * sigma + 1, None], x[abs(x) < 18 * sigma + 1]
        centre = gaussian(x**2 + y**2, sigma)
        surround = gaussian((x * cos - y * sin) ** 2 + (x * sin + y * cos) ** 2 / 4, sigma)
        kernel = WEIGHTS[scale] * (centre / centre.sum() - surround / surround.sum())
        # About its own middle a kernel is symmetric, so its spectrum is real.
        rows = fft.rfft(kernel.astype(self.dtype), self.padded[1])
        rows *= np.exp(-2j * np.pi * self.fx * x[0])
        spectrum = fft.fft(rows, self.padded[0], axis=0, overwrite_x=True)
        spectrum *= np.exp(-2j * np.pi * self.fy * y[0])
        self.spectra[angle, scale] = spectrum.real


filter_bank = lru_cache(maxsize=1)(Bank)  # 0.2 GB at 1024 x 1024, so only the last is kept


class Responses:
    """One image's spectrum, from which a filter's response can be had on any grid."""

    def __init__(self, contrast: Array, bank: Bank) -> None:
        self.bank = bank
        self.spectrum = fft.rfft2(contrast.astype(bank.dtype), bank.padded, workers=-1)
        self.peak = abs(contrast).max()
        self._cropped: dict[int, Array] = {}

    def grid_for(self, scale: int) -> Grid:
        """The coarsest grid that holds this scale's response to this image."""
        grid = Grid.for_blur(self.bank.shape, self.bank.sigmas_px[scale], self.bank.coarsest)
        if grid.step > 1:
            energy = self.bank.power[scale] * (self.spectrum.real**2 + self.spectrum.imag**2)
            needed = (1 - LOST_ENERGY) * energy.sum(dtype=float)
            while grid.step > 1 and self._crop(energy, grid.step).sum(dtype=float) < needed:
                grid = Grid(grid.shape, grid.step // 2)
        return grid

    def total(self, angle: int) -> Array:
        """One orientation's response, summed over scales, at every pixel."""
        return self._filtered(
            self.bank.summed[min(angle, 6 - angle)], angle, Grid(self.bank.shape, 1)
        )

    def mixed(self, angle: int, weights: Array, grid: Grid) -> Array:
        """A weighted sum of one orientation's responses over scales, on a grid."""
        kept = np.flatnonzero(weights > np.finfo(self.bank.dtype).eps)
        spectra = self.bank.spectra[min(angle, 6 - angle), kept[0] : kept[-1] + 1]
        weights = weights[kept].astype(spectra.dtype)
        transfer = np.einsum("s,syx->yx", weights, self._crop(spectra, grid.step))
        return self._filtered(transfer, angle, grid)

    def _crop(self, spectrum: Array, step: int) -> Array:
        """The frequencies that a grid of this step can hold."""
        if step == 1:
            return spectrum
        rows, columns = (n // (2 * step) for n in self.bank.padded)
        low = spectrum[..., : columns + 1]
        return np.concatenate([low[..., :rows, :], low[..., -rows:, :]], axis=-2)

    def _filtered(self, transfer: Array, angle: int, grid: Grid) -> Array:
        if angle > 3:
            transfer = transfer[-np.arange(len(transfer))]
            if self.bank.shape[0] % 2 == 0:  # with no centre sample, the Nyquist row changes sign
                transfer[len(transfer) // 2] *= -1
        if grid.step not in self._cropped:
            self._cropped[grid.step] = self._aligned(grid)
        spectrum = fft.ifft(self._cropped[grid.step] * transfer, axis=0, overwrite_x=True)
        rows, columns = grid.size
        return fft.irfft(spectrum[:rows], self.bank.padded[1] // grid.step)[:, :columns]

    def _aligned(self, grid: Grid) -> Array:
        """The image's spectrum, shifted so that its samples fall on the grid's."""
        spectrum = self._crop(self.spectrum, grid.step) / grid.step**2
        rows = spectrum.shape[0]
        frequencies = fft.fftfreq(rows, grid.step)[:, None], self.bank.fx[: spectrum.shape[1]]
        for frequency, side in zip(frequencies, grid.shape, strict=True):
            # An even kernel has no centre sample, and moves its output by half a pixel.
            shift = grid.centres(0)[0] + (1 - side % 2) / 2
            spectrum *= np.exp(2j * np.pi * frequency * shift).astype(spectrum.dtype)
        return spectrum
