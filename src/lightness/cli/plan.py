"""``lightness plan``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def plan(
    study: o.StudyArgument,
    out: o.Out = Path("lightness-plan"),
    sizes: Annotated[str, typer.Option(metavar="N,N", help="Numbers of people to try.")] = "",
    pilot: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An analysis's results to simulate from.")
    ] = None,
    samples: Annotated[int, typer.Option(help="Simulated studies of each size.")] = 200,
    power: Annotated[float, typer.Option(help="The chance of success to plan for.")] = 0.8,
    seed: o.Seed = 0,
    workers: o.Workers = None,
) -> None:
    """Find by simulation how many people to recruit."""
    wanted = o.numbers(sizes, int, "--sizes") if sizes else None
    lightness.plan(
        study,
        out,
        sizes=wanted,
        pilot=pilot,
        samples=samples,
        power=power,
        seed=seed,
        workers=workers,
    )
    o.summarise(out)
