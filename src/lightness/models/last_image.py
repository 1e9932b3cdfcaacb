"""Scoring gives one image to each model in turn, and related models can share their work on it."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from lightness._util.arrays import Array

Result = TypeVar("Result")


class RemembersLastImage(Generic[Result]):
    """Wraps ``function(image, *settings)``, and repeats its last result for equal arguments.

    The image is compared pixel by pixel with a private copy, so the result cannot go stale.
    Callers must not change the result. Each thread remembers an image of its own.
    """

    def __init__(self, function: Callable[..., Result]) -> None:
        self._function = function
        self._thread = threading.local()

    def __call__(self, image: Array, *settings: Any) -> Result:
        last = getattr(self._thread, "last", None)
        if last is not None and last[1] == settings and np.array_equal(last[0], image):
            return last[2]
        last = self._thread.last = None  # free the old result before the new one is made
        image = image.copy()
        result = self._function(image, *settings)
        self._thread.last = image, settings, result
        return result
