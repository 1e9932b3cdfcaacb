"""Spread the runs of models over threads, processes or a cluster. Results come in order."""

import warnings
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

import joblib

from lightness._util.threads import thread_map
from lightness.scoring.named_models import NamedModel

Work = TypeVar("Work")
Result = TypeVar("Result")

_MANY_PIXELS = 1600 * 1600


def spread(
    run: Callable[[Work], Result],
    works: Iterable[Work],
    pixels: Callable[[Work], int],
    models: Iterable[NamedModel],
    workers: int | None,
) -> list[Result]:
    """``workers`` is joblib's ``n_jobs``, so ``joblib.parallel_config`` can name a cluster.

    With neither, our own models take two pictures at once, unless those are large. A user's model
    may not allow threads, so it takes one.
    """
    is_left_to_us = workers is None and joblib.effective_n_jobs(None) == 1
    if is_left_to_us and all(model.is_ours for model in models):
        results = []
        for is_large, alike in groupby(works, lambda work: pixels(work) > _MANY_PIXELS):
            results += thread_map(run, alike, workers=1 if is_large else 2)
        return results
    with warnings.catch_warnings():
        # joblib takes a worker's filter bank for a leak, and replaces it. No result is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        parallel = joblib.Parallel(n_jobs=workers, batch_size=1, max_nbytes=None)
        return parallel(map(joblib.delayed(run), works))
