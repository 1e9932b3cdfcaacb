"""``lightness score``"""

from pathlib import Path
from typing import Annotated

import typer

import lightness
from lightness.cli import options as o


def score(
    study: o.StudyArgument,
    models: o.Models = None,
    out: o.Out = Path("lightness-scores"),
    loadings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of loadings, or a results folder.")
    ] = None,
    means: Annotated[
        Path | None, typer.Option(metavar="FILE", help="People's means: columns illusion and mean.")
    ] = None,
    weights: o.Weights = "paper",
    as_published: o.AsPublished = False,
    robustness: Annotated[
        bool, typer.Option("--robustness", help="Also try the usual variants of each figure.")
    ] = False,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND=N,N",
            help="Your own variants: size_deg, rotation_deg, contrast or noise. Repeatable.",
        ),
    ] = None,
    samples: o.Samples = 20,
    seed: o.Seed = 0,
    workers: o.Workers = None,
) -> None:
    """Score models against people."""
    pairs = (text.partition("=") for text in vary or ())
    variants = {kind: o.numbers(amounts, float, f"--vary {kind}=") for kind, _, amounts in pairs}
    scores = lightness.score(
        study,
        models,
        out,
        loadings=loadings,
        means=means,
        weights=weights,
        as_published=as_published,
        robustness=variants or robustness,
        samples=samples,
        seed=seed,
        workers=workers,
    )
    table = scores.table.dropna(axis="columns", how="all").reset_index()
    if scores.human.sizes_only:
        table = table.drop(columns=["count", "of"])
    print(table.to_string(index=False, float_format="{:.3f}".format, na_rep="-"))
    o.summarise(out)
