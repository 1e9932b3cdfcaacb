"""Spread the runs of models over threads, processes or a cluster. Results come in order."""

import warnings
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

import joblib

from lightness._util.threads import thread_map
from lightness.scoring.named_models import NamedModel

if TYPE_CHECKING:
    from lightness.scoring.running import Job

Tasks = TypeVar("Tasks")
Result = TypeVar("Result")

_MANY_PIXELS = 1600 * 1600


def spread(
    run: Callable[["Job", Tasks], Result],
    works: Iterable[tuple["Job", Tasks]],
    models: Iterable[NamedModel],
    workers: int | None,
) -> list[Result]:
    """Call ``run`` with each job and what is to be done on it.

    ``workers`` is joblib's ``n_jobs``, so ``joblib.parallel_config`` can name a cluster.
    With neither, our own models take two pictures at once, unless those are large. A user's model
    may not allow threads, so it takes one.
    """
    is_left_to_us = workers is None and joblib.effective_n_jobs(None) == 1
    if is_left_to_us and all(model.is_ours for model in models):
        results = []
        for is_large, alike in groupby(works, lambda work: _is_large(work[0])):
            results += thread_map(lambda work: run(*work), alike, workers=1 if is_large else 2)
        return results
    with warnings.catch_warnings():
        # joblib takes a worker's filter bank for a leak, and replaces it. No result is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        parallel = joblib.Parallel(n_jobs=workers, batch_size=1, max_nbytes=None)
        return parallel(joblib.delayed(run)(job, tasks) for job, tasks in works)


def _is_large(job: "Job") -> bool:
    return job.view.luminance.size > _MANY_PIXELS
