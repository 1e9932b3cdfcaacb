"""Do factor scores and magnitudes differ between groups of people, or go with a covariate?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lightness._util.errors import no_warnings
from lightness.analysis.descriptives import varies
from lightness.data.people import FEWEST_IN_GROUP, People

CONFIRMATORY_FACTOR = " (confirmatory factor)"  # after its name, among the measures
FEWEST_FOR_CORRELATION = 4
_KEYS = ["variable", "kind", "measure"]
_CORRELATIONS = [*_KEYS, "r", "low", "high", "rho", "n", "p_uncorrected", "p"]
_DIFFERENCES = [
    *(*_KEYS, "groups", "first", "second", "difference", "hedges_g", "low", "high"),
    *("eta_squared", "t", "f", "df1", "df2", "n", "p_uncorrected", "p"),
]
_MEANS = [*_KEYS, "group", "n", "mean", "sd"]


@dataclass(frozen=True, eq=False)
class PeopleEffects:
    """A row is one variable of ``people`` with one measure, whose ``kind`` is factor or illusion.

    ``p`` has Holm's correction for all the tests of that kind, in both tables together.
    """

    people: People
    correlations: pd.DataFrame
    differences: pd.DataFrame
    group_means: pd.DataFrame

    def __repr__(self) -> str:
        return (
            f"{len(self.correlations)} correlations and {len(self.differences)} differences: see "
            ".correlations, .differences and .group_means"
        )


def people_effects(people: People, measures: dict[str, pd.DataFrame]) -> PeopleEffects:
    """``measures`` has a table of people x measures for each kind."""
    import pingouin

    correlations, differences, means = [], [], []
    outcomes = [
        ({"kind": kind, "measure": measure}, values.dropna())
        for kind, table in measures.items()
        for measure, values in table.items()
    ]
    for variable, covariate in people.covariates.items():
        for keys, values in outcomes:
            row = _correlation(covariate.reindex(values.index), values)
            correlations.append({"variable": variable} | keys | row)
    for variable, membership in people.groups.items():
        for keys, values in outcomes:
            groups = {
                str(group): members
                for group, members in values.groupby(membership)
                if len(members) >= FEWEST_IN_GROUP
            }
            differences.append({"variable": variable} | keys | _difference(groups))
            means += [
                {"variable": variable, "group": group, "n": len(x), "mean": x.mean(), "sd": x.std()}
                | keys
                for group, x in groups.items()
            ]
    for kind in measures:
        family = [
            r for r in correlations + differences if r["kind"] == kind and "p_uncorrected" in r
        ]
        corrected = pingouin.multicomp([r["p_uncorrected"] for r in family], method="holm")[1]
        for row, p in zip(family, corrected, strict=True):
            row["p"] = p
    return PeopleEffects(
        people,
        pd.DataFrame(correlations, columns=_CORRELATIONS),
        pd.DataFrame(differences, columns=_DIFFERENCES),
        pd.DataFrame(means, columns=_MEANS),
    )


def _correlation(covariate: pd.Series, values: pd.Series) -> dict[str, object]:
    from scipy.stats import pearsonr, spearmanr

    x, y = covariate.dropna(), values[covariate.notna()]
    if len(x) < FEWEST_FOR_CORRELATION or not (varies(x) and varies(y)):
        return {"n": len(x)}
    test = pearsonr(x, y)
    low, high = test.confidence_interval()
    rho = spearmanr(x, y).statistic
    return {
        "r": test.statistic,
        "low": low,
        "high": high,
        "rho": rho,
        "n": len(x),
        "p_uncorrected": test.pvalue,
    }


def _difference(groups: dict[str, pd.Series]) -> dict[str, object]:
    """Welch's tests, which do not take the groups to vary alike."""
    import pingouin
    from scipy.stats import ttest_ind

    row: dict[str, object] = {"groups": len(groups), "n": sum(map(len, groups.values()))}
    if len(groups) < 2 or not all(map(varies, groups.values())):
        return row
    long = pd.concat(groups, names=["group"]).rename("value").reset_index("group")
    squares = long.groupby("group")["value"].transform("mean").var()
    row["eta_squared"] = squares / long["value"].var()
    if len(groups) > 2:
        with no_warnings():
            test = pingouin.welch_anova(long, "value", "group").iloc[0]
        degrees = {"df1": test["ddof1"], "df2": test["ddof2"]}
        return row | degrees | {"f": test["F"], "p_uncorrected": test["p_unc"]}

    (first, a), (second, b) = groups.items()
    test = ttest_ind(b, a, equal_var=False)
    g = pingouin.compute_effsize(b, a, eftype="hedges")
    low, high = np.asarray(pingouin.compute_esci(g, len(b), len(a), eftype="cohen", decimals=12))
    return row | {
        "first": first,
        "second": second,
        "difference": b.mean() - a.mean(),
        "hedges_g": g,
        "low": low,
        "high": high,
        "t": test.statistic,
        "df2": test.df,
        "p_uncorrected": test.pvalue,
    }
