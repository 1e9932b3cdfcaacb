"""``lightness simulate``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def simulate(
    study: o.StudyArgument,
    participants: Annotated[int, typer.Option(help="How many observers.")] = 270,
    out: o.Out = Path("lightness-simulated"),
    seed: o.Seed = 0,
) -> None:
    """Write trial files for simulated observers."""
    print(lightness.simulate(study, participants, out, seed))
