"""``lightness prolific``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def prolific(
    export: Annotated[Path, typer.Argument(help="Prolific's demographic export.")],
    paths: o.DataPaths,
    study: o.StudyOption = None,
    out: o.Out = Path("lightness-prolific"),
    columns: o.Columns = None,
) -> None:
    """List whom to approve on Prolific, and whom to look at first."""
    actions = list(lightness.prolific(export, paths, study, out, columns=columns)["action"])
    print(f"{actions.count('approve')} to approve: {out / 'approve.txt'}")
    print(f"{actions.count('review')} to review: {out / 'review.csv'}")
    print(
        "Everyone who finished is on one of them or already paid, even if the analysis excludes "
        "them."
    )
