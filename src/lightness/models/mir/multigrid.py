"""An approximate inverse of MIR's Hessian, in time and memory proportional to the pixels.

The twist term defeats multigrid methods that relax one pixel at a time. Schaffer's (1998)
semicoarsening solves whole rows at once, and drops every other row from one level to the next.

A matrix is held as two arrays of shape (rows, 3, columns + 2). ``within[y, k, x]`` couples pixel
(y, x) to (y, x + k - 1), and ``below[y, k, x]`` couples it to (y + 1, x + k - 1). Every array has
a column of zeros on either side, so that no loop needs to test for the border. All are in double
precision, since a pixel's own curvature can be a billionth of its coupling.
"""

from typing import NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness.models.compiled import compiled
from lightness.models.mir.energy import Energy


class _Level(NamedTuple):
    """``factors`` are those of each row's own tridiagonal matrix."""

    factors: Array
    below: Array


class Multigrid:
    """For the Hessian of an energy whose per-pixel terms have this ``curvature``."""

    def __init__(self, energy: Energy, curvature: Array) -> None:
        within, below = _hessian(energy.down, energy.right, energy.twist, curvature)
        self.levels = []
        while True:
            factors = _factorise(within)
            self.levels.append(_Level(factors, below))
            if len(within) == 1:
                break
            within, below = _coarsen(within, below, factors)

    def solve(self, target: Array) -> Array:
        """Nearly the x for which Hessian @ x = target."""
        padded = np.zeros((target.shape[0], target.shape[1] + 2))
        padded[:, 1:-1] = target
        return _cycle(self.levels, padded)[:, 1:-1].astype(target.dtype)


def _cycle(levels: list[_Level], target: Array) -> Array:
    x, residual = _on_the_way_down(*levels[0], target)
    if len(levels) > 1:
        _on_the_way_up(*levels[0], target, x, _cycle(levels[1:], residual))
    return x


@compiled
def _on_the_way_down(factors: Array, below: Array, target: Array) -> tuple[Array, Array]:
    """A first solution, and what it leaves for the next level to solve."""
    x = np.zeros(target.shape)
    for first in range(2):
        _relax(factors, below, target, x, first)
    return x, _even_residual(below, x)


@compiled
def _on_the_way_up(factors: Array, below: Array, target: Array, x: Array, coarse: Array) -> None:
    for y in range(len(coarse)):
        for column in range(x.shape[1]):
            x[2 * y, column] += coarse[y, column]
    for first in range(1, -1, -1):
        _relax(factors, below, target, x, first)


@compiled
def _hessian(down: Array, right: Array, twist: float, curvature: Array) -> tuple[Array, Array]:
    rows, columns = curvature.shape
    within, below = np.zeros((rows, 3, columns + 2)), np.zeros((rows, 3, columns + 2))
    for y in range(rows):
        for x in range(1, columns + 1):
            within[y, 1, x] += curvature[y, x - 1]
            if x < columns:
                blocks = (y > 0) + (y < rows - 1)
                weight = 2 * (right[y, x - 1] + blocks * twist)
                within[y, 1, x] += weight
                within[y, 1, x + 1] += weight
                within[y, 2, x] = within[y, 0, x + 1] = -weight
            if y < rows - 1:
                below[y, 0, x] = 2 * twist * (x > 1)
                below[y, 2, x] = 2 * twist * (x < columns)
                below[y, 1, x] = -2 * down[y, x - 1] - below[y, 0, x] - below[y, 2, x]
                within[y, 1, x] += 2 * down[y, x - 1]
                within[y + 1, 1, x] += 2 * down[y, x - 1]
    return within, below


@compiled
def _factorise(within: Array) -> Array:
    """Each row's matrix as L D L'. Returns L's subdiagonal, and 1 / D."""
    rows, _, width = within.shape
    factors = np.zeros((rows, 2, width))
    for y in range(rows):
        inverse = 0.0
        for x in range(1, width - 1):
            factors[y, 0, x] = within[y, 0, x] * inverse
            inverse = 1 / (within[y, 1, x] - within[y, 0, x] ** 2 * inverse)
            factors[y, 1, x] = inverse
    return factors


