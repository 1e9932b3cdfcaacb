"""MIR's belief propagation with dense 20^4 tables in numpy: the yardstick for our solvers."""

import numpy as np

from lightness.models.mir.belief import block_sides, sweeps
from lightness.models.mir.energy import Energy, Weights

LEVELS = np.linspace(np.log10(30), np.log10(350), 20)


def block_tables(side_weights, twist_weight):
    """A block's cost at every level of its corners: for each corner, with its axis first."""
    a, b, c, d = np.ix_(LEVELS, LEVELS, LEVELS, LEVELS)
    table = twist_weight * (a - b - c + d) ** 2
    for weight, difference in zip(side_weights, (a - b, c - d, a - c, b - d), strict=True):
        table = table + weight * difference**2
    return [np.moveaxis(table, corner, 0).reshape(len(LEVELS), -1) for corner in range(4)]


def propagate(costs, sides, tables, schedule):
    beliefs, messages = costs.copy(), np.zeros((*sides.shape, len(LEVELS)))
    for row, column, corner in schedule:
        block = beliefs[row : row + 2, column : column + 2].reshape(4, -1)
        incoming = block - messages[row, column]
        others = sum(np.ix_(*np.delete(incoming, corner, axis=0))).ravel()
        message = (tables[tuple(sides[row, column])][corner] + others).min(axis=1)
        message -= message.min()
        messages[row, column, corner] = message
        beliefs[row + corner // 2, column + corner % 2] = incoming[corner] + message
    return LEVELS[beliefs.argmin(axis=-1)]


def dense_bp(luminance, runs=10, passes=5, seed=0):
    energy = Energy(luminance, 2, Weights())
    costs = np.stack([energy.pixel_cost(level) for level in LEVELS], axis=-1)
    sides = block_sides(energy)
    kinds_of_block = set(map(tuple, sides.reshape(-1, 4)))
    tables = {kind: block_tables(kind, energy.twist) for kind in kinds_of_block}
    rng, trees, results = np.random.default_rng(seed), sweeps(*luminance.shape), []
    for _ in range(runs):
        order = np.concatenate([rng.permutation(len(trees)) for _ in range(passes)])
        schedule = np.concatenate([trees[tree] for tree in order])
        results.append(propagate(costs, sides, tables, schedule))
    return energy.reflectance(min(results, key=energy))
