"""Arguments and options that several commands have."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from lightness._util.errors import InputError

Number = TypeVar("Number", int, float)

StudyArgument = Annotated[
    str, typer.Argument(metavar="STUDY", help="A study folder, TOML file or built-in name.")
]
StudyOption = Annotated[
    str | None,
    typer.Option(
        "--study", metavar="STUDY", help="By default it is found from the data or beside them."
    ),
]
DataPaths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Trial files, folders or zips.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
DataOut = Annotated[
    Path | None, typer.Option(metavar="DIR", help="By default, data/ beside the study file.")
]
Seed = Annotated[int, typer.Option(min=0, help="The random seed.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="How many cores to use. Results do not depend on it.")
]
Columns = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A TOML mapping for another experiment's columns."),
]
Models = Annotated[
    str | None,
    typer.Option(
        metavar="A,B",
        help="odog, lodog, flodog, highpass, retinex, mir, mir-bp, all, none, file.py:function, or "
        "a folder of saved maps.",
    ),
]
Weights = Annotated[
    Literal["paper", "clipped", "squared"], typer.Option(help="How loadings become FBM weights.")
]
AsPublished = Annotated[
    bool, typer.Option("--as-published", help="Run the models as the study's paper did.")
]
Repeats = Annotated[
    Literal["first", "last", "separate"],
    typer.Option(
        help="Which of an id's complete sessions to use; 'separate' takes each as another person."
    ),
]
Profile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A display profile from lightness calibrate.")
]
Screen = Annotated[int, typer.Option(min=0, help="Which screen, from 0.")]
Samples = Annotated[
    int, typer.Option(help="Articulated figures for Murray's phenomena; 0 leaves them out.")
]


def numbers(text: str, kind: type[Number], option: str, separator: str = ",") -> list[Number]:
    try:
        return [kind(word) for word in text.split(separator)]
    except ValueError:
        raise InputError(
            f"{option} takes numbers with {separator!r} between them, not {text!r}."
        ) from None


def summarise(out: Path) -> None:
    """Print the findings and notes of the report that was just written."""
    import json

    results = json.loads((out / "results.json").read_text("utf-8"))
    heading = ["Simulated data:"] * results["simulated"]
    print(*heading, *results["findings"], *(f"Note: {note}" for note in results["notes"]), sep="\n")
    print(f"Report: {out / 'report.html'}")
