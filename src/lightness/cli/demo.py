"""``lightness demo``"""

from pathlib import Path

import lightness
from lightness.cli import options as o


def demo(out: o.Out = Path("lightness-demo"), seed: o.Seed = 0) -> None:
    """Simulate, analyse and score Kobayashi & Shapiro's Experiment 1."""
    lightness.demo(out, seed)
    o.summarise(out)
