"""Forced choice: how often people gave the expected answer (Murray's Figure 4)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr, betaincinv

from lightness.analysis.descriptives import direction, t_tests
from lightness.data.sessions import Session
from lightness.study import Study
from lightness.study.settings import condition_name


class Choices(NamedTuple):
    by_person: pd.DataFrame  # people x conditions
    proportions: pd.DataFrame
    side_bias: pd.Series  # of the share of "left"


def analyse_choices(sessions: Sequence[Session], study: Study) -> Choices:
    """An answer of "same" counts half. Intervals and tests are over observers, not trials."""
    trials = pd.DataFrame(
        [
            (
                session.participant,
                condition_name(*answer.condition[:2]),
                answer.condition[2],
                answer.value,
            )
            for session in sessions
            for answer in session.answers
        ],
        columns=["participant", "condition", "expected_side", "left"],
    )
    trials["expected"] = trials["left"].where(trials["expected_side"] == "left", 1 - trials["left"])
    shown = set(study.names())
    pairs = [condition_name(*p) for p in study.settings.forced_choice.pairs if set(p) <= shown]
    by_person = trials.pivot_table("expected", "participant", "condition")[study.names() + pairs]
    left = trials.groupby("participant")[["left"]].mean()
    return summarise_choices(by_person, left["left"])


def summarise_choices(by_person: pd.DataFrame, left: pd.Series) -> Choices:
    """``by_person`` has each person's share of expected answers, and ``left`` that of "left"."""
    return Choices(by_person, against_chance(by_person), against_chance(left.to_frame()).iloc[0])


def against_chance(shares: pd.DataFrame) -> pd.DataFrame:
    """For each column of people's shares: the mean, its 95% interval, and tests against 0.5.

    The interval is Clopper & Pearson's, with each observer counted as one answer. No share can vary
    more than a single answer does, so it holds however alike one observer's answers are. It also
    exists when all observers agree, where a t-test does not.
    """
    table = t_tests(shares, against=0.5).rename(columns={"mean": "proportion"})
    expected = shares.sum()
    other = table["n"] - expected
    table["low"] = betaincinv(expected, other + 1, 0.025).mask(expected == 0, 0.0)
    table["high"] = betaincinv(expected + 1, other, 0.975).mask(other == 0, 1.0)
    table["direction"] = direction(table["low"], table["high"], against=0.5)
    above, below = (shares > 0.5).sum(), (shares < 0.5).sum()
    table["sign_p"] = np.minimum(2 * bdtr(np.minimum(above, below), above + below, 0.5), 1)
    columns = ["proportion", "low", "high", "n", "t", "p", "sign_p", "direction", "df"]
    return table[columns].rename_axis("condition")
