"""Find a model's best parameters from few runs of it.

The model is run once, at values that are spread evenly over the ranges. Each figure's effect is
then interpolated between them, and every search is made on that interpolation. Neither step sees
people's means, so all folds of a cross-validation can share them.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.optimize import least_squares
from scipy.stats import qmc

from lightness._util import limits
from lightness._util.arrays import Array, Mask
from lightness._util.errors import InputError
from lightness.scoring.sizes import best_scale

MOST_PARAMETERS = 12
MOST_SAMPLES = 2000
_LOGARITHMIC_FROM = 20  # high over low
_STARTS = 1024  # points of the interpolation, the best of which is then refined


@dataclass(frozen=True)
class Ranges:
    """Each parameter's lowest and highest value. A point is a place in them, from 0 to 1."""

    bounds: Mapping[str, tuple[float, float]]

    def __post_init__(self) -> None:
        if not self.bounds:
            raise InputError("Name a parameter to fit and its range: --parameter NAME=LOW:HIGH.")
        limits.require_at_most(len(self.bounds), MOST_PARAMETERS, "The number of parameters")
        for name, bounds in self.bounds.items():
            if not name.isidentifier():
                raise InputError(f"{name!r} cannot be the name of a parameter.")
            if np.shape(bounds) != (2,) or not -np.inf < bounds[0] < bounds[1] < np.inf:
                raise InputError(f"{name} needs two numbers, the lower first, not {bounds}.")

    def values(self, point: Array) -> dict[str, float]:
        values = {}
        for (name, (low, high)), place in zip(self.bounds.items(), point, strict=True):
            if 0 < low * _LOGARITHMIC_FROM <= high:
                value = low * (high / low) ** place
            else:
                value = low + (high - low) * place
            values[name] = float(np.clip(value, low, high))
        return values

    def design(self, samples: int | None, seed: int) -> Array:
        """The points at which to run the model. They reach both ends of every range."""
        terms = math.comb(len(self.bounds) + 2, 2)  # of a quadratic
        samples = max(16, 2 * terms) if samples is None else samples
        if samples <= terms:
            raise InputError(f"These parameters need more than {terms} samples, not {samples}.")
        limits.require_at_most(samples, MOST_SAMPLES, "The number of samples")
        points = qmc.Halton(len(self.bounds), seed=seed).random(samples)
        return (points - points.min(axis=0)) / np.ptp(points, axis=0)


class Search:
    """``effects`` is points x figures. ``study_of`` says which study each figure is from."""

    def __init__(self, design: Array, effects: Array, study_of: Array) -> None:
        self._interpolate = RBFInterpolator(design, effects, kernel="cubic", degree=2)
        self._study_of = study_of
        self._starts = qmc.Halton(design.shape[1], scramble=False).random(_STARTS)
        self._effects_at_starts = self._interpolate(self._starts)

    def effects_at(self, point: Array) -> Array:
        return self._interpolate(point[None])[0]

    def best_point(self, means: Array, used: Mask) -> Array:
        """For the ``used`` figures alone."""
        studies = [used & (self._study_of == study) for study in np.unique(self._study_of)]

        def residuals(effects: Array) -> Array:
            return np.concatenate([_residuals(effects[rows], means[rows]) for rows in studies])

        errors = [np.square(residuals(effects)).sum() for effects in self._effects_at_starts]
        start = self._starts[np.argmin(errors)]
        refined = least_squares(
            lambda point: residuals(self.effects_at(point)), start, bounds=(0, 1)
        )
        return refined.x


def _residuals(effects: Array, means: Array) -> Array:
    """Their squares sum to the share of a constant's error, so that each study counts alike."""
    constant_error = np.linalg.norm(means - means.mean()) or 1.0
    return (best_scale(effects, means) * effects - means) / constant_error
