"""A one-up, one-down staircase, which closes in on the offset where both answers are as likely."""

from typing import NamedTuple

ENDS = ("low", "high")


class Staircase(NamedTuple):
    """``level`` is an index into the offsets, and ``step`` a number of them."""

    level: int
    step: int
    direction: int = 0  # of its last move

    @classmethod
    def starting_at(cls, end: str, levels: int) -> "Staircase":
        return cls(0 if end == "low" else levels - 1, max(1, levels // 4))

    def after(self, chose_lighter: bool, levels: int) -> "Staircase":
        """While the illusion wins, the offset against it grows. Each reversal halves the step."""
        direction = 1 if chose_lighter else -1
        step = max(1, self.step // 2) if direction == -self.direction else self.step
        return Staircase(min(max(self.level + direction * step, 0), levels - 1), step, direction)
