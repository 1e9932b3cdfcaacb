"""The maximum-likelihood fit of ``extraction``, made cheap for thousands of random draws.

Newton's method there needs a whole eigendecomposition at every step. Here the unknowns are the
loadings L, with psi = 1 - their communalities, and a step of gradient descent needs only one
product of R with a thin matrix. The few fits that descent leaves unfinished go to Newton.
"""

import numpy as np
from scipy.linalg.lapack import ssyevr

from lightness._util.arrays import Array, Mask
from lightness.analysis.correlation import diagonals, turned
from lightness.analysis.extraction import LOWEST_PSI, extract, usual_start

_MOST_STEPS = 100
_LONGEST_STEP = 0.2
_TOLERANCE = 1e-4  # of the gradient, as a share of the first factor's strength


def fit_draws(matrices: Array, factors: int, start: Array | None = None) -> tuple[Array, Mask]:
    """Unrotated loadings for a stack of correlation matrices, and which of the fits converged.

    ``start`` has uniquenesses to start from, in place of R's.
    """
    start = usual_start(matrices) if start is None else start
    loadings, converged = _descend(matrices, _best_loadings(matrices, factors, start))
    psi = 1 - _communalities(loadings)
    if factors > 1:  # the axes that Newton's method would give, from which rotation starts
        loadings = loadings @ np.linalg.eigh(turned(loadings) @ (loadings / psi))[1][:, :, ::-1]
    if not converged.all():
        rest = extract(matrices[~converged], factors, psi[~converged, :, 0], tolerance=1e-5)
        loadings[~converged], converged[~converged] = rest.loadings, rest.converged
    return loadings, converged


def _best_loadings(matrices: Array, factors: int, psi: Array) -> Array:
    """For the given uniquenesses. Single precision is enough for a start."""
    root = np.sqrt(np.maximum(psi, LOWEST_PSI))[:, :, None]
    scaled = (matrices / (root * turned(root))).astype(np.float32)
    vectors = _first_eigenvector(scaled) if factors == 1 else _eigenvectors(scaled, factors)
    values = np.einsum("bik,bik->bk", vectors, scaled @ vectors)[:, None]
    return _within_bounds(root * vectors * np.sqrt(np.maximum(values - 1, 1e-4)))


def _eigenvectors(matrices: Array, count: int) -> Array:
    """Those of the largest eigenvalues."""
    items = matrices.shape[1]
    vectors = np.empty((len(matrices), items, count), matrices.dtype)
    for i, matrix in enumerate(matrices):
        vectors[i] = ssyevr(matrix, range="I", il=items - count + 1, iu=items)[1]
    return vectors


def _first_eigenvector(matrices: Array) -> Array:
    """A column of the matrix's 1024th power. Unlike the loop above, it lets other threads run."""
    power = matrices
    for _ in range(5):
        power = power / diagonals(power).sum(axis=1)[:, None, None]
        power = power @ power
        power = power @ power
    column = power[np.arange(len(power)), diagonals(power).argmax(axis=1), :, None]
    return column / np.linalg.norm(column, axis=1, keepdims=True)


def _communalities(loadings: Array) -> Array:
    return np.einsum("bik,bik->bi", loadings, loadings)[:, :, None]


def _within_bounds(loadings: Array) -> Array:
    return loadings / np.sqrt(np.maximum(_communalities(loadings) / (1 - LOWEST_PSI), 1))


def _gradient(matrices: Array, loadings: Array) -> Array:
    """(G - diag G) L, where G = S^-1 (S - R) S^-1 and S is the model: half the true gradient.

    By Woodbury's identity S^-1 = 1 / psi - W U', with U = L / psi and W = S^-1 L.
    """
    psi = 1 - _communalities(loadings)
    u = loadings / psi
    inner = np.eye(u.shape[2]) + turned(u) @ loadings
    w = u / inner if u.shape[2] == 1 else u @ np.linalg.inv(inner)
    rw = matrices @ w
    u_rw = turned(u) @ rw
    rest = rw / psi - w @ u_rw  # S^-1 R W
    diagonal = (1 - 1 / psi) / psi + np.einsum("bik,bik->bi", u, rest + rw / psi - w)[:, :, None]
    return w - rest - diagonal * loadings


def _descend(matrices: Array, start: Array) -> tuple[Array, Mask]:
    """Projected gradient descent, with the step lengths of Barzilai & Borwein (1988)."""
    result, converged = start.copy(), np.zeros(len(start), bool)
    active: Array = np.arange(len(start))
    rates: Array = np.full(len(start), 0.2)
    loadings = start
    gradient = _gradient(matrices, loadings)
    tolerance = _TOLERANCE * np.minimum(_dot(start, start), 1)
    for attempt in range(_MOST_STEPS + 1):
        feasible = (_within_bounds(loadings - 1e-3 * gradient) - loadings) / 1e-3
        steepness = np.sqrt(_dot(feasible, feasible))
        done = steepness < tolerance[active]
        if done.all() or attempt == _MOST_STEPS:
            result[active], converged[active] = loadings, done
            break
        rates = np.where(done, 0, rates / np.maximum(1, rates * steepness / _LONGEST_STEP))
        if 4 * done.sum() >= len(done):  # copying the matrices costs as much as several steps
            result[active[done]], converged[active[done]] = loadings[done], True
            active, matrices, loadings = active[~done], matrices[~done], loadings[~done]
            gradient, rates = gradient[~done], rates[~done]
        step = _within_bounds(loadings - rates[:, None, None] * gradient) - loadings
        loadings = loadings + step
        previous, gradient = gradient, _gradient(matrices, loadings)
        curvature = _dot(step, gradient - previous)
        rates = np.divide(_dot(step, step), curvature, out=4 * rates, where=curvature > 0)
    return result, converged


def _dot(first: Array, second: Array) -> Array:
    return np.einsum("bik,bik->b", first, second)
