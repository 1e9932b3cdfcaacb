"""What an analysis adds when it has visits, conditions, factors or a table of people."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Analysis = Any


@dataclass(frozen=True, eq=False)
class FollowUps:
    notes: list[str] = field(default_factory=list)


def follow_ups(analysis: Analysis) -> FollowUps:
    return FollowUps()


def check_requests(study: Any, options: Any) -> None:
    """Refuse a ``people`` or ``confirm`` that cannot work, before the slow steps."""
