"""The filters' responses to one image, each on the coarsest grid that can hold it."""

from functools import reduce

import numpy as np
from scipy import fft

from lightness._util.arrays import Array
from lightness.models.odog.filters import Bank, KeepsSome, with_low_frequencies
from lightness.models.odog.grids import Grid, sum_on

# A coarse grid is used only if it keeps all but this share of a response's energy.
LOST_ENERGY = 1e-5
_KEPT_BYTES = 100_000_000


class Responses:
    """``contrast`` is the image less its surround. Each response is worked out when first needed.

    With ``thin_finest``, the finest scale is kept on the grid of the next if this image allows it.
    That still leaves a sample to its SD, and saves half of all the work.
    """

    def __init__(self, contrast: Array, bank: Bank, thin_finest: bool) -> None:
        self.bank, self.peak = bank, max(contrast.max(), -contrast.min())
        spectrum = fft.rfft2(contrast.astype(bank.dtype), bank.padded, workers=-1)
        power = spectrum.real**2 + spectrum.imag**2
        # For each scale, the step of the grid whose frequencies are used, and the grid kept.
        self._band_steps = self._steps_that_hold(power)
        self.grids = [Grid(bank.shape, step) for step in self._band_steps]
        self.finest = min(self.grids)
        if thin_finest and self._finest_can_be_thinned(power):
            # So few samples cannot be interpolated from one side only, and need a margin.
            self.finest = Grid(bank.shape, self._band_steps[1], margin=8)
            self.grids[:2] = self.finest, self.finest
        self._aligned = {
            (step, grid): self._aligned_with(grid, bank.low_frequencies(spectrum, step), step)
            for step, grid in set(zip(self._band_steps, self.grids, strict=True))
        }
        self._kept = KeepsSome(_KEPT_BYTES)

    def of(self, angle: int, scale: int) -> Array:
        """One filter's response, on ``grids[scale]``."""
        return self._summed(angle, (scale,))

    def total(self, angle: int) -> Array:
        """One orientation's response, summed over scales, on the grid ``finest``.

        It takes one transform for the scales that need most frequencies, and one for the rest.
        """
        steps = self._band_steps
        scales = sorted(range(len(steps)), key=lambda scale: steps[scale])
        count = steps.count(min(steps))
        groups = filter(None, (tuple(scales[:count]), tuple(scales[count:])))
        parts = ((self.grids[group[0]], self._summed(angle, group)) for group in groups)
        return sum_on(self.finest, parts)

    def _summed(self, angle: int, scales: tuple[int, ...]) -> Array:
        return self._kept.get_or_make((angle, scales), lambda: self._filtered(angle, scales))

    def _steps_that_hold(self, power: Array) -> list[int]:
        steps = [grid.step for grid in self.bank.grids]
        for scale, passed in self.bank.power_if_cut.items():
            energy = passed * power
            needed = (1 - LOST_ENERGY) * energy.sum(dtype=float)
            while self.bank.low_frequencies(energy, steps[scale]).sum(dtype=float) < needed:
                steps[scale] //= 2
        return steps

    def _finest_can_be_thinned(self, power: Array) -> bool:
        finest, *others = self._band_steps
        if others[0] != 2 * finest or min(others) < others[0] or 1 in self.bank.power_if_cut:
            return False
        energy = self.bank.finest_power * self.bank.low_frequencies(power, finest)
        # Near the border, interpolation errs by the ninth power of frequency over the grid's limit.
        fy, fx = abs(fft.fftfreq(len(energy))), np.linspace(0, 0.5, energy.shape[1])
        lost = sum(
            np.minimum(frequency / 0.25, 1) ** 18 @ energy.sum(axis=other_axis)
            for frequency, other_axis in ((fy, 1), (fx, 0))
        )
        return bool(lost <= 3 * LOST_ENERGY * energy.sum())

    def _aligned_with(self, grid: Grid, spectrum: Array, band_step: int) -> Array:
        """The image's spectrum, shifted so that its samples fall on the grid's."""

        def shift(frequency: Array, side: int) -> Array:
            # An even kernel has no centre sample, and moves its output by half a pixel.
            pixels = grid.centres(0)[0] + (0 if side % 2 else 0.5)
            return np.exp(2j * np.pi * frequency * pixels).astype(spectrum.dtype)

        fy = fft.fftfreq(len(spectrum), band_step)[:, None]
        fx = fft.rfftfreq(self.bank.padded[1])[: spectrum.shape[1]]
        aligned = spectrum * (shift(fy, grid.shape[0]) / (band_step * grid.step))
        aligned *= shift(fx, grid.shape[1])
        return aligned

    def _filtered(self, angle: int, scales: tuple[int, ...]) -> Array:
        """The summed response of these scales, on the grid of the first, which is the finest."""
        band_step, grid = self._band_steps[scales[0]], self.grids[scales[0]]
        filters = (self.bank.spectrum(angle, scale, self._band_steps[scale]) for scale in scales)
        spectrum = self._aligned[band_step, grid] * reduce(with_low_frequencies, filters)
        thinning = grid.step // band_step
        if thinning == 2:  # folding a spectrum in half keeps every other row of its image
            half = len(spectrum) // 2
            spectrum = spectrum[:half] + spectrum[half:]
        rows, columns = grid.size
        spectrum = fft.ifft(spectrum, axis=0, overwrite_x=True)[:rows]
        wide = fft.irfft(spectrum, self.bank.padded[1] // band_step)
        return wide[:, : columns * thinning : thinning].copy()
