"""``lightness new``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to create.")],
    source: Annotated[
        str, typer.Option("--from", metavar="STUDY", help="What to start from.")
    ] = "kobayashi-shapiro-1",
) -> None:
    """Start a study folder to edit."""
    path = lightness.new_study(folder, source)
    print(f"Edit {path} and {path.with_name('texts.toml')}, then: lightness stimuli {folder}")
