"""Random draws in batches, each with its own stream, so that any number of workers agree."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import InputError, no_warnings
from lightness._util.threads import thread_map
from lightness.analysis.correlation import correlations, factorable, unit_diagonal

Result = TypeVar("Result")

_MOST_IN_BATCH = 125
_MOST_NUMBERS_IN_BATCH = 500_000


def in_batches(
    work: Callable[[np.random.Generator, int], Result],
    draws: int,
    items: int,
    seed: list[int],
    workers: int | None,
) -> list[Result]:
    """Call ``work`` with a stream and a number of draws. Each draw is a matrix of ``items``²."""
    if draws < 1 or min(seed) < 0:
        raise InputError("The number of draws must be 1 or more, and the seed 0 or more.")
    limits.require_at_most(draws, limits.DRAWS, "The number of draws")
    size = int(np.clip(_MOST_NUMBERS_IN_BATCH // items**2, 1, _MOST_IN_BATCH))
    sizes = [min(size, draws - start) for start in range(0, draws, size)]
    streams = np.random.default_rng(seed).spawn(len(sizes))
    return thread_map(lambda i: work(streams[i], sizes[i]), range(len(sizes)), workers)


def resample(values: Array, rng: np.random.Generator, draws: int) -> tuple[Array, Array]:
    """The means and correlations of bootstrap draws of people, but for any that cannot be factored.

    One draw is held at a time, so memory does not grow with their number.
    """
    people, items = values.shape
    means = np.empty((draws, items))
    matrices: Array = np.empty((draws, items, items))
    centre, has_gaps = np.nanmean(values, axis=0), np.isnan(values).any()
    centred = values - centre
    with no_warnings():  # a draw can hold one value alone, or none, in some column
        for i in range(draws):
            rows = rng.integers(people, size=people)
            sample = centred.take(rows, axis=0)
            if has_gaps:
                means[i], matrices[i] = np.nanmean(sample, axis=0), correlations(sample)
            else:
                means[i] = np.full(people, 1 / people) @ sample
                matrices[i] = sample.T @ sample
        if not has_gaps:
            matrices = unit_diagonal(matrices / people - means[:, :, None] * means[:, None, :])
    usable = factorable(matrices)
    return centre + means[usable], matrices[usable]
