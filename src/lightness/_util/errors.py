"""The errors that are the user's to fix. Anything else is a bug and keeps its traceback."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the file, the row or key, and the fix."""


class CannotRun(InputError):
    """A model does not apply to this image. Scoring keeps that apart from a wrong prediction."""


def listing(items: Iterable[object], most: int = 12) -> str:
    """Join items for a message, cutting a long list short."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or all of them if none is near."""
    choices = list(choices)
    near = difflib.get_close_matches(word, choices, n=1)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from: {listing(choices)}."


@contextmanager
def no_warnings() -> Iterator[None]:
    """Not for work on threads, where it can leave all warnings off. ``np.errstate`` is safe."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield
