"""``lightness share``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def share(
    paths: o.DataPaths,
    study: o.StudyOption = None,
    out: o.Out = Path("lightness-shared"),
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, beside the shared folder.")
    ] = None,
    columns: o.Columns = None,
    missing: o.Missing = None,
    repeats: o.Repeats = None,
) -> None:
    """Write a de-identified Psych-DS data set."""
    shared = lightness.share(
        paths,
        study,
        out,
        key=key,
        columns=columns,
        missing=o.missing_codes(missing),
        repeats=repeats,
    )
    print(
        f"The data set is in {shared.folder}. People in it: {shared.people}.",
        *shared.notes,
        sep="\n",
    )
    print(f"Keep this private: {shared.key}")
