"""``lightness leaderboard``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def leaderboard(
    models: o.Models = "all",
    out: o.Out = Path("lightness-leaderboard"),
    studies: Annotated[
        str | None, typer.Option(metavar="A,B", help="Only these published studies.")
    ] = None,
    samples: o.Samples = 20,
    seed: o.Seed = 0,
    workers: o.Workers = None,
) -> None:
    """Score models and trivial baselines on the published studies."""
    names = o.names(studies) if studies else None
    lightness.leaderboard(
        models or "all", out, studies=names, samples=samples, seed=seed, workers=workers
    )
    o.summarise(out)
