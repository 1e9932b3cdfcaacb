"""Forced choice: how often people gave the expected answer (Murray's Figure 4)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr, betaincinv, stdtrit

from lightness.analysis.descriptives import direction, t_tests
from lightness.study import Study
from lightness.tasks.forced_choice.settings import pair_name

_SHARE_OF_LEFT = {"left": 1.0, "same": 0.5, "right": 0.0}


class Choices(NamedTuple):
    by_person: pd.DataFrame  # people x figures and pairs
    proportions: pd.DataFrame
    side_bias: pd.Series  # of the share of "left"


def analyze_choices(trials: pd.DataFrame, study: Study) -> Choices:
    """An answer of "same" counts half, and a person's visits are pooled."""
    left = trials["response"].astype(object).map(_SHARE_OF_LEFT).astype(float)
    comparisons = trials["comparison"].astype(object).fillna("")
    answers = pd.DataFrame(
        {
            "participant": trials["participant"].astype(object),
            "condition": list(map(pair_name, trials["stimulus"], comparisons)),
            "left": left,
            "expected": left.where(trials["expected_side"] == "left", 1 - left),
        }
    )
    by_person = answers.pivot_table("expected", "participant", "condition")
    # The study file gives the order. A pair that it no longer has was still answered.
    listed = study.names() + [pair_name(*pair) for pair in study.settings.forced_choice.pairs]
    in_order = dict.fromkeys([*listed, *by_person])
    by_person = by_person[[name for name in in_order if name in by_person]]
    proportions = against_chance(by_person, answers["condition"].value_counts())
    side_bias = against_chance(answers.groupby("participant")[["left"]].mean(), answers.count())
    return Choices(by_person, proportions, side_bias.iloc[0])


def against_chance(shares: pd.DataFrame, answers: pd.Series) -> pd.DataFrame:
    """For each column of people's shares: the mean, its 95% interval, and tests against 0.5.

    ``answers`` is the number of answers behind each column.
    """
    table = t_tests(shares, against=0.5).rename(columns={"mean": "proportion"})
    table["answers"] = answers.reindex(table.index, fill_value=0)
    table["low"], table["high"] = _interval(table)
    table["direction"] = direction(table["low"], table["high"], against=0.5)
    above, below = (shares > 0.5).sum(), (shares < 0.5).sum()
    table["sign_p"] = np.minimum(2 * bdtr(np.minimum(above, below), above + below, 0.5), 1)
    columns = ["proportion", "low", "high", "n", "t", "p", "sign_p", "direction", "df", "answers"]
    return table[columns].rename_axis("condition")


def _interval(table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Korn & Graubard's (1998) interval for a share of answers that come in clusters, here people.

    It is Clopper & Pearson's, on the number of independent answers that would vary as much as
    these people do. Unlike a t interval, it exists when all of them agree.
    """
    share, people, answers = table["proportion"], table["n"], table["answers"]
    independent = (share * (1 - share) * people / table["sd"] ** 2).fillna(answers)
    few_people = (stdtrit(answers - 1, 0.975) / stdtrit(people - 1, 0.975)) ** 2
    effective = independent.clip(upper=answers) * few_people
    expected, other = effective * share, effective * (1 - share)
    low = betaincinv(expected, other + 1, 0.025).mask(expected == 0, 0.0)
    high = betaincinv(expected + 1, other, 0.975).mask(other == 0, 1.0)
    return low, high
