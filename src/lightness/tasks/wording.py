"""What a report says about a task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Wording:
    """Phrases and sentences for the methods section, in the past tense."""

    name: str  # with its article
    procedure: Callable[[Any], str]  # from the task's settings; true of our own runners alone
    measure: str  # how answers became a number; {unit} is filled in
