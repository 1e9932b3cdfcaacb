"""Tests of conditions that every observer saw: the ANOVA and paired contrasts, by pingouin.

Both take ``values``, people x conditions, and ``design``, which has a row for each of those
conditions and a column for each variable. The design must be fully crossed.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, pairwise
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lightness._util.errors import no_warnings
from lightness.analysis.descriptives import varies

Level = TypeVar("Level")

FEWEST_FOR_ANOVA = 3  # two people say nothing about sphericity
MOST_LEVELS_FOR_ALL_PAIRS = 12
ANOVA_COLUMNS = [
    *("effect", "f", "df1", "df2", "p_uncorrected", "epsilon", "p"),
    *("partial_eta_squared", "generalized_eta_squared", "n"),
]
CONTRAST_COLUMNS = [
    *("variable", "first", "second", "difference", "low", "high"),
    *("t", "df", "p_uncorrected", "p", "dz", "hedges_g", "n"),
]


def anova(values: pd.DataFrame, design: pd.DataFrame) -> pd.DataFrame:
    """One row an effect, for the people who have every condition. ``p`` is Greenhouse-Geisser's.

    pingouin stops at two variables. But any effect with d degrees of freedom is a one-way design
    with d + 1 levels once the data are projected onto its contrasts, so it gets one at a time.
    """
    import pingouin
    from scipy.linalg import helmert

    cells = values[design.sort_values(list(design)).index].dropna().to_numpy(float)
    people, levels = len(cells), design.nunique()
    if people < FEWEST_FOR_ANOVA:
        return pd.DataFrame(columns=ANOVA_COLUMNS)
    within_cells = people * cells.var(axis=0).sum()
    rows = []
    for size in range(1, len(levels) + 1):
        for effect in combinations(levels.index, size):
            bases = [
                helmert(count) if variable in effect else helmert(count, full=True)[:1]
                for variable, count in levels.items()
            ]
            contrasts = cells @ reduce(np.kron, bases).T
            df = contrasts.shape[1]
            row = {"effect": " × ".join(effect), "df1": df, "df2": df * (people - 1), "n": people}
            if varies(contrasts, cells):
                one_way = pd.DataFrame(contrasts @ helmert(df + 1)).rename_axis("person")
                long = one_way.reset_index().melt("person", var_name="level")
                with no_warnings():  # Mauchly's test, which is not used, needs more people
                    test = pingouin.rm_anova(
                        long, "value", "level", "person", correction=True, effsize="np2"
                    ).iloc[0]
                squares = people * (contrasts.mean(axis=0) ** 2).sum()
                row |= {
                    "f": test["F"],
                    "p_uncorrected": test["p_unc"],
                    "epsilon": test["eps"],
                    "p": test["p_GG_corr" if df > 1 else "p_unc"],
                    "partial_eta_squared": test["np2"],
                    "generalized_eta_squared": squares / (squares + within_cells),
                }
            rows.append(row)
    return pd.DataFrame(rows, columns=ANOVA_COLUMNS)


def paired_contrasts(values: pd.DataFrame, design: pd.DataFrame) -> pd.DataFrame:
    """Each variable's levels in pairs, averaged over the other variables: second minus first.

    ``p`` has Holm's correction for the pairs of that variable.
    """
    import pingouin

    tables = []
    for variable, levels in design.items():
        means = {
            level: values[levels.index[levels == level]].mean(axis=1, skipna=False)
            for level in ordered_levels(levels)
        }
        rows = [
            {"variable": variable, "first": a, "second": b, **_paired(means[a], means[b])}
            for a, b in compared_pairs(list(means))
        ]
        table = pd.DataFrame(rows, columns=CONTRAST_COLUMNS, dtype=object)
        table = table.astype(dict.fromkeys(CONTRAST_COLUMNS[3:], float) | {"df": "Int64", "n": int})
        tables.append(table.assign(p=pingouin.multicomp(table["p_uncorrected"], method="holm")[1]))
    return pd.concat(tables, ignore_index=True)


def compared_pairs(levels: Sequence[Level]) -> list[tuple[Level, Level]]:
    """All pairs of a variable's ordered levels; or, of many, the neighbours."""
    is_short = len(levels) <= MOST_LEVELS_FOR_ALL_PAIRS
    return list(combinations(levels, 2) if is_short else pairwise(levels))


def ordered_levels(levels: pd.Series) -> list[float | str]:
    """Numbers rise. Words keep the order in which the study gives them."""
    distinct = levels.drop_duplicates().tolist()
    return distinct if any(isinstance(level, str) for level in distinct) else sorted(distinct)


def _paired(first: pd.Series, second: pd.Series) -> dict[str, float]:
    import pingouin

    both = first.notna() & second.notna()
    a, b = first[both].to_numpy(), second[both].to_numpy()
    row = {"difference": (second - first).mean(), "n": len(a)}
    if len(a) < 2 or not varies(b - a, b):
        return row
    with no_warnings():  # about the Bayes factor and the power, which are not used
        test = pingouin.ttest(b, a, paired=True).iloc[0]
    sd = (b - a).std(ddof=1)
    margin = stdtrit(len(a) - 1, 0.975) * sd / np.sqrt(len(a))
    return row | {
        "low": row["difference"] - margin,
        "high": row["difference"] + margin,
        "t": test["T"],
        "df": test["dof"],
        "p_uncorrected": test["p_val"],
        "dz": row["difference"] / sd,
        "hedges_g": pingouin.compute_effsize(b, a, paired=True, eftype="hedges"),
    }
