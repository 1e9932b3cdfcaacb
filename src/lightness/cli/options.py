"""Arguments and options that several commands have."""

import re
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
        help="odog, lodog, flodog, highpass, retinex, mir, mir-bp, dakin-bex, biwam, domijan, "
        "hybrid, all or none; with parameters as in 'mir(twist=100)'; file.py:function; or a "
        "folder of saved maps or from lightness fit.",
    ),
]
Weights = Annotated[
    Literal["paper", "clipped", "squared"], typer.Option(help="How loadings become FBM weights.")
]
AsPublished = Annotated[
    bool, typer.Option("--as-published", help="Run the models as the study's paper did.")
]
Repeats = Annotated[
    Literal["first", "last", "pool", "separate"] | None,
    typer.Option(
        help="What to do with one id's complete sessions: 'pool' averages them, and 'separate' "
        "takes each as another person. By default 'first', or 'pool' if the study has visits."
    ),
]
Missing = Annotated[
    list[str] | None,
    typer.Option(metavar="N,N", help="Codes for an empty cell, such as -99,999; or none."),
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


def missing_codes(texts: list[str] | None) -> list[float | Literal["none"]]:
    return [
        "none" if word == "none" else numbers(word, float, "--missing")[0]
        for word in all_names(texts)
    ]


def names(text: str) -> list[str]:
    """Split at commas, but not at those within a name such as White (size=1, contrast=0.5)."""
    return [name.strip() for name in re.split(r",(?![^()]*\))", text) if name.strip()]


def all_names(texts: list[str] | None) -> list[str]:
    """Those of an option that may be given several times."""
    return [name for text in texts or () for name in names(text)]


def summarise(out: Path) -> None:
    """Print the findings and notes of the report that was just written."""
    import json

    results = json.loads((out / "results.json").read_text("utf-8"))
    heading = ["Simulated data:"] if results["simulated"] else []
    print(*heading, *results["findings"], *(f"Note: {note}" for note in results["notes"]), sep="\n")
    print(f"Report: {out / 'report.html'}")
