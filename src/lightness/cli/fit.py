"""``lightness fit``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness._util.errors import InputError
from lightness.cli import options as o


def fit(
    study: Annotated[
        str,
        typer.Argument(metavar="STUDY", help="A study, or several with commas between them."),
    ],
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A built-in name, or file.py:function.")
    ],
    parameter: Annotated[
        list[str],
        typer.Option(metavar="NAME=LOW:HIGH", help="A parameter and its range. Repeatable."),
    ],
    out: o.Out = Path("lightness-fit"),
    means: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            help="People's means: a results folder, a file, or 'published'. Once for each study.",
        ),
    ] = None,
    leave_out: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What is left out at a time: illusion, stimulus, or a variable of a sweep. By "
            "default an illusion, or a level of a sweep's first variable.",
        ),
    ] = None,
    samples: Annotated[
        int | None, typer.Option(help="How many sets of values the model is run with.")
    ] = None,
    seed: o.Seed = 0,
    workers: o.Workers = None,
) -> None:
    """Fit a model's parameters to people's means, with cross-validation."""
    lightness.fit(
        [study] if Path(study).exists() else o.names(study),
        model,
        _ranges(parameter),
        out,
        means=[None if path == "published" else path for path in means] if means else None,
        leave_out=leave_out,
        samples=samples,
        seed=seed,
        workers=workers,
    )
    o.summarise(out)


def _ranges(texts: list[str]) -> dict[str, tuple[float, float]]:
    ranges = {}
    for text in texts:
        name, _, limits = (part.strip() for part in text.partition("="))
        if limits.count(":") != 1 or name in ranges:
            raise InputError(f"--parameter {text}: write each parameter once, as NAME=LOW:HIGH.")
        low, high = o.numbers(limits, float, f"--parameter {name}=", ":")
        ranges[name] = low, high
    return ranges
