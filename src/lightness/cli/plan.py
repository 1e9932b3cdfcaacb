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
    repetitions: Annotated[
        str, typer.Option(metavar="N,N", help="Repetitions to set beside the study's own.")
    ] = "",
    difference: Annotated[
        float | None,
        typer.Option(help="The smallest magnitude, or distance of a share from 0.5, that matters."),
    ] = None,
    group_difference: Annotated[
        float | None, typer.Option(metavar="D", help="Cohen's d between two groups of people.")
    ] = None,
    pilot: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An analysis's results to simulate from.")
    ] = None,
    samples: Annotated[int, typer.Option(help="Simulated studies of each size.")] = 200,
    power: Annotated[float, typer.Option(help="The chance of success to plan for.")] = 0.8,
    seed: o.Seed = 0,
    workers: o.Workers = None,
) -> None:
    """Find how many people and repetitions a study needs."""
    lightness.plan(
        study,
        out,
        sizes=o.numbers(sizes, int, "--sizes") if sizes else None,
        repetitions=o.numbers(repetitions, int, "--repetitions") if repetitions else None,
        difference=difference,
        group_difference=group_difference,
        pilot=pilot,
        samples=samples,
        power=power,
        seed=seed,
        workers=workers,
    )
    o.summarise(out)
