"""The filters' responses to one image, each on the coarsest grid that can hold it."""

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness.models.odog.filters import SCALES, Bank, KeepsSmall
from lightness.models.odog.grids import Grid, sum_on

# A coarse grid is used only if it keeps all but this share of a response's energy.
LOST_ENERGY = 1e-5


class Responses:
    """``contrast`` is the image less its surround. Each response is worked out when first needed.

    With ``thin_finest``, the finest scale is kept on the grid of the next if this image allows it.
    That still leaves a sample to its SD, and saves half of all the work.
    """

    def __init__(self, contrast: Array, bank: Bank, thin_finest: bool) -> None:
        self.bank, self.peak = bank, max(contrast.max(), -contrast.min())
        spectrum = fft.rfft2(contrast.astype(bank.dtype), bank.padded, workers=-1)
        # For each scale, the step of the grid whose frequencies are used, and the grid kept.
        self._band_steps = self._steps_that_hold(spectrum)
        self.grids = [Grid(bank.shape, step) for step in self._band_steps]
        self.finest = min(self.grids)
        if thin_finest and self._finest_can_be_thinned(spectrum):
            # So few samples cannot be interpolated from one side only, and need a margin.
            self.finest = Grid(bank.shape, self._band_steps[1], margin=8)
            self.grids[:2] = self.finest, self.finest
        self._aligned = {
            (step, grid): self._aligned_with(grid, bank.low_frequencies(spectrum, step), step)
            for step, grid in set(zip(self._band_steps, self.grids, strict=True))
        }
        self._kept = KeepsSmall()

    def of(self, angle: int, scale: int) -> Array:
        """One filter's response, on ``grids[scale]``."""
        return self._kept.get_or_make((angle, scale), lambda: self._filtered(angle, scale))

    def total(self, angle: int) -> Array:
        """One orientation's response, summed over scales, on the grid ``finest``."""
        parts = ((self.grids[scale], self.of(angle, scale)) for scale in SCALES)
        return self._kept.get_or_make(angle, lambda: sum_on(self.finest, parts))

    def _steps_that_hold(self, spectrum: Array) -> list[int]:
        steps = [grid.step for grid in self.bank.grids]
        for scale, power in self.bank.power_if_cut.items():
            energy = power * (spectrum.real**2 + spectrum.imag**2)
            needed = (1 - LOST_ENERGY) * energy.sum(dtype=float)
            while self.bank.low_frequencies(energy, steps[scale]).sum(dtype=float) < needed:
                steps[scale] //= 2
        return steps

    def _finest_can_be_thinned(self, spectrum: Array) -> bool:
        finest, *others = self._band_steps
        if others[0] != 2 * finest or min(others) < others[0] or 1 in self.bank.power_if_cut:
            return False
        spectrum = self.bank.low_frequencies(spectrum, finest)
        energy = self.bank.finest_power * (spectrum.real**2 + spectrum.imag**2)
        # Near the border, interpolation errs by the ninth power of frequency over the grid's limit.
        fy, fx = abs(fft.fftfreq(len(energy))), np.linspace(0, 0.5, energy.shape[1])
        lost = sum(
            np.minimum(frequency / 0.25, 1) ** 18 @ energy.sum(axis=other_axis)
            for frequency, other_axis in ((fy, 1), (fx, 0))
        )
        return bool(lost <= 3 * LOST_ENERGY * energy.sum())

    def _aligned_with(self, grid: Grid, spectrum: Array, band_step: int) -> Array:
        """The image's spectrum, shifted so that its samples fall on the grid's."""
        spectrum = spectrum / (band_step * grid.step)
        fy = fft.fftfreq(len(spectrum), band_step)[:, None]
        fx = fft.rfftfreq(self.bank.padded[1])[: spectrum.shape[1]]
        for frequency, side in zip((fy, fx), grid.shape, strict=True):
            # An even kernel has no centre sample, and moves its output by half a pixel.
            shift = grid.centres(0)[0] + (0 if side % 2 else 0.5)
            spectrum *= np.exp(2j * np.pi * frequency * shift).astype(spectrum.dtype)
        return spectrum

    def _filtered(self, angle: int, scale: int) -> Array:
        band_step, grid = self._band_steps[scale], self.grids[scale]
        spectrum = self._aligned[band_step, grid] * self.bank.spectrum(angle, scale, band_step)
        thinning = grid.step // band_step
        if thinning == 2:  # folding a spectrum in half keeps every other row of its image
            half = len(spectrum) // 2
            spectrum = spectrum[:half] + spectrum[half:]
        rows, columns = grid.size
        spectrum = fft.ifft(spectrum, axis=0, overwrite_x=True)[:rows]
        wide = fft.irfft(spectrum, self.bank.padded[1] // band_step)
        return wide[:, : columns * thinning : thinning].copy()
