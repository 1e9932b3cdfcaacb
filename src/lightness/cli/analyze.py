"""``lightness analyze``"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import lightness
from lightness.cli import options as o


def analyze(
    paths: o.DataPaths,
    study: o.StudyOption = None,
    out: o.Out = Path("lightness-results"),
    factors: Annotated[
        int | None, typer.Option(help="By default parallel analysis decides. 0 skips the factors.")
    ] = None,
    rotation: Annotated[
        Literal["varimax", "oblimin"], typer.Option(help="How to rotate the factors.")
    ] = "varimax",
    bootstrap: Annotated[int, typer.Option(help="Draws for the intervals; 0 for none.")] = 1000,
    models: o.Models = None,
    weights: o.Weights = "paper",
    as_published: o.AsPublished = False,
    exclusions: Annotated[
        bool, typer.Option(help="Leave out outliers, failed fillers and people who did not adjust.")
    ] = True,
    repeats: o.Repeats = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Stimuli or columns to leave out.")
    ] = None,
    columns: o.Columns = None,
    illusions: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Which columns of a wide table are illusions: A,B, FIRST:LAST or all.",
        ),
    ] = None,
    missing: o.Missing = None,
    people: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="One row a person: groups and covariates, or Prolific's export."
        ),
    ] = None,
    confirm: Annotated[
        Literal["groups"] | None,
        typer.Option(help="Fit a confirmatory model, with one factor for each group of the study."),
    ] = None,
    seed: o.Seed = 0,
    workers: o.Workers = None,
) -> None:
    """From trial files or a wide table to tables, scores and a report."""
    result = lightness.analyze(
        paths,
        study,
        out,
        models=models,
        columns=columns,
        factors=factors,
        rotation=rotation,
        bootstrap=bootstrap,
        weights=weights,
        as_published=as_published,
        exclusions=exclusions,
        repeats=repeats,
        ignore=o.all_names(ignore),
        illusions=illusions,
        missing=o.missing_codes(missing),
        people=people,
        confirm=confirm,
        seed=seed,
        workers=workers,
    )
    for problem in result.data.problems:
        print(f"Warning: {problem}", file=sys.stderr)
    o.summarise(out)
