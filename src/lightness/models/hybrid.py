"""``hybrid``: inferred illumination everywhere, and assimilation in the greys within a pattern.

With I the luminance over its mean and R the reflectance from ``mir``:

    output = I + reflectance_weight R
           + gate (blur_weight blur + spread_weight spread + contrast_weight contrast)

docs/hybrid.md has each part's equation and picture. analysis/refit_hybrid.py fits the parameters.
"""

import math
from dataclasses import astuple, dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from PIL import Image
from scipy.fft import dctn, idctn

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.models.interface import checked_image
from lightness.models.last_image import RemembersLastImage
from lightness.models.mir.optimum import Mir
from lightness.models.resampling import resampled

_WORKING_PIXELS_PER_DEGREE = 32  # a coarser image is enlarged, so that its edges stay sharp
_MOST_PIXELS = 1024 * 1024
_LEAST_RANGE = 1e-3  # of the mean luminance. It keeps 0 / 0 out of uniform regions


class Parts(NamedTuple):
    """Each is a map of the image's shape. The last three are after the gate, but not weighted."""

    luminance: Array  # over its mean
    reflectance: Array
    gate: Array
    blur: Array
    spread: Array
    contrast: Array


@dataclass(frozen=True)
class Hybrid:
    """The first five numbers are fitted. The others were chosen with the form of the model."""

    blur_weight: float = 0.538
    blur_deg: float = 0.121
    spread_weight: float = 0.0483
    spread_deg: float = 0.922
    contrast_weight: float = 0.0366

    contrast_deg: float = 2.0
    reflectance_weight: float = 0.2  # it sets the unit of the other weights
    neighbourhood_deg: float = 0.55
    gate_half: float = 0.3
    band_cpd: float = 3.0  # where noise masks White's illusion (Betz et al. 2015)
    band_octaves: float = 1.5
    energy_floor: float = 0.02  # as a share of the neighbourhood's range
    own_edge: float = 0.35  # how much an edge's own energy holds its spreading back

    fitted_to: ClassVar[tuple[str, ...]] = ("kobayashi-shapiro-1", "betz-2015")
    reads_grids: ClassVar[bool] = True

    def __post_init__(self) -> None:
        divisors = (
            self.spread_deg,
            self.gate_half,
            self.band_cpd,
            self.band_octaves,
            self.energy_floor,
        )
        if not (all(0 <= value < np.inf for value in astuple(self)) and min(divisors) > 0):
            raise InputError(f"hybrid's parameters must be positive (weights may be 0): {self}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        parts = self.parts(luminance, pixels_per_degree)
        induced = (
            self.blur_weight * parts.blur
            + self.spread_weight * parts.spread
            + self.contrast_weight * parts.contrast
        )
        return parts.luminance + self.reflectance_weight * parts.reflectance + induced

    def parts(self, luminance: Array, pixels_per_degree: float) -> Parts:
        """The maps that the output is the weighted sum of, and the gate."""
        image = checked_image(luminance, pixels_per_degree)
        constants = _Constants(*(getattr(self, name) for name in _Constants._fields))
        fixed = _remembered_fixed_parts(image, pixels_per_degree, constants)
        grid = fixed.grid
        blur = idctn(fixed.spectrum * (grid.gaussian(self.blur_deg) - 1))
        spread = idctn(fixed.edge_spectrum / (self.spread_deg**-2 + grid.minus_laplacian))
        maps = (fixed.gate, fixed.gate * blur, fixed.gate * spread, fixed.gate * fixed.contrast)
        return Parts(
            fixed.luminance, fixed.reflectance, *(_resized(each, image.shape) for each in maps)
        )


class _Constants(NamedTuple):
    contrast_deg: float
    neighbourhood_deg: float
    gate_half: float
    band_cpd: float
    band_octaves: float
    energy_floor: float
    own_edge: float


class _Grid:
    """Filters as gains on the cosine transform, which mirrors the image at its borders."""

    def __init__(self, shape: tuple[int, ...], pixels_per_degree: float) -> None:
        self.pixels_per_degree = pixels_per_degree
        down, across = (np.arange(side, dtype=np.float32) / (2 * side) for side in shape)
        self._down_cpd = down[:, None] * pixels_per_degree
        self._across_cpd = across * pixels_per_degree
        second_differences = np.sin(np.pi * down[:, None]) ** 2 + np.sin(np.pi * across) ** 2
        self.minus_laplacian = 4 * pixels_per_degree**2 * second_differences  # per square degree

    def gaussian(self, sd_deg: float) -> Array:
        rate = -2 * (np.pi * sd_deg) ** 2
        return np.exp(rate * self._down_cpd**2) * np.exp(rate * self._across_cpd**2)

    def blurred(self, image: Array, sd_deg: float) -> Array:
        return idctn(dctn(image) * self.gaussian(sd_deg))

    def log_gabor(self, peak_cpd: float, octaves: float) -> Array:
        """Isotropic, with this full width at half height."""
        cpd = np.maximum(np.hypot(self._down_cpd, self._across_cpd), 1e-9)
        return np.exp2(-((2 * np.log2(cpd / peak_cpd) / octaves) ** 2))


class _FixedParts(NamedTuple):
    """All that the fitted parameters do not change. Only the first two have the image's shape."""

    luminance: Array
    reflectance: Array
    grid: _Grid
    gate: Array
    contrast: Array
    spectrum: Array
    edge_spectrum: Array


def _fixed_parts(image: Array, pixels_per_degree: float, constants: _Constants) -> _FixedParts:
    reflectance = Mir()(image, pixels_per_degree)  # first, as it refuses an image without light
    luminance = image / image.mean()
    scale = _working_scale(image.size, pixels_per_degree)
    shape = tuple(max(2, round(side * scale)) for side in image.shape)
    working = resampled(luminance, shape).astype(np.float32)
    grid = _Grid(shape, float(pixels_per_degree * scale))
    spectrum = dctn(working)

    radius_deg = constants.neighbourhood_deg
    radius_px = min(round(radius_deg * grid.pixels_per_degree), 2 * max(shape))
    lightest = grid.blurred(_local_maximum(working, radius_px), radius_deg / 4)
    darkest = -grid.blurred(_local_maximum(-working, radius_px), radius_deg / 4)
    above, below = np.maximum(lightest - working, 0), np.maximum(working - darkest, 0)
    local_range = above + below + _LEAST_RANGE
    between = 4 * above * below / local_range**2  # 0 at either extreme, and 1 midway
    gate = (1 + constants.gate_half) * between / (between + constants.gate_half)

    gain = _edge_gain(spectrum, local_range, grid, constants)
    edges = grid.pixels_per_degree**2 * _divergence(working, gain)
    contrast = idctn(spectrum * (1 - grid.gaussian(constants.contrast_deg)))
    luminance.flags.writeable = reflectance.flags.writeable = False  # they are remembered
    return _FixedParts(luminance, reflectance, grid, gate, contrast, spectrum, dctn(edges))


# A fit runs many values of the parameters on one image in turn.
_remembered_fixed_parts = RemembersLastImage(_fixed_parts)


def _working_scale(pixels: int, pixels_per_degree: float) -> float:
    most = math.sqrt(_MOST_PIXELS / pixels)
    if most < 1:
        return most
    return max(1, min(round(_WORKING_PIXELS_PER_DEGREE / pixels_per_degree), math.floor(most)))


def _edge_gain(spectrum: Array, local_range: Array, grid: _Grid, constants: _Constants) -> Array:
    """Contrast gain control: energy in one band, from a pattern or from noise, lowers the gain."""
    even = idctn(spectrum * grid.log_gabor(constants.band_cpd, constants.band_octaves))
    radians_per_pixel = 2 * np.pi * constants.band_cpd / grid.pixels_per_degree
    odd_down, odd_across = np.gradient(even, radians_per_pixel)
    energy = even**2 + odd_down**2 + odd_across**2
    pooled = np.maximum(grid.blurred(energy, constants.neighbourhood_deg), 0)
    pooled += (constants.energy_floor * local_range) ** 2
    return local_range * np.sqrt(pooled) / (pooled + constants.own_edge * energy)


def _divergence(image: Array, gain: Array) -> Array:
    """div(gain grad image), in pixels, with nothing flowing through the borders."""
    down = np.diff(image, axis=0) * (gain[1:] + gain[:-1]) / 2
    across = np.diff(image, axis=1) * (gain[:, 1:] + gain[:, :-1]) / 2
    total = np.zeros_like(image)
    total[:-1] += down
    total[1:] -= down
    total[:, :-1] += across
    total[:, 1:] -= across
    return total


def _local_maximum(image: Array, radius_px: int) -> Array:
    """Within a regular octagon, which is the sum of a line in each of four directions."""
    diagonal = round(radius_px * (1 - math.sqrt(0.5)))
    straight = radius_px - 2 * diagonal
    lines = {(0, 1): straight, (1, 0): straight, (1, 1): diagonal, (1, -1): diagonal}
    rows, columns = image.shape
    for (down, across), reach in lines.items():
        reached = 0
        while reached < reach:  # each round triples the length of the line
            shift = min(2 * reached + 1, reach - reached)
            padded = np.pad(image, shift, mode="edge")
            for way in (-shift, shift):
                top, left = shift + way * down, shift + way * across
                image = np.maximum(image, padded[top : top + rows, left : left + columns])
            reached += shift
    return image


def _resized(values: Array, shape: tuple[int, ...]) -> Array:
    """Back from the working grid, keeping the mean over each pixel."""
    if values.shape == shape:
        return values
    picture = Image.fromarray(values.astype(np.float32))
    return np.asarray(picture.resize((shape[1], shape[0]), Image.Resampling.BOX))
