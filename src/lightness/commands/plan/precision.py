"""How precisely a study measures people, as its simulated observers show."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.experiments.schedule import design_for
from lightness.study import Study
from lightness.tasks.observers import Observers
from lightness.tasks.population import Population

_TRIALS_TO_PLAY = 60_000
_PEOPLE_TO_PLAY = 20, 2000  # at least and at most
_PEOPLE_FOR_TRUTH = 5000


def observers_of(study: Study, population: Population | None = None) -> Observers:
    return study.task_definition.observers(design_for(study), population)


def with_repetitions(observers: Observers, repetitions: int) -> Observers:
    """The same people, in the study as it would be with that many repetitions."""
    study = observers.design.study
    if repetitions == study.task_settings.repetitions:
        return observers
    table = study.task_settings.model_copy(update={"repetitions": repetitions})
    changed = replace(study, settings=study.settings.model_copy(update={study.task: table}))
    return observers_of(changed, observers.population)


@dataclass(frozen=True, eq=False)
class Precision:
    """Of magnitudes, by stimulus. People's true values vary, and each visit adds its own error."""

    mean: pd.Series
    true_covariance: pd.DataFrame
    error_variance: pd.Series  # of one visit
    visits: int
    without_result: float  # the share of a visit's magnitudes that cannot be estimated
    kept: float  # the share of people who give a result and are not left out

    @property
    def true_variance(self) -> pd.Series:
        return pd.Series(np.diag(self.true_covariance), self.mean.index)

    @property
    def covariance(self) -> pd.DataFrame:
        """Of what is measured, with the visits pooled."""
        return self.true_covariance + np.diag(self.error_variance / self.visits)

    @property
    def sd(self) -> pd.Series:
        return pd.Series(np.sqrt(np.diag(self.covariance)), self.mean.index)


def precision_of(observers: Observers, rng: np.random.Generator) -> Precision:
    """Play the study to attentive people whose true magnitudes are known."""
    assert observers.population is not None
    design, population = observers.design, observers.population
    names, visits = design.study.names(), design.study.settings.session.count
    attentive = replace(population, careless=0, extreme=0)

    truth = attentive.recruit(
        int(np.clip(_TRIALS_TO_PLAY / design.n_trials, *_PEOPLE_TO_PLAY)), rng
    )
    errors = pd.DataFrame(observers.measure_visit(truth, rng) - truth.magnitudes, columns=names)
    figures = design.study.names("illusion", "control") or names
    if errors[figures].count().max() < 2:
        raise InputError(
            f"With repetitions = {design.settings.repetitions}, hardly any simulated observer "
            "gives a result. Raise it, or widen the range that the study tests."
        )
    without_result = float(errors[figures].isna().mean(axis=None))
    everyone = attentive.recruit(_PEOPLE_FOR_TRUTH, rng).magnitudes
    return Precision(
        population.stimuli["mean"].reindex(names),
        pd.DataFrame(np.atleast_2d(np.cov(everyone.T)), names, names),
        errors.var().fillna(errors.var().max()),
        visits,
        without_result,
        (1 - population.careless - population.extreme) * (1 - without_result**visits),
    )


def measure_quickly(
    observers: Observers, precision: Precision, people: int, rng: np.random.Generator
) -> Array:
    """People x stimuli, with normal errors of the size that playing every trial gives."""
    assert observers.population is not None
    truth = observers.recruit(people, rng)
    error_sd = np.sqrt(precision.error_variance.to_numpy() / precision.visits)
    errors = error_sd * rng.standard_normal(truth.magnitudes.shape)
    measured = truth.magnitudes + errors
    careless = errors[truth.careless]
    measured[truth.careless] = np.where(observers.population.is_filler, -abs(careless), careless)
    measured[rng.random(measured.shape) < precision.without_result**precision.visits] = np.nan
    return measured
