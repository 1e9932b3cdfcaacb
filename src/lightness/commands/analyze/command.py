"""``analyze``: from trial files or a wide table to tables, scores and a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from lightness._util.settings_file import validated
from lightness.analysis.rotation import Rotation
from lightness.commands.analyze.options import Options
from lightness.commands.analyze.result import Analysis
from lightness.commands.analyze.steps import analyze_data
from lightness.data.reader import Columns, Missing, Source, as_paths, read_data
from lightness.data.sessions import Repeats
from lightness.report.output import check_results_folder
from lightness.scoring.against_data import Models
from lightness.scoring.fbm import Weighting
from lightness.study import StudyLike


def analyze(
    paths: Source,
    study: StudyLike | None = None,
    out: str | Path | None = None,
    *,
    models: Models | None = None,
    columns: Columns | None = None,
    illusions: str | Sequence[str] | None = None,
    missing: Missing = (),
    ignore: Sequence[str] = (),
    repeats: Repeats | None = None,
    exclusions: bool = True,
    factors: int | None = None,
    rotation: Rotation = "varimax",
    bootstrap: int = 1000,
    confirm: Literal["groups"] | None = None,
    people: str | Path | pd.DataFrame | None = None,
    weights: Weighting = "paper",
    as_published: bool = False,
    seed: int = 0,
    workers: int | None = None,
) -> Analysis:
    """Analyse trial files, folders, zips, a wide table or a DataFrame of either kind.

    Args:
        paths: The data. The result of ``simulate`` will do too.
        study: By default it is found from the data or beside them.
        out: A folder for the report and its tables. Without it nothing is written.
        models: The models to score, or "none". By default a few, if the pictures are known.
        columns: Another program's ``[columns]`` mapping, as a TOML file or a dict.
        illusions: Which columns of a wide table are illusions: names, "FIRST:LAST" or "all".
        missing: Codes for an empty cell, such as [-99]. ["none"] says that there are none.
        ignore: Stimuli to leave out.
        repeats: What to do with a person's several sessions. By default the first is used, or
            they are pooled if the study has several visits.
        exclusions: Whether to leave people out for their answers.
        factors: By default parallel analysis decides. 0 skips the factor analysis.
        rotation: How to rotate the factors.
        bootstrap: The number of draws for the intervals; 0 for none.
        confirm: "groups" fits a confirmatory model, with one factor for each group of the study.
        people: One row a person, with groups and covariates.
        weights: How loadings become the weights of a model's score.
        as_published: Run the models as the study's paper did.
        seed: For parallel analysis and the bootstrap.
        workers: How many cores to use. Results do not depend on it.
    """
    choices = {
        "factors": factors,
        "rotation": rotation,
        "bootstrap": bootstrap,
        "weights": weights,
        "exclusions": exclusions,
        "repeats": repeats,
        "ignore": [ignore] if isinstance(ignore, str) else ignore,
        "missing": missing,
        "confirm": confirm,
        "as_published": as_published,
        "seed": seed,
        "people": people,
        "workers": workers,
    }
    options = validated(Options, choices, "Options")
    if out is not None:
        tables = [Path(people)] if isinstance(people, str | Path) else []
        check_results_folder(out, Analysis.command, as_paths(paths) + tables)
    data = read_data(paths, study, columns, illusions=illusions, missing=options.missing)
    result = analyze_data(data, options, models)
    if out is not None:
        result.save(out)
    return result
