"""From a mouse wheel's or trackpad's reports to whole steps."""

import math

_STREAM_GAP_MS = 60  # a trackpad reports with every frame; a slowly turned wheel does not
_STREAM_LINES = 5  # for one step: about 50 pixels, as in the browser


class Wheel:
    """One notch is one step, and the way that would scroll a page up is upward.

    Windows and X11 report notches: whole ones, or fractions from a smooth wheel. macOS reports
    lines of text, as few as 0.1 for a notch, and pyglet 1 gives them the opposite sign.
    """

    def __init__(self, platform: str) -> None:
        self._reports_lines = platform == "darwin"
        self._last_ms = -math.inf
        self._travel = 0.0  # short of a whole step

    def steps(self, amount: float, time_ms: int) -> int:
        if amount == 0:  # a move to the side
            return 0
        is_alone = time_ms - self._last_ms > _STREAM_GAP_MS
        self._last_ms = time_ms
        if self._reports_lines:
            upward = 1 if amount < 0 else -1
            if is_alone:
                self._travel = 0.0
                return upward
            amount = upward * min(abs(amount) / _STREAM_LINES, 1)
        if amount * self._travel < 0:
            self._travel = 0.0
        self._travel += amount
        steps = int(self._travel * (1 + 1e-9))  # ten tenths are a step
        self._travel -= steps
        return steps
