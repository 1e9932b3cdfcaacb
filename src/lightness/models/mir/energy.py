"""MIR's energy: Murray's appendix summed over its cliques, with x = log10 illuminance.

    E = sum over pixels        u (x - log10 f_r(pi L / 10^x))      A1, A2, A6
      + sum over neighbours    w (x - x')^2                        A3 to A6
      + sum over 2 x 2 blocks  t twist^2                           A7

With one pixel to his cell of 0.5 degrees the weights are his. How they scale with n pixels to a
cell is our extension: areas count 1/n^2 and edges 1/n, so that a figure keeps its energy.
"""

from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lightness._util.arrays import Array, Mask
from lightness._util.errors import InputError

LN10 = np.log(10)


@dataclass(frozen=True)
class Weights:
    """The parameters of the energy. All but the last two are Murray's."""

    no_edge: float = 600.0  # A5, w_0
    edge: float = 20.0  # A5, w_1
    x_junction: float = 0.0  # A4, w_x
    twist: float = 200.0  # A7
    uniform_share: float = 0.5  # A6: what a pair counts where there is no luminance edge
    illuminance: float = 1.0  # A1
    reflectance_low: float = 0.04  # A2, Equation 3
    reflectance_low_width: float = 0.01
    reflectance_high: float = 0.85
    reflectance_high_width: float = 0.05
    cell_deg: float = 0.5
    # On grids finer than the cell, a step in log10 luminance below this is not an edge.
    edge_contrast: float = 0.01
    black_level: float = 0.01  # darker pixels are raised to this fraction of the brightest

    def __post_init__(self) -> None:
        positive = (
            self.uniform_share,
            self.illuminance,
            self.reflectance_low_width,
            self.reflectance_high_width,
            self.reflectance_high - self.reflectance_low,
            self.cell_deg,
            self.black_level,
        )
        if not (all(0 <= value < np.inf for value in astuple(self)) and min(positive) > 0):
            raise InputError(f"MIR's weights must be positive (couplings may be 0): {self}.")


class Interpretation(NamedTuple):
    """Illuminance is in lux if luminance was in cd/m2."""

    reflectance: Array
    illuminance: Array
    energy: float


class Energy:
    """The energy of one luminance image, as a function of x."""

    def __init__(self, luminance: Array, pixels_per_degree: float, weights: Weights) -> None:
        self.luminance, self.weights = luminance, weights
        n = pixels_per_degree * weights.cell_deg
        log_luminance = np.log10(luminance)
        least = weights.edge_contrast if n > 1 + 1e-9 else 1e-12
        down, right = (abs(np.diff(log_luminance, axis=axis)) > least for axis in (0, 1))
        junctions = down[:, :-1] & down[:, 1:] & right[:-1] & right[1:]

        self.down = self._pair_weights(down.T, junctions.T, n).T
        self.right = self._pair_weights(right, junctions, n)
        self.twist = weights.twist * n
        edges = _over_neighbours(down, right)
        pairs = _over_neighbours(np.ones(down.shape), np.ones(right.shape))
        share = weights.uniform_share
        self.pixel = share / n**2 + (1 - share) / n * edges / np.maximum(pairs, 1)

    def _pair_weights(self, edges: Mask, junctions: Mask, n: float) -> Array:
        """For pairs side by side. An X-junction frees its edge for one cell up and down."""
        near = np.zeros_like(edges)
        above, below = near.copy(), near.copy()
        above[:-1], below[1:] = junctions, junctions
        for _ in range(min(max(round(n), 1), len(edges))):
            near |= above | below
            above[:-1], below[1:] = above[1:] & edges[:-1], below[:-1] & edges[1:]
        weights = self.weights
        across = np.where(near, weights.x_junction, weights.edge) / n
        return np.where(edges, across, weights.no_edge * weights.uniform_share)

    def reflectance(self, x: Array) -> Array:
        return np.pi * self.luminance / 10**x

    def _prior(self, x: Array) -> tuple[Array, Array]:
        """Equation 3 is the logistic of z, up to a constant. Returns z and dz/dx."""
        w, r = self.weights, self.reflectance(x)
        rising = (r - w.reflectance_low) / w.reflectance_low_width
        falling = (w.reflectance_high - r) / w.reflectance_high_width
        dz_dr = np.where(
            rising < falling, 1 / w.reflectance_low_width, -1 / w.reflectance_high_width
        )
        return np.minimum(rising, falling), -LN10 * r * dz_dr

    def pixel_cost(self, x: Array) -> Array:
        w = self.weights
        surprise = np.logaddexp(0, -self._prior(x)[0]) + np.log(
            w.reflectance_high - w.reflectance_low
        )
        return self.pixel * (w.illuminance * x + surprise / LN10)

    def pixel_derivatives(self, x: Array) -> tuple[Array, Array]:
        z, dz = self._prior(x)
        tail = expit(-z)
        slope = self.weights.illuminance - tail * dz / LN10
        curvature = tail * dz * (1 + (1 - tail) * dz / LN10)
        return self.pixel * slope, self.pixel * curvature

    def __call__(self, x: Array) -> float:
        down, right = np.diff(x, axis=0), np.diff(x, axis=1)
        coupling = (self.down * down**2).sum() + (self.right * right**2).sum()
        twist = self.twist * (np.diff(down, axis=1) ** 2).sum()
        return float(self.pixel_cost(x).sum() + coupling + twist)


def _over_neighbours(down: Array, right: Array) -> Array:
    """For each pixel, the sum over the pairs that it is in."""
    total = np.zeros((right.shape[0], down.shape[1]))
    total[:-1] += down
    total[1:] += down
    total[:, :-1] += right
    total[:, 1:] += right
    return total
