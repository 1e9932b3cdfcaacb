"""Random draws in batches, each with its own stream, so that any number of workers agree."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from lightness._util import limits
from lightness._util.errors import InputError
from lightness._util.threads import thread_map

Result = TypeVar("Result")

_MOST_IN_BATCH = 125
_MOST_NUMBERS_IN_BATCH = 2_000_000


def in_batches(
    work: Callable[[np.random.Generator, int], Result],
    draws: int,
    numbers_each: int,
    seed: list[int],
    workers: int | None,
) -> list[Result]:
    if draws < 1 or min(seed) < 0:
        raise InputError("The number of draws must be 1 or more, and the seed 0 or more.")
    limits.require_at_most(draws, limits.DRAWS, "The number of draws")
    size = int(np.clip(_MOST_NUMBERS_IN_BATCH // numbers_each, 1, _MOST_IN_BATCH))
    sizes = [min(size, draws - start) for start in range(0, draws, size)]
    streams = np.random.default_rng(seed).spawn(len(sizes))
    return thread_map(lambda i: work(streams[i], sizes[i]), range(len(sizes)), workers)