@compiled
def _solve_rows(factors_a: Array, a: Array, factors_b: Array, b: Array) -> None:
    """Two rows in place, for the price of one: each step must wait for the one before it."""
    last_a, last_b = a[0], b[0]
    for x in range(1, len(a) - 1):
        last_a = a[x] - factors_a[0, x] * last_a
        last_b = b[x] - factors_b[0, x] * last_b
        a[x], b[x] = last_a, last_b
    for x in range(len(a) - 2, 0, -1):
        last_a = a[x] * factors_a[1, x] - factors_a[0, x + 1] * last_a
        last_b = b[x] * factors_b[1, x] - factors_b[0, x + 1] * last_b
        a[x], b[x] = last_a, last_b


@compiled
def _subtract_neighbours(below: Array, values: Array, y: int, row: Array) -> None:
    """Take from ``row`` what the rows above and below contribute to row y of matrix @ values."""
    if y > 0:
        above, coupling = values[y - 1], below[y - 1]
        for x in range(len(row) - 2):
            row[x + 1] -= (
                coupling[2, x] * above[x]
                + coupling[1, x + 1] * above[x + 1]
                + coupling[0, x + 2] * above[x + 2]
            )
    if y < len(values) - 1:
        under, coupling = values[y + 1], below[y]
        for x in range(len(row) - 2):
            row[x + 1] -= (
                coupling[0, x + 1] * under[x]
                + coupling[1, x + 1] * under[x + 1]
                + coupling[2, x + 1] * under[x + 2]
            )


@compiled
def _relax(factors: Array, below: Array, target: Array, values: Array, first: int) -> None:
    """Solve every other row exactly, with its neighbours held still."""
    for y in range(first, len(values), 4):
        partner = y + 2 if y + 2 < len(values) else y
        for row in range(y, partner + 1, 2):
            for x in range(values.shape[1]):
                values[row, x] = target[row, x]
            _subtract_neighbours(below, values, row, values[row])
        _solve_rows(factors[y], values[y], factors[partner], values[partner])


@compiled
def _even_residual(below: Array, values: Array) -> Array:
    """What the even rows lack, when they were solved while the odd rows were still zero."""
    residual = np.zeros(((len(values) + 1) // 2, values.shape[1]))
    for y in range(0, len(values), 2):
        _subtract_neighbours(below, values, y, residual[y // 2])
    return residual


@compiled
def _coarsen(within: Array, below: Array, factors: Array) -> tuple[Array, Array]:
    """The matrix P' A P of the even rows, where P fills in each odd row from its two neighbours.

    An odd row's pixel takes the share ``up`` of the pixel above it and ``down`` of the one below.
    They are in proportion to what it would settle at if that whole row were 1 and the other 0.
    They sum to one, so that a pattern which is the same in every row gains no twist.
    """
    rows, _, width = within.shape
    shape = ((rows + 1) // 2, 3, width)
    new_within, new_below = np.zeros(shape), np.zeros(shape)
    up, down = np.zeros(width), np.zeros(width)
    for y in range(0, rows, 2):
        for k in range(3):
            for x in range(width):
                new_within[y // 2, k, x] = within[y, k, x]
    for y in range(1, rows, 2):
        upper, own, lower = below[y - 1], within[y], below[y]
        for x in range(1, width - 1):
            up[x] = -(upper[2, x - 1] + upper[1, x] + upper[0, x + 1])
            down[x] = -(lower[0, x] + lower[1, x] + lower[2, x])
        _solve_rows(factors[y], up, factors[y], down)
        for x in range(1, width - 1):
            pull_up, pull_down = max(up[x], 0) + 1e-9, max(down[x], 0) + 1e-9
            up[x] = pull_up / (pull_up + pull_down) if y < rows - 1 else 1
            down[x] = 1 - up[x]
        for k in range(3):
            for x in range(1, width - 1):
                other = x + k - 1
                from_upper = upper[k, x] + up[x] * own[k, x]
                new_within[y // 2, k, x] += from_upper * up[other] + up[x] * upper[2 - k, other]
                if y < rows - 1:
                    new_below[y // 2, k, x] = from_upper * down[other] + up[x] * lower[k, x]
                    new_within[y // 2 + 1, k, x] += (
                        lower[2 - k, other] + down[x] * own[k, x]
                    ) * down[other] + down[x] * lower[k, x]
    return new_within, new_below
