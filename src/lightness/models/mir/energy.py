"""MIR's energy: Murray's appendix summed over its cliques, with x = log10 illuminance.

    E = sum over pixels        u (x - log10 f_r(pi L / 10^x))      A1, A2, A6
      + sum over neighbours    w (x - x')^2                        A3 to A6
      + sum over 2 x 2 blocks  t twist^2                           A7

With one pixel to his cell of 0.5 degrees the weights are his. How they scale with n pixels to a
cell is our extension: areas count 1/n^2 and edges 1/n, so that a figure keeps its energy.
"""

import math
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array, Mask
from lightness._util.errors import InputError

LN10 = math.log(10)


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
    """The energy of one luminance image, as a function of x. Its arrays are of type ``dtype``."""

    def __init__(
        self, luminance: Array, pixels_per_degree: float, weights: Weights, dtype: type = np.float64
    ) -> None:
        self.weights, self.dtype = weights, dtype
        self.log_luminance: Array = np.log10(luminance).astype(dtype)
        n = float(pixels_per_degree * weights.cell_deg)
        least_ratio = 10 ** (weights.edge_contrast if n > 1 + 1e-9 else 1e-12)
        down = _differ(luminance[:-1], luminance[1:], least_ratio)
        right = _differ(luminance[:, :-1], luminance[:, 1:], least_ratio)
        junctions = down[:, :-1] & down[:, 1:] & right[:-1] & right[1:]

        self.down = np.ascontiguousarray(self._pair_weights(down.T, junctions.T, n).T)
        self.right = np.ascontiguousarray(self._pair_weights(right, junctions, n))
        self.twist = weights.twist * n
        edges: Array = _count_pairs(down, right).astype(dtype)
        pairs = _count_pairs(np.ones_like(down), np.ones_like(right))
        share = weights.uniform_share
        self.pixel = share / n**2 + (1 - share) / n * edges / np.maximum(pairs, 1)

    def _pair_weights(self, edges: Mask, junctions: Mask, n: float) -> Array:
        """For pairs side by side. An X-junction frees its edge for one cell up and down."""
        near, above, below = (np.zeros_like(edges) for _ in range(3))
        above[:-1], below[1:] = junctions, junctions
        for _ in range(max(round(n), 1)):
            if not (above.any() or below.any()):
                break
            near |= above | below
            above[:-1], below[1:] = above[1:] & edges[:-1], below[:-1] & edges[1:]
        weights = self.weights
        even = weights.no_edge * weights.uniform_share
        pair_weights: Array = np.full_like(edges, even, self.dtype)
        pair_weights[edges] = weights.edge / n
        pair_weights[edges & near] = weights.x_junction / n
        return pair_weights

    def reflectance(self, x: Array) -> Array:
        return math.pi * np.exp(LN10 * (self.log_luminance - x))

    def _prior(self, x: Array) -> tuple[Array, Array]:
        """Equation 3 is the logistic of z, up to a constant. Returns z and dz/dx."""
        w, r = self.weights, self.reflectance(x)
        rising = (r - w.reflectance_low) / w.reflectance_low_width
        falling = (w.reflectance_high - r) / w.reflectance_high_width
        dz_dx = r * (LN10 / w.reflectance_high_width)
        np.multiply(r, -LN10 / w.reflectance_low_width, out=dz_dx, where=rising < falling)
        return np.minimum(rising, falling), dz_dx

    def pixel_cost(self, x: Array) -> Array:
        w, (z, _) = self.weights, self._prior(x)
        surprise = np.log1p(np.exp(-abs(z))) - np.minimum(z, 0)  # -ln logistic(z)
        surprise += math.log(w.reflectance_high - w.reflectance_low)
        return self.pixel * (w.illuminance * x + surprise / LN10)

    def pixel_derivatives(self, x: Array) -> tuple[Array, Array]:
        """The slope and the curvature of each pixel's own cost."""
        z, dz_dx = self._prior(x)
        tail = 0.5 - 0.5 * np.tanh(z / 2)  # logistic(-z)
        pull = tail * dz_dx / LN10
        slope = self.weights.illuminance - pull
        curvature = pull * (LN10 + (1 - tail) * dz_dx)
        return self.pixel * slope, self.pixel * curvature

    def coupling_gradient(self, x: Array) -> Array:
        """The gradient of the pair and twist terms. It is linear in x."""
        down, right, twist = _differences(x)
        twist *= self.twist
        down *= self.down
        down[:, 1:] += twist
        down[:, :-1] -= twist
        right *= self.right
        gradient = np.zeros(x.shape, x.dtype)
        gradient[1:] += down
        gradient[:-1] -= down
        gradient[:, 1:] += right
        gradient[:, :-1] -= right
        return 2 * gradient

    def __call__(self, x: Array) -> float:
        down, right, twist = _differences(x)
        terms = (
            self.pixel_cost(x),
            self.down * down**2,
            self.right * right**2,
            self.twist * twist**2,
        )
        return float(sum(term.sum(dtype=float) for term in terms))


def _differences(x: Array) -> tuple[Array, Array, Array]:
    """To the pixel below and to the one on the right, and the twist of each 2 x 2 block."""
    down = x[1:] - x[:-1]
    return down, x[:, 1:] - x[:, :-1], down[:, 1:] - down[:, :-1]


def _differ(first: Array, second: Array, least_ratio: float) -> Mask:
    return (first > least_ratio * second) | (second > least_ratio * first)


def _count_pairs(down: Mask, right: Mask) -> Array:
    """For each pixel, how many of these pairs it is in."""
    count = np.zeros((right.shape[0], down.shape[1]), np.int8)
    count[:-1] += down
    count[1:] += down
    count[:, :-1] += right
    count[:, 1:] += right
    return count
