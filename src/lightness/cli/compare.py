"""``lightness compare``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def compare(
    first: Annotated[Path, typer.Argument(help="A results folder or a table of loadings.")],
    second: Annotated[Path, typer.Argument(help="Another.")],
    out: o.Out = Path("lightness-comparison"),
) -> None:
    """Compare two factor solutions by Tucker's congruence."""
    lightness.compare(first, second, out)
    o.summarise(out)
