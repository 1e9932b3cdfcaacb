"""What to score against when there are no trial files at hand."""

from pathlib import Path

import pandas as pd

from lightness import published
from lightness._util.errors import InputError, listing
from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.scoring.fbm import Basis, Weighting
from lightness.study import Study


def basis_for(
    study: Study,
    loadings: Path | None = None,
    means: Path | None = None,
    weighting: Weighting = "paper",
) -> Basis:
    """From a loadings file, or else from the study's groups. It never makes up loadings.

    Means come from ``means``, the summary.csv beside the loadings, or the paper, in that order.
    """
    illusions = study.names("illusion")
    if loadings is None:
        groups = pd.Series(study.groups, dtype=object).reindex(illusions)
        table, uniqueness, simulated = pd.get_dummies(groups, dtype=float), None, False
        whose = "published" if study.settings.published else "study's"
        about = (
            f"No loadings were given, so the members of each of the {whose} groups count equally: "
            "these are group scores, not the paper's FBM scores."
        )
        if table.empty:
            about = "With neither loadings nor groups, illusions are counted but not weighted."
    else:
        table, uniqueness, simulated = read_loadings(loadings, study.names())
        about = f"FBM scores use the {'simulated ' * simulated}loadings in {loadings.name}."
        if lacking := [name for name in illusions if name not in table.index]:
            about += f" It has none for {listing(lacking)}, which are left out."
        if taken := set(table) & {"model", "count", "of", "tau", "tau_p", "source"}:
            raise InputError(f"{loadings}: a factor cannot be named {listing(taken)}.")
        beside = (loadings if loadings.is_dir() else loadings.parent) / "summary.csv"
        means = means or (
            beside if beside.exists() and (beside.parent / "results.json").exists() else None
        )

    paper = published.magnitudes(study.settings.published)
    human, whose = (
        None,
        "Each is taken to go the way that the study expects.",
    )
    if means is not None:
        summary, simulated_means = read_by_illusion(means, study.names())
        human = summary.reindex(table.index, columns=["mean"])["mean"]
        if human.isna().any():
            raise InputError(
                f"{means} needs a column 'mean' with a value for "
                f"{listing(human.index[human.isna()])}."
            )
        simulated |= simulated_means
        whose = f"Directions and tau use the {'simulated ' * simulated_means}means in {means.name}."
    elif paper is not None and table.index.isin(paper.index).all():
        human, whose = paper["mean"], "Directions and tau use the published means."
    return Basis(
        table, f"{about} {whose}", human, uniqueness, weighting=weighting, simulated=simulated
    )
