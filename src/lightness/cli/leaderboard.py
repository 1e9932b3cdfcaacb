"""``lightness leaderboard``"""

from pathlib import Path

import lightness
from lightness.cli import options as o


def leaderboard(
    models: o.Models = "all",
    out: o.Out = Path("lightness-leaderboard"),
    samples: o.Samples = 20,
    seed: o.Seed = 0,
) -> None:
    """Score models and trivial baselines on all built-in studies."""
    lightness.leaderboard(models or "all", out, samples=samples, seed=seed)
    o.summarise(out)
