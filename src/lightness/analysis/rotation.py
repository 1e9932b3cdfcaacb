"""Rotating, ordering and matching stacks of loadings (batch x illusions x factors)."""

from typing import Literal

import numpy as np

from lightness._util.arrays import Array
from lightness.analysis.correlation import diagonals, turned

Rotation = Literal["varimax", "oblimin"]


def rotate(loadings: Array, rotation: Rotation) -> tuple[Array, Array]:
    """The rotated loadings and the factors' correlations, in psych's order and signs."""
    factors = loadings.shape[-1]
    loadings, phi = _tidy(loadings, np.tile(np.eye(factors), (len(loadings), 1, 1)))
    if factors == 1:
        return loadings, phi
    return _tidy(_varimax(loadings), phi) if rotation == "varimax" else _tidy(*_oblimin(loadings))


def explained(loadings: Array, phi: Array) -> Array:
    """Each factor's variance, in units of one illusion's."""
    return diagonals(phi @ turned(loadings) @ loadings)


def _tidy(loadings: Array, phi: Array) -> tuple[Array, Array]:
    signs = np.where(loadings.sum(axis=1, keepdims=True) < 0, -1.0, 1.0)
    order = np.argsort(-explained(loadings, phi), axis=1, kind="stable")
    shuffle = turned(np.eye(phi.shape[-1])[order] * signs)
    return loadings @ shuffle, turned(shuffle) @ phi @ shuffle


def _varimax(loadings: Array) -> Array:
    """With Kaiser normalisation and R's stopping rule."""
    lengths = np.maximum(np.linalg.norm(loadings, axis=2, keepdims=True), 1e-300)
    unit = loadings / lengths
    rotated, criterion = unit.copy(), np.zeros(len(unit))
    active = np.arange(len(unit))
    for _ in range(1000):
        z = rotated[active]
        gradient = z * (z**2 - (z**2).mean(axis=1, keepdims=True))
        u, singular, vt = np.linalg.svd(turned(unit[active]) @ gradient)
        rotated[active] = unit[active] @ u @ vt
        rising = singular.sum(axis=1) >= criterion[active] * (1 + 1e-5)
        criterion[active] = singular.sum(axis=1)
        active = active[rising]
        if not len(active):
            break
    return rotated * lengths


def _oblimin(loadings: Array) -> tuple[Array, Array]:
    """Quartimin by gradient projection (Jennrich 2002), without Kaiser normalisation."""

    def evaluate(which: Array, axes: Array) -> tuple[Array, Array]:
        inverse = np.linalg.inv(axes)
        pattern = loadings[which] @ turned(inverse)
        slope = pattern * ((pattern**2).sum(axis=2, keepdims=True) - pattern**2)
        gradient = -turned(turned(pattern) @ slope @ inverse)
        along = (axes * gradient).sum(axis=1, keepdims=True)
        return (pattern * slope).sum(axis=(1, 2)) / 4, gradient - axes * along

    axes = np.tile(np.eye(loadings.shape[2]), (len(loadings), 1, 1))
    value, gradient = evaluate(np.arange(len(loadings)), axes)
    step = np.ones(len(loadings))
    for _ in range(1000):
        steepness = (gradient**2).sum(axis=(1, 2))
        trying = np.flatnonzero(steepness >= 1e-10)
        if not len(trying):
            break
        step[trying] *= 2
        for attempt in range(11):
            trial = axes[trying] - step[trying, None, None] * gradient[trying]
            trial /= np.linalg.norm(trial, axis=1, keepdims=True)
            new_value, new_gradient = evaluate(trying, trial)
            enough = value[trying] - new_value > steepness[trying] * step[trying] / 2
            step[trying[~enough]] /= 2
            taken = enough | (attempt == 10)
            done = trying[taken]
            axes[done], value[done] = trial[taken], new_value[taken]
            gradient[done] = new_gradient[taken]
            trying = trying[~taken]
            if not len(trying):
                break
    return loadings @ turned(np.linalg.inv(axes)), turned(axes) @ axes


def congruence(first: Array, second: Array) -> Array:
    """Tucker's coefficient between each factor of the first and each of the second."""
    a, b = (
        x / np.maximum(np.linalg.norm(x, axis=-2, keepdims=True), 1e-300) for x in (first, second)
    )
    return turned(a) @ b


def match_factors(target: Array, other: Array) -> tuple[Array, Array, Array]:
    """Pair factors off for the most congruence: the target's, the other's, and signed values."""
    from scipy.optimize import linear_sum_assignment

    table = congruence(target, other)
    ours, theirs = linear_sum_assignment(abs(table), maximize=True)
    return ours, theirs, table[ours, theirs]


def aligned(loadings: Array, target: Array) -> Array:
    """Each solution with its factors reordered and reflected to match the target's.

    They are not rotated toward it, so the uncertainty of the rotation itself stays in.
    """
    from scipy.optimize import linear_sum_assignment

    tables = congruence(target, loadings)
    orders = np.array([linear_sum_assignment(-abs(table))[1] for table in tables], int)
    orders = orders.reshape(len(loadings), target.shape[1])
    matched = np.take_along_axis(tables, orders[:, :, None], axis=2)
    signs = np.where(turned(matched) < 0, -1, 1)
    return np.take_along_axis(loadings, orders[:, None, :], axis=2) * signs
