"""``lightness apply``"""

from pathlib import Path
from typing import Annotated, Literal

import typer

import lightness
from lightness.cli import options as o


def apply(
    model: Annotated[str, typer.Argument(help="A model's name, or file.py:function.")],
    image: Annotated[
        str,
        typer.Argument(help="A stimulus's name, a grey image, or a .npy or .mat file in cd/m2."),
    ],
    out: o.Out = Path("lightness-output"),
    study: Annotated[
        str | None,
        typer.Option(
            "--study", metavar="STUDY", help="Whose stimulus it is; by default a built-in one's."
        ),
    ] = None,
    width_deg: Annotated[
        float | None, typer.Option(help="The image's width in degrees; by default its own, or 16.")
    ] = None,
    levels: Annotated[
        Literal["encoded", "linear"], typer.Option(help="How to read its grey levels.")
    ] = "encoded",
) -> None:
    """Run a model on one image, to see its output."""
    lightness.apply_model(model, image, out, study=study, width_deg=width_deg, levels=levels)
    print(f"The output is in {out}, as a picture and as an array.")
