"""Do the findings survive other reasonable choices?"""

import pandas as pd

from lightness._util.errors import InputError
from lightness.analysis.descriptives import direction, t_tests
from lightness.analysis.factors import FactorSolution, factor_analysis
from lightness.analysis.magnitudes import exclude
from lightness.analysis.retention import Parallel, factors_found
from lightness.analysis.rotation import Rotation, match_factors
from lightness.commands.analyze.options import Options
from lightness.scoring.human import HumanData
from lightness.scoring.scores import score_table
from lightness.study import Study


def sensitivity(
    everyone: pd.DataFrame,
    kept: pd.DataFrame,
    reported: FactorSolution,
    parallel: Parallel,
    effects: pd.DataFrame | None,
    study: Study,
    options: Options,
) -> pd.DataFrame:
    """One row a choice. ``congruence`` is the lowest among the factors matched to those reported,
    and models are ordered by their mean FBM score."""
    illusions, k, rotation = everyone[kept.columns], reported.loadings.shape[1], reported.rotation
    other: Rotation = "oblimin" if rotation == "varimax" else "varimax"
    opposite = illusions if options.exclusions else illusions[exclude(everyone, study)[0]]
    variants = {
        "as reported": (kept, k, rotation),
        "no exclusions" if options.exclusions else "with exclusions": (opposite, k, rotation),
        "filler rule first": (illusions[exclude(everyone, study, "filler first")[0]], k, rotation),
        other: (kept, k, other),
        "one factor fewer": (kept, k - 1, rotation),
        "one factor more": (kept, k + 1, rotation),
    }
    if not study.names("filler"):
        del variants["filler rule first"]

    rows = []
    for name, (table, factors, turn) in variants.items():
        row = {"choice": name, "people": len(table), "factors": factors}
        try:
            solution = factor_analysis(table, factors, turn)
        except InputError:
            rows.append(row | {"note": "cannot be fitted"})
            continue
        loadings = solution.loadings.to_numpy()
        row["parallel_analysis"] = (
            parallel.factors
            if table.equals(kept)
            else factors_found(table, options.seed, options.workers)
        )
        row["congruence"] = abs(match_factors(reported.loadings.to_numpy(), loadings)[2]).min()
        if effects is not None:
            tests = t_tests(table)
            directions = direction(tests["low"], tests["high"])
            human = HumanData(directions, loadings=solution.loadings, weighting=options.weights)
            scores = score_table(effects, human)[list(human.weights)]
            row["model_order"] = _order(scores.mean(axis="columns"))
        rows.append(row | {"note": "Heywood case" if solution.heywood else ""})
    return pd.DataFrame(rows).set_index("choice").astype({"parallel_analysis": "Int64"})


def _order(scores: pd.Series) -> str:
    tiers = scores.groupby(-scores.round(9))
    return " > ".join(" = ".join(tier.index) for _, tier in tiers)
