"""Random draws in batches, from streams of their own, so that any number of workers agree."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from lightness._util import limits
from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness._util.threads import thread_map
from lightness.analysis.correlation import correlations, factorable, turned, unit_diagonal

Result = TypeVar("Result")

_MOST_IN_STREAM = 125  # changing this changes every seeded result
_MOST_STREAMS_IN_BATCH = 4
_MOST_NUMBERS_IN_BATCH = 500_000
_MOST_NUMBERS_RESAMPLED = 100_000  # at once


class Stream(NamedTuple):
    rng: np.random.Generator
    draws: int


def in_batches(
    work: Callable[[list[Stream]], Result],
    draws: int,
    items: int,
    seed: list[int],
    workers: int | None,
) -> list[Result]:
    """Call ``work`` on a few streams at a time. Each draw is a matrix of ``items``²."""
    if draws < 1 or min(seed) < 0:
        raise InputError("The number of draws must be 1 or more, and the seed 0 or more.")
    limits.require_at_most(draws, limits.DRAWS, "The number of draws")
    room = max(1, _MOST_NUMBERS_IN_BATCH // items**2)
    sizes = _parts(draws, min(room, _MOST_IN_STREAM))
    streams = list(map(Stream, np.random.default_rng(seed).spawn(len(sizes)), sizes))
    # Fits are cheaper in large batches, but two cores need two of them.
    count = max(1, min(room // sizes[0], len(streams) // 2, _MOST_STREAMS_IN_BATCH))
    batches = [streams[first : first + count] for first in range(0, len(streams), count)]
    return thread_map(work, batches, workers)


def in_parts(streams: Iterable[Stream], most: int) -> Iterator[Stream]:
    """The same draws, no more than ``most`` at a time."""
    for rng, draws in streams:
        for size in _parts(draws, most):
            yield Stream(rng, size)


def _parts(total: int, most: int) -> list[int]:
    return [min(most, total - done) for done in range(0, total, most)]


def resample(values: Array, streams: Iterable[Stream]) -> tuple[Array, Array]:
    """The means and correlations of bootstrap draws of people, but for any that cannot be factored.

    A few draws are held at a time, so memory does not grow with their number.
    """
    people, has_gaps = len(values), np.isnan(values).any()
    centre = np.nanmean(values, axis=0)
    centred = values - centre

    def drawn(stream: Stream) -> tuple[Array, Array]:
        samples = centred.take(stream.rng.integers(people, size=(stream.draws, people)), axis=0)
        if has_gaps:
            means = np.nansum(samples, axis=1) / (~np.isnan(samples)).sum(axis=1)
            return means, correlations(samples)
        means = np.full(people, 1 / people) @ samples
        products = turned(samples) @ samples / people
        return means, unit_diagonal(products - means[:, :, None] * means[:, None, :])

    # A draw can hold one value alone, or none, in some column.
    with np.errstate(invalid="ignore", divide="ignore"):
        parts = map(drawn, in_parts(streams, max(1, _MOST_NUMBERS_RESAMPLED // values.size)))
        means, matrices = map(np.concatenate, zip(*parts, strict=True))
    usable = factorable(matrices)
    return centre + means[usable], matrices[usable]
