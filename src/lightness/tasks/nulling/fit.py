"""Psychometric functions for the nulling task.

The chance of the answer "lighter" falls as the offset grows:

    P = lapse + (1 - 2 lapse) Phi((pse - offset) / sigma)

The posterior of the three parameters is summed over a grid, as in Schütt et al. (2016). Unlike a
maximum of the likelihood, it exists for few trials and for perfectly separated answers.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import betaln, ndtr

from lightness._util.arrays import Array

COLUMNS = [
    *("pse", "pse_low", "pse_high", "pse_se"),
    *("slope", "slope_low", "slope_high"),
    *("lapse", "n", "note"),
]
ONE_OFFSET = "only one offset was tested"
NO_CROSSING = "the fit does not cross 50% within the tested offsets"
NOT_FALLING = "the answers do not follow the offset"
RISING = (
    "the answers run the wrong way, as if the offset's sign or the two answers had been swapped"
)
SEPARATED = "the answers are perfectly separated, so the slope has only a lower limit"

# The priors, with offsets scaled so that those tested run from 0 to 1. The PSE is uniform, and so
# is the square root of sigma.
_PSE_LIMITS = -0.5, 1.5
_WIDEST_SIGMA = 1.0
_NARROWEST_SIGMA_IN_STEPS = 0.15  # of the smallest step between offsets
_LAPSE_EDGES = np.array([0, 0.005, 0.015, 0.03, 0.05, 0.08, 0.12, 0.18, 0.3])
_LAPSES = (_LAPSE_EDGES[:-1] + _LAPSE_EDGES[1:]) / 2
_LAPSE_PRIOR = -np.diff((1 - _LAPSE_EDGES) ** 20)  # Beta(1, 20)
_LAPSE_PRIOR /= _LAPSE_PRIOR.sum()

# Cells for the PSE and for sigma. Each grid is finest where the one before found the posterior.
_GRIDS = (24, 8), (32, 12), (48, 20)
_FITS_IN_BATCH = 64
_CLEAR_TREND = 3.0  # z
_Z_LIMIT, _Z_STEP = 6.0, 0.004


def chance_of_lighter(offsets: Array, pse: float, slope: float, lapse: float) -> Array:
    """The fitted curve. ``slope`` is the steepness at the PSE, lapses aside."""
    return lapse + (1 - 2 * lapse) * ndtr((pse - offsets) * slope * np.sqrt(2 * np.pi))


def fit_psychometric(trials: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Fit the trials of each combination of the columns ``by``, which come first in the result.

    ``trials`` has ``offset_luminance`` and the boolean ``chose_lighter``. The PSE is in luminance,
    the slope in probability per unit of luminance, and the intervals are 95% ones. Where a number
    is missing, ``note`` says why.
    """
    groups = trials.groupby(by or np.zeros(len(trials)), dropna=False, observed=True)
    answers = trials["chose_lighter"].astype(float)
    counts = answers.groupby([groups.ngroup(), trials["offset_luminance"].round(9)]).agg(
        ["sum", "count"]
    )
    fit = counts.index.get_level_values(0).to_numpy()
    place = counts.groupby(level=0).cumcount().to_numpy()
    offsets = np.full((groups.ngroups, place.max(initial=0) + 1), np.nan)
    lighter, darker = np.zeros_like(offsets), np.zeros_like(offsets)
    offsets[fit, place] = counts.index.get_level_values(1)
    lighter[fit, place] = counts["sum"]
    darker[fit, place] = counts["count"] - counts["sum"]

    table = pd.DataFrame(np.nan, range(len(offsets)), COLUMNS)
    table = table.assign(n=(lighter + darker).sum(axis=1).astype(int), note=ONE_OFFSET)
    several = np.flatnonzero(np.isfinite(offsets).sum(axis=1) > 1)
    if len(several):
        fits = _fit(offsets[several], lighter[several], darker[several])
        table.loc[several, fits.columns] = fits.set_axis(several)
    keys = groups.size().index.to_frame(index=False)
    return pd.concat([keys[by], table], axis=1)


def _fit(offsets: Array, lighter: Array, darker: Array) -> pd.DataFrame:
    """Each row is one fit: its offsets in rising order, padded with NaN, and their counts."""
    lowest = offsets[:, :1]
    span = np.nanmax(offsets, axis=1, keepdims=True) - lowest
    scaled = (offsets - lowest) / span
    batches = [slice(i, i + _FITS_IN_BATCH) for i in range(0, len(scaled), _FITS_IN_BATCH)]
    posteriors = [_posterior(scaled[rows], lighter[rows], darker[rows]) for rows in batches]
    pse, pse_sd, sigma, lapse, evidence = map(np.concatenate, zip(*posteriors, strict=True))

    fits = pd.DataFrame(lowest + span * pse, columns=["pse_low", "pse", "pse_high"])
    fits[["slope_high", "slope", "slope_low"]] = 1 / (span * sigma * np.sqrt(2 * np.pi))
    fits = fits.assign(pse_se=span[:, 0] * pse_sd, lapse=lapse)

    said_lighter, said_darker = lighter.sum(axis=1), darker.sum(axis=1)
    crosses = (pse[:, 1] >= 0) & (pse[:, 1] <= 1) & (said_lighter > 0) & (said_darker > 0)
    # The rival is an observer who says "lighter" at one rate, whatever the offset.
    follows = evidence > betaln(said_lighter + 1, said_darker + 1)
    last_lighter = np.where(lighter > 0, scaled, -np.inf).max(axis=1)
    separated = last_lighter <= np.where(darker > 0, scaled, np.inf).min(axis=1)
    fits.loc[separated, ["slope", "slope_high"]] = np.nan, np.inf
    fits.loc[~(crosses & follows)] = np.nan
    rises = ~(crosses & follows) & (_trend(scaled, lighter, darker) > _CLEAR_TREND)
    notes = np.select(
        [rises, ~crosses, ~follows, separated], [RISING, NO_CROSSING, NOT_FALLING, SEPARATED], ""
    )
    return fits.assign(note=notes)


