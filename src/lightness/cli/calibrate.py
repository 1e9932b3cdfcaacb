"""``lightness calibrate``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def calibrate(
    height_cm: Annotated[
        float | None, typer.Option(help="The height of the screen's picture.")
    ] = None,
    distance_cm: Annotated[float | None, typer.Option(help="From the eyes to the screen.")] = None,
    readings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of grey_code and luminance_cd_m2.")
    ] = None,
    name: Annotated[str, typer.Option(help="The profile's name, and its file's.")] = "display",
    out: o.Out = Path(),
    screen: o.Screen = 0,
) -> None:
    """Make a display profile from photometer readings."""
    display = lightness.calibrate(
        out, readings, name=name, height_cm=height_cm, distance_cm=distance_cm, screen=screen
    )
    black, *_, white = display.luminance_cd_m2
    print(
        f"Gamma {display.gamma:.2f}; black {black:g} and white {white:g} cd/m2. See "
        f"{out / name}.png."
    )
    if not (height_cm and distance_cm):
        print(
            "Without --height-cm and --distance-cm, sizes in degrees are neither set nor recorded."
        )
    print(f"Use it with: lightness run STUDY --display {out / name}.toml")
