"""Do the findings survive other reasonable choices?"""

import pandas as pd

from lightness._util.errors import InputError
from lightness.analysis.descriptives import direction, t_tests
from lightness.analysis.factors import FactorSolution, factor_analysis
from lightness.analysis.magnitudes import exclude
from lightness.analysis.retention import Parallel, factors_found
from lightness.analysis.rotation import Rotation, match_factors
from lightness.commands.analyze.options import Options
from lightness.commands.analyze.sample import Sample
from lightness.scoring.human import HumanData
from lightness.scoring.scores import score_table


def sensitivity(
    sample: Sample,
    reported: FactorSolution,
    parallel: Parallel,
    effects: pd.DataFrame | None,
    options: Options,
) -> pd.DataFrame:
    """One row a choice. ``congruence`` is the lowest among the factors matched to those reported,
    and models are ordered by their mean FBM score."""
    assert sample.kept
    illusions, k, rotation = reported.loadings.index, reported.loadings.shape[1], reported.rotation
    kept = sample.kept.table[illusions]
    other: Rotation = "oblimin" if rotation == "varimax" else "varimax"
    variants = {
        "as reported": (kept, k, rotation),
        **{name: (people, k, rotation) for name, people in _other_people(sample, options).items()},
        other: (kept, k, other),
        "one factor fewer": (kept, k - 1, rotation),
        "one factor more": (kept, k + 1, rotation),
    }

    rows = []
    for name, (people, factors, turn) in variants.items():
        table = people[illusions]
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


def _other_people(sample: Sample, options: Options) -> dict[str, pd.DataFrame]:
    """The magnitudes of those whom other rules would keep."""
    study, adjusted = sample.study, sample.adjusted
    if sample.everyone is None or adjusted is None:
        return {}
    if options.exclusions:
        people = {"no exclusions": sample.everyone}
    else:
        people = {"with exclusions": adjusted[exclude(adjusted, study)[0]]}
    if study.names("filler"):
        people["filler rule first"] = adjusted[exclude(adjusted, study, "filler first")[0]]
    return people


def _order(scores: pd.Series) -> str:
    tiers = scores.groupby(-scores.round(9))
    return " > ".join(" = ".join(tier.index) for _, tier in tiers)