def _trend(offsets: Array, lighter: Array, darker: Array) -> Array:
    """Cochran & Armitage's z for "lighter" becoming commoner as the offset grows."""
    offsets, trials = np.nan_to_num(offsets), lighter + darker
    share = lighter.sum(axis=1) / trials.sum(axis=1)
    centred = offsets - np.average(offsets, axis=1, weights=trials, keepdims=True)
    variance = share * (1 - share) * (trials * centred**2).sum(axis=1)
    return (lighter * centred).sum(axis=1) / np.sqrt(np.maximum(variance, 1e-12))


def _posterior(offsets: Array, lighter: Array, darker: Array) -> tuple[Array, ...]:
    """The PSE's quantiles and SD, sigma's quantiles, the mean lapse rate and the log evidence."""
    narrowest = _NARROWEST_SIGMA_IN_STEPS * np.nanmin(np.diff(offsets), axis=1)
    pse_edges = np.tile(_PSE_LIMITS, (len(offsets), 1))
    root_edges = np.sqrt(np.column_stack([narrowest, np.full(len(offsets), _WIDEST_SIGMA)]))
    pse_mass = root_mass = np.ones((len(offsets), 1))
    for pse_cells, sigma_cells in _GRIDS:
        pse_edges = _refined(pse_edges, pse_mass, pse_cells)
        root_edges = _refined(root_edges, root_mass, sigma_cells)
        pses, sigmas = _centres(pse_edges), _centres(root_edges) ** 2
        log = _compiled()(offsets, lighter, darker, pses, sigmas, _log_chances())
        peak = log.max(axis=(1, 2, 3), keepdims=True)
        likelihood = np.exp(np.maximum(log - peak, -60))
        prior = _shares(pse_edges)[:, :, None] * _shares(root_edges)[:, None, :]
        mass = prior * (likelihood @ _LAPSE_PRIOR.astype(np.float32))
        total = mass.sum(axis=(1, 2))
        pse_mass, root_mass = (mass.sum(axis=axis) / total[:, None] for axis in (2, 1))

    levels = np.array([0.025, 0.5, 0.975])
    mean = (pse_mass * pses).sum(axis=1, keepdims=True)
    weighted_lapses = likelihood @ (_LAPSE_PRIOR * _LAPSES).astype(np.float32)
    pse = _quantiles(pse_edges, pse_mass, levels)
    # The estimate has the least expected error in units of sigma. The plain median would lean away
    # from the middle of the offsets, where shallow curves stretch the posterior's tail.
    pse[:, 1] = _quantiles(pse_edges, (mass / sigmas[:, None, :]).sum(axis=2), levels)[:, 1]
    return (
        pse,
        np.sqrt((pse_mass * (pses - mean) ** 2).sum(axis=1)),
        _quantiles(root_edges, root_mass, levels) ** 2,
        (prior * weighted_lapses).sum(axis=(1, 2)) / total,
        np.log(total) + peak.ravel(),
    )


def _centres(edges: Array) -> Array:
    return (edges[:, :-1] + edges[:, 1:]) / 2


def _shares(edges: Array) -> Array:
    return np.diff(edges) / (edges[:, -1:] - edges[:, :1])


def _quantiles(edges: Array, mass: Array, levels: Array) -> Array:
    below = np.pad(mass.cumsum(axis=1) / mass.sum(axis=1, keepdims=True), [(0, 0), (1, 0)])
    return np.array([np.interp(levels, *row) for row in zip(below, edges, strict=True)])


def _refined(edges: Array, mass: Array, cells: int) -> Array:
    """New edges, as dense as the cube root of the posterior, so that its tails get cells too.

    A peak may reach into the next cells.
    """
    widths = _shares(edges)
    padded = np.pad(mass / widths, [(0, 0), (1, 1)])
    nearby = np.cbrt(padded[:, 1:-1] + (padded[:, :-2] + padded[:, 2:]) / 20)
    return _quantiles(edges, widths * (nearby + 0.01), np.linspace(0, 1, cells + 1))


@cache
def _log_chances() -> Array:
    """ln P for each step of z = (pse - offset) / sigma, and each lapse rate."""
    z = np.linspace(-_Z_LIMIT, _Z_LIMIT, round(2 * _Z_LIMIT / _Z_STEP) + 1)
    return np.log(_LAPSES + (1 - 2 * _LAPSES) * ndtr(z)[:, None]).astype(np.float32)


def _log_likelihood(
    offsets: Array, lighter: Array, darker: Array, pses: Array, sigmas: Array, log_chances: Array
) -> Array:
    """Fits x PSEs x sigmas x lapse rates."""
    log = np.zeros((len(offsets), pses.shape[1], sigmas.shape[1], len(_LAPSES)), np.float32)
    last = len(log_chances) - 1
    for fit, level in np.ndindex(offsets.shape):
        for count, sign in ((lighter[fit, level], 1), (darker[fit, level], -1)):
            if count == 0:
                continue
            for j in range(sigmas.shape[1]):
                scale = sign / (sigmas[fit, j] * _Z_STEP)
                for i in range(pses.shape[1]):
                    row = (pses[fit, i] - offsets[fit, level]) * scale + last / 2
                    nearest = int(min(max(row, 0), last) + 0.5)
                    for k in range(len(_LAPSES)):
                        log[fit, i, j, k] += np.float32(count) * log_chances[nearest, k]
    return log


@cache
def _compiled() -> Callable[..., Array]:
    import numba

    return numba.njit(_log_likelihood)
