"""Maximum-likelihood factor extraction, for a whole stack of correlation matrices at once.

The unknowns are t = ln psi. With e the eigenvalues of R / sqrt(psi psi'), the discrepancy is the
sum of e - ln e - 1 over the "tail": all but the largest k. Newton's method needs about six steps.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from lightness._util.arrays import Array, Mask
from lightness.analysis.correlation import diagonals, turned

LOWEST_PSI = 0.005  # R's bound; a uniqueness that ends here is a Heywood case
_LOWEST = np.log(LOWEST_PSI)
_MOST_STEPS = 200


class Extraction(NamedTuple):
    loadings: Array  # unrotated
    psi: Array
    objective: Array
    converged: Mask


def usual_start(matrices: Array) -> Array:
    """One minus the squared multiple correlations, as in R."""
    return 1 / diagonals(np.linalg.inv(matrices))


def extract(
    matrices: Array, factors: int, start: Array | None = None, tolerance: float = 1e-7
) -> Extraction:
    """Fit each of a stack of positive definite matrices, until its gradient is under tolerance."""
    t = np.log(np.clip(usual_start(matrices) if start is None else start, LOWEST_PSI, 1))
    values, vectors, objective = _decompose(matrices, t, factors)
    active = np.arange(len(matrices))
    rounding = 1e-14 * values[:, 0] + 1e-15 * values[:, 0] / values[:, -1]  # of the discrepancy
    for iteration in range(_MOST_STEPS):
        e, w = values[active], vectors[active]
        tail = _tail(e, factors)
        gradient = np.einsum("bim,bm->bi", w**2, tail * (1 - e))
        frozen = ((t[active] <= _LOWEST) & (gradient > 0)) | ((t[active] >= 0) & (gradient < 0))
        gradient[frozen] = 0
        moving = abs(gradient).max(axis=1) > tolerance
        active = active[moving]
        if not len(active):
            break
        hessian = _hessian(e[moving], w[moving], tail[moving], factors, exact=iteration >= 2)
        step = _newton_step(hessian, gradient[moving], frozen[moving])
        trying = active
        for _ in range(30):
            trial = np.clip(t[trying] + step, _LOWEST, 0)
            e, w, value = _decompose(matrices[trying], trial, factors)
            good = value <= objective[trying] + 1e-12 + rounding[trying]
            done = trying[good]
            t[done], values[done], vectors[done] = trial[good], e[good], w[good]
            objective[done] = value[good]
            trying, step = trying[~good], step[~good] / 2
            if not len(trying):
                break
    strengths = np.sqrt(np.maximum(values[:, None, :factors] - 1, 0))
    loadings = np.exp(t / 2)[:, :, None] * vectors[:, :, :factors] * strengths
    return Extraction(loadings, np.exp(t), objective, ~np.isin(np.arange(len(t)), active))


def _tail(values: Array, factors: int) -> Mask:
    return (np.arange(values.shape[1]) >= factors) | (values < 1)


def _decompose(matrices: Array, t: Array, factors: int) -> tuple[Array, Array, Array]:
    scale = np.exp(-t / 2)
    values, vectors = np.linalg.eigh(matrices * scale[:, :, None] * scale[:, None, :])
    values, vectors = values[:, ::-1].copy(), vectors[:, :, ::-1].copy()
    return values, vectors, (_tail(values, factors) * (values - np.log(values) - 1)).sum(axis=1)


def _hessian(e: Array, w: Array, tail: Mask, factors: int, exact: bool) -> Array:
    def weighted(weights: Array) -> Array:
        return (w * weights[:, None, :]) @ turned(w)

    projection = weighted(tail)
    if not exact:  # the expected Hessian, which is safer far from the minimum
        return projection**2
    hessian = projection * weighted(tail * e)
    for r in range(factors):
        head = e[:, r, None]
        gap = np.minimum(e - head, -1e-9)
        coupling = weighted((tail & ~tail[:, r, None]) * (e - 1) * (e + head) / gap)
        hessian += coupling * w[:, :, r, None] * w[:, None, :, r]
    return hessian


def _newton_step(hessian: Array, gradient: Array, frozen: Mask) -> Array:
    hessian *= ~frozen[:, :, None] & ~frozen[:, None, :]
    diagonals(hessian)[:] += frozen + 1e-10
    step, indefinite = np.empty_like(gradient), np.zeros(len(gradient), bool)
    for i, (matrix, vector) in enumerate(zip(hessian, gradient, strict=True)):
        _, step[i], indefinite[i] = dposv(matrix, vector)
    if indefinite.any():  # absolute curvatures turn a saddle's uphill directions downhill
        values, vectors = np.linalg.eigh(hessian[indefinite])
        along = np.einsum("bim,bi->bm", vectors, gradient[indefinite])
        step[indefinite] = np.einsum("bim,bm->bi", vectors, along / np.maximum(abs(values), 1e-8))
    return -step / np.maximum(1, abs(step).max(axis=1, keepdims=True))


def minimum_residual(matrix: Array, factors: int) -> Array:
    """Unrotated loadings by psych's default method, which only VSS uses."""
    from scipy.optimize import minimize

    def loadings(psi: Array) -> Array:
        values, vectors = np.linalg.eigh(matrix - np.diag(psi))
        return vectors[:, -factors:] * np.sqrt(np.maximum(values[-factors:], 0))

    def misfit(psi: Array) -> tuple[float, Array]:
        found = loadings(psi)
        residual = found @ found.T + np.diag(psi) - matrix
        return (residual**2).sum() / 2, np.diag(residual)

    bounds = [(LOWEST_PSI, 1)] * len(matrix)
    start = usual_start(matrix[None])[0]
    options = {"ftol": 1e-13, "gtol": 1e-8}
    best = minimize(misfit, start, jac=True, bounds=bounds, options=options)
    return loadings(best.x)
