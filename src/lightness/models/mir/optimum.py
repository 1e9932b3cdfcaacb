"""``mir``: the minimum of MIR's energy by Newton's method, on any image."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse
from scipy.linalg import solveh_banded

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError
from lightness._util.threads import one_blas_thread
from lightness.models.interface import checked_image, lit
from lightness.models.mir.energy import Energy, Interpretation, Weights
from lightness.models.mir.working_grid import expand, shrink


@dataclass(frozen=True)
class Mir(Weights):
    """An image of more than ``working_side`` squared pixels is solved on a grid of that many."""

    working_side: int = 256
    reads_grids = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 16 <= self.working_side <= 512:
            raise InputError(f"working_side must be from 16 to 512, not {self.working_side}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        return self.interpret(luminance, pixels_per_degree).reflectance

    def interpret(self, luminance: Array, pixels_per_degree: float) -> Interpretation:
        """Reflectance and illuminance at every pixel, and the energy on the working grid."""
        image = lit(checked_image(luminance, pixels_per_degree), self.black_level)
        if image.shape[1] > image.shape[0]:  # the solver's cost grows with the width squared
            reflectance, illuminance, value = self.interpret(image.T, pixels_per_degree)
            return Interpretation(reflectance.T, illuminance.T, value)
        scale = min(1.0, self.working_side / np.sqrt(image.size))
        small = shrink(image, scale)
        energy = Energy(small, pixels_per_degree * scale, self)
        with one_blas_thread():
            x = _minimise(energy)
        illuminance = 10 ** expand(x, small, image)
        return Interpretation(np.pi * image / illuminance, illuminance, energy(x))


def _minimise(energy: Energy) -> Array:
    shape = energy.luminance.shape
    coupling = _coupling_hessian(energy)
    x = np.full(shape, np.log10(np.pi * energy.luminance.max() / 0.8))  # the brightest is white
    value = energy(x)
    for _ in range(200):
        slope, curvature = energy.pixel_derivatives(x)
        gradient = slope.ravel() + coupling @ x.ravel()
        # The prior is concave below about 4% reflectance; there the step is a cautious one.
        step = _solve(coupling, np.maximum(curvature, 1e-3 * energy.pixel).ravel(), -gradient)
        step = step.reshape(shape) / max(1.0, abs(step).max())
        while (lower := energy(x + step)) > value and abs(step).max() > 1e-9:
            step /= 2
        x, value = x + step, lower
        if abs(step).max() < 1e-4:
            return x
    raise CannotRun("MIR did not converge on this image.")


def _solve(coupling: sparse.dia_array, curvature: Array, downhill: Array) -> Array:
    """Newton's step, for a Hessian that is the coupling with the curvature on its diagonal."""
    bands = np.zeros((max(coupling.offsets) + 1, curvature.size), order="F")
    for offset, diagonal in zip(coupling.offsets, coupling.data, strict=True):
        if offset <= 0:
            bands[-offset] = diagonal
    bands[0] += curvature
    return solveh_banded(bands, downhill, overwrite_ab=True, lower=True, check_finite=False)


def _coupling_hessian(energy: Energy) -> sparse.dia_array:
    """The constant Hessian of the pair and twist terms. Each is a weighted difference, squared."""
    index = np.arange(energy.luminance.size).reshape(energy.luminance.shape)
    corners = [index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]]
    terms = (
        (np.zeros(index.shape), [index]),  # so that even a single pixel has a diagonal
        (energy.down, [index[:-1], index[1:]]),
        (energy.right, [index[:, :-1], index[:, 1:]]),
        (np.full(corners[0].shape, energy.twist), corners),
    )
    entries = [
        ((-1) ** (i + j) * 2 * weight.ravel(), first.ravel(), second.ravel())
        for weight, pixels in terms
        for (i, first), (j, second) in product(enumerate(pixels), repeat=2)
    ]
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return sparse.coo_array((values, (rows, columns))).tocsr().todia()
