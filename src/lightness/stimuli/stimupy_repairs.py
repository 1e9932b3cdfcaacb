"""Two repairs that let stimupy 1.2.0 draw on Python 3.14 and later. Neither changes a pixel."""

import itertools
from collections.abc import Callable
from functools import cache, wraps
from types import SimpleNamespace
from typing import Any

import numpy as np


@cache
def repair_stimupy() -> None:
    import stimupy.stimuli
    from stimupy.utils import resolution

    # It leaves a cycle among a picture's settings and then copies them, which Python now refuses.
    stimupy.stimuli.itertools = SimpleNamespace(cycle=_CopyableCycle)
    # It gives these arrays of one number, which numpy no longer takes for that number.
    for name in ("length_from_visual_angle_ppd", "validate_visual_size"):
        setattr(resolution, name, _taking_numbers(getattr(resolution, name)))


class _CopyableCycle(itertools.cycle):
    def __deepcopy__(self, memo: object) -> "_CopyableCycle":
        return self  # the targets are drawn by then, and nothing reads it again


def _taking_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def repaired(*arguments: Any, **keywords: Any) -> Any:
        keywords = {name: _unwrapped(value) for name, value in keywords.items()}
        return function(*map(_unwrapped, arguments), **keywords)

    return repaired


def _unwrapped(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_unwrapped, value))
    if isinstance(value, np.ndarray):
        return value.item() if value.size == 1 else _unwrapped(list(value))
    return value
