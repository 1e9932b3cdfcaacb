"""``lightness run``"""

import gc
from typing import Annotated

import typer

import lightness
from lightness._util.errors import InputError
from lightness.cli import options as o


def run(
    study: o.StudyArgument,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="By default a dialog asks.")
    ] = None,
    out: o.DataOut = None,
    display: o.Profile = None,
    pilot: Annotated[bool, typer.Option("--pilot", help="Mark the session as a pilot.")] = False,
    seed: Annotated[
        int | None,
        typer.Option(min=0, max=2**32 - 1, help="By default each session draws its own."),
    ] = None,
    screen: o.Screen = 0,
    window: Annotated[
        str, typer.Option(metavar="WxH", help="A window in place of the full screen, with --pilot.")
    ] = "",
) -> None:
    """Start or resume a person's next lab session, with PsychoPy."""
    size = tuple(o.numbers(window, int, "--window", "x")) if window else None
    if size and (len(size) != 2 or min(size) < 100 or not pilot):
        raise InputError("--window takes a size such as 1280x800, and goes with --pilot.")
    gc.set_threshold(100_000, 50, 100)  # rarer collections are long enough to drop a trial's frames
    print(
        lightness.run(
            study,
            participant,
            out,
            display=display,
            seed=seed,
            pilot=pilot,
            screen=screen,
            window_size=(size[0], size[1]) if size else None,
        )
    )
