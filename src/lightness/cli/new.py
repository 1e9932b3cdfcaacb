"""``lightness new``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness._util.errors import listing


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to create.")],
    source: Annotated[
        str,
        typer.Option(
            "--from",
            metavar="STUDY|RESULTS",
            help="A study to copy, or results whose best markers of each factor to start from.",
        ),
    ] = "kobayashi-shapiro-1",
    markers: Annotated[
        int, typer.Option(min=1, help="With results: how many illusions for each factor.")
    ] = 3,
    study: Annotated[
        str | None,
        typer.Option("--study", metavar="STUDY", help="With results: the study that they are of."),
    ] = None,
) -> None:
    """Start a study folder to edit."""
    path = lightness.new_study(folder, source, markers=markers, study=study)
    names = lightness.load_study(path).names()
    print(f"Stimuli ({len(names)}): {listing(names, 16)}")
    print(f"Edit {path} and {path.with_name('texts.toml')}, then: lightness stimuli {folder}")
