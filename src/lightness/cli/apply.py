"""``lightness apply``"""

from pathlib import Path
from typing import Annotated, Literal

import typer

import lightness
from lightness.cli import options as o


def apply(
    model: Annotated[str, typer.Argument(help="A model's name, or file.py:function.")],
    image: Annotated[Path, typer.Argument(help="A grey image, or a .npy array in cd/m2.")],
    out: o.Out = Path("lightness-output"),
    width_deg: Annotated[float, typer.Option(help="The image's width in degrees.")] = 16.0,
    levels: Annotated[
        Literal["encoded", "linear"], typer.Option(help="How to read its grey levels.")
    ] = "encoded",
) -> None:
    """Run a model on one image, to see its output."""
    lightness.apply_model(model, image, out, width_deg=width_deg, levels=levels)
    print(f"The output is in {out}, as a picture and as an array.")
