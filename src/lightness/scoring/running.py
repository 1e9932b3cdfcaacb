"""Run models on many views: each view once through all models, which lets them share work."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun
from lightness.scoring import cache
from lightness.scoring.named_models import NamedModel, UsersFunction
from lightness.scoring.pictures import Picture, picture_of, thumbnail
from lightness.scoring.presentation import View, is_grid
from lightness.scoring.spreading import spread

TIE = 1e-5  # of the output's SD: above single-precision rounding, far below any real effect
_SMALLEST_REGION = 16  # cells


class Job(NamedTuple):
    """With a ``line``, pictures of the outputs are kept. ``stimulus`` finds a saved map."""

    key: Any  # anything hashable
    view: View
    line: Array | None = None
    stimulus: str = ""


class Outcome(NamedTuple):
    """A model's mean output on each target. All is NaN, with a ``note``, if it cannot run."""

    lighter: float = np.nan
    darker: float = np.nan
    tie_within: float = np.nan
    note: str = ""
    picture: Picture | None = None
    illuminance: Array | None = None  # a thumbnail, from a model that infers the light
    highest_reflectances: tuple[float, ...] = ()  # in a grid, or in each evenly lit region of it

    @property
    def effect(self) -> float:
        """The output on the target that should look lighter, minus the other's."""
        difference = self.lighter - self.darker
        return 0.0 if abs(difference) <= self.tie_within else difference


Outcomes: TypeAlias = dict[tuple[str, Hashable], Outcome]  # by model's name and job's key
_Task: TypeAlias = tuple[NamedModel, Path | None]  # and the file that will keep its result


@dataclass(frozen=True)
class Runner:
    """``workers`` is as ``spread`` takes it.

    ``default_workers`` are used when no ``workers`` are asked for, but only for models that another
    process can load for itself. Any other object might not survive being copied there.
    """

    cache_folder: Path | None = field(default_factory=cache.default_folder)
    workers: int | None = None
    default_workers: int | None = None

    def run(self, models: Sequence[NamedModel], jobs: Callable[[], Iterable[Job]]) -> Outcomes:
        """``jobs`` makes its views one at a time, so that memory is flat in their number."""
        if self.workers or not self.default_workers:
            return self._run(models, jobs, self.workers)
        there = [model for model in models if _loads_anywhere(model)]
        here = [model for model in models if not _loads_anywhere(model)]
        return self._run(there, jobs, self.default_workers) | self._run(here, jobs, None)

    def _run(
        self, models: Sequence[NamedModel], jobs: Callable[[], Iterable[Job]], workers: int | None
    ) -> Outcomes:
        if not models:
            return {}
        kept: Outcomes = {}
        done = spread(_run_job, self._to_do(models, jobs(), kept), models, workers)
        return kept | {key: outcome for outcomes in done for key, outcome in outcomes.items()}

    def _to_do(
        self, models: Sequence[NamedModel], jobs: Iterable[Job], kept: Outcomes
    ) -> Iterator[tuple[Job, list[_Task]]]:
        """What the cache does not have. What it has goes into ``kept``."""
        model_keys = [cache.model_key(model) for model in models]
        for job in jobs:
            view_key = cache.view_key(job.view) if self.cache_folder and any(model_keys) else None
            tasks: list[_Task] = []
            for model, model_key in zip(models, model_keys, strict=True):
                file = None
                if self.cache_folder and model_key:
                    file = cache.file_for(self.cache_folder, model_key, view_key, job.line is None)
                if file and (outcome := cache.read(file)):
                    kept[model.name, job.key] = outcome
                else:
                    tasks.append((model, file))
            if tasks:
                yield job, tasks


def _loads_anywhere(model: NamedModel) -> bool:
    return isinstance(model.source, UsersFunction) or cache.model_key(model) is not None


def _run_job(job: Job, tasks: list[_Task]) -> Outcomes:
    outcomes = {}
    for model, file in tasks:
        outcomes[model.name, job.key] = outcome = outcome_of(model, job)
        if file:
            cache.write(file, outcome)  # at once, so that an interrupted run resumes
    return outcomes


def outcome_of(model: NamedModel, job: Job) -> Outcome:
    view = model.shown(job.view)
    try:
        output = model.run(view, job.stimulus)
    except CannotRun as error:
        return Outcome(note=f"cannot run: {error}")
    lighter, darker = float(output[view.lighter].mean()), float(output[view.darker].mean())
    tie_within = TIE * float(output.std()) + 1e-12 * abs(lighter)
    outcome = Outcome(lighter, darker, tie_within)
    if job.line is None:
        return outcome
    figure = output[view.figure]
    outcome = outcome._replace(picture=picture_of(figure, job.line))
    if model.attribute("interpret"):  # its output is reflectance, which implies the light
        light = view.luminance[view.figure] / figure
        highest = _highest_by_region(figure, light) if is_grid(job.view) else ()
        return outcome._replace(
            illuminance=thumbnail(light, is_light=True), highest_reflectances=highest
        )
    if model.attribute("returns_reflectance"):
        return outcome._replace(highest_reflectances=(float(figure.max()),))
    return outcome


def _highest_by_region(reflectance: Array, light: Array) -> tuple[float, ...]:
    regions = _evenly_lit(np.log10(np.maximum(light, 1e-9)))
    large = np.flatnonzero(np.bincount(regions.ravel()) >= _SMALLEST_REGION)
    return tuple(float(reflectance[regions == region].max()) for region in large)


def _evenly_lit(log_illuminance: Array) -> Array:
    """Label the cells that are joined by steps of less than one of Murray's levels."""
    from scipy.ndimage import label

    joined = np.zeros([2 * side - 1 for side in log_illuminance.shape], bool)
    joined[::2, ::2] = True
    joined[1::2, ::2] = abs(np.diff(log_illuminance, axis=0)) < 0.05
    joined[::2, 1::2] = abs(np.diff(log_illuminance, axis=1)) < 0.05
    return label(joined)[0][::2, ::2]
