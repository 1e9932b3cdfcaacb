"""``mir``: the minimum of MIR's energy, on any image."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError
from lightness.models.interface import checked_image, lit
from lightness.models.last_image import RemembersLastImage
from lightness.models.mir.energy import LN10, Energy, Interpretation, Weights
from lightness.models.mir.multigrid import Multigrid
from lightness.models.mir.working_grid import expand, shrink

# Changes of x, which is log10 illuminance.
_LONGEST_STEP = 1.0
_STALE_HESSIAN = 0.1  # prepare the multigrid anew once a pixel may have moved this far
_MOST_STEPS = 1000
_FEW_PIXELS = 128 * 128  # a larger image starts from the solution for a small copy


@dataclass(frozen=True)
class Mir(Weights):
    """An image of more than ``working_side`` squared pixels is solved on a grid of that many."""

    working_side: int = 1024
    reads_grids = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 16 <= self.working_side <= 2048:
            raise InputError(f"working_side must be from 16 to 2048, not {self.working_side}.")

    def __call__(self, luminance: Array, pixels_per_degree: float) -> Array:
        return self.interpret(luminance, pixels_per_degree).reflectance

    def interpret(self, luminance: Array, pixels_per_degree: float) -> Interpretation:
        """Reflectance and illuminance at every pixel, and the energy on the working grid."""
        image = lit(checked_image(luminance, pixels_per_degree), self.black_level)
        scale = min(1.0, self.working_side / math.sqrt(image.size))
        small = shrink(image, scale)
        x, energy = _remembered_optimum(small, pixels_per_degree * scale, self)
        illuminance = np.exp(LN10 * expand(x.astype(float), small, image))
        return Interpretation(np.pi * image / illuminance, illuminance, energy)


def _optimum(luminance: Array, pixels_per_degree: float, weights: Weights) -> tuple[Array, float]:
    """The best x and its energy. Only small images get double precision, as it costs twice."""
    if luminance.size <= _FEW_PIXELS:
        energy = Energy(luminance, pixels_per_degree, weights)
        brightest_is_white = np.full(luminance.shape, np.log10(np.pi * luminance.max() / 0.8))
        x = _minimise(energy, brightest_is_white, tolerance=1e-8)
    else:
        energy = Energy(luminance, pixels_per_degree, weights, np.float32)
        rough, _ = _optimum(shrink(luminance, 1 / 8), pixels_per_degree / 8, weights)
        rows, columns = luminance.shape
        guess = Image.fromarray(rough).resize((columns, rows), Image.Resampling.BILINEAR)
        x = _minimise(energy, np.asarray(guess), tolerance=1e-5)
    return x, energy(x)


_remembered_optimum = RemembersLastImage(_optimum)


def _minimise(energy: Energy, x: Array, tolerance: float) -> Array:
    """Conjugate gradients (Polak-Ribiere), with multigrid turning each gradient into nearly
    Newton's step. It ends with a step that moves no pixel by more than ``tolerance``."""
    # This part of the gradient is kept up to date by sums. Worked out anew from x, it would be
    # swamped by x's rounding error times the twist's large weight.
    coupling = energy.coupling_gradient(x)
    slope, curvature = energy.pixel_derivatives(x)
    gradient = slope + coupling
    moved = math.inf
    for _ in range(_MOST_STEPS):
        # The prior is concave below about 4% reflectance; there the step is a cautious one.
        curvature = np.maximum(curvature, 1e-3 * energy.pixel)
        if moved > _STALE_HESSIAN:
            multigrid, moved = Multigrid(energy, curvature), 0.0
            direction, last_gradient, last_fall = np.zeros_like(x), gradient, math.inf
        newton = multigrid.solve(gradient)
        fall = _dot(gradient, newton)
        if fall == 0:
            return x
        direction = max(0, (fall - _dot(last_gradient, newton)) / last_fall) * direction - newton
        descent = -_dot(gradient, direction)
        if descent < fall / 2:  # the earlier steps mislead, so start afresh
            direction, descent = -newton, fall
        last_gradient, last_fall = gradient, fall

        # Go to the bottom of the parabola along this direction, or less far if that overshoots.
        coupling_change = energy.coupling_gradient(direction)
        reach = float(abs(direction).max())
        length = descent / _dot(direction, coupling_change + curvature * direction)
        length = min(length, _LONGEST_STEP / reach)
        while True:
            new_x, new_coupling = x + length * direction, coupling + length * coupling_change
            slope, curvature = energy.pixel_derivatives(new_x)
            gradient = slope + new_coupling
            step = length * reach
            if step < tolerance:
                return new_x
            if _dot(gradient, direction) < 0.9 * descent:
                break
            length /= 2
        x, coupling, moved = new_x, new_coupling, moved + step
    raise CannotRun("MIR did not converge on this image.")


def _dot(first: Array, second: Array) -> float:
    if first.dtype == np.float32:  # one long sum would gather too much rounding error
        return float(np.einsum("yx,yx->y", first, second).sum(dtype=float))
    return float(np.einsum("yx,yx->", first, second))
