"""The power of the analysis's tests, and the number of people that gives enough of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import nctdtr, stdtrit

from lightness._util.arrays import Array
from lightness.analysis.choices import against_chance
from lightness.analysis.repeated_measures import compared_pairs, ordered_levels
from lightness.commands.plan.precision import Precision
from lightness.study import Study

ALPHA = 0.05
ICC_WIDTH = 0.3  # of the 95% interval to plan for
MOST_PEOPLE = 5000
MOST_FOR_EFFECTS = 300  # an effect that needs more is taken to be too small to plan for
_LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300)


class Goal(NamedTuple):
    """``people`` are those to recruit, or NaN. ``chance`` is the power with so many recruited."""

    people: float
    chance: Callable[[int], float] | None = None


def t_power(noncentrality: ArrayLike, df: ArrayLike, alpha: float = ALPHA) -> Array:
    """The chance that a two-sided t test is significant, and in the true direction."""
    shift = np.minimum(np.abs(noncentrality), 35)  # scipy gives NaN far out in the tail
    df = np.maximum(df, 1)
    return 1 - np.nan_to_num(nctdtr(df, shift, stdtrit(df, 1 - alpha / 2)))


def one_sample_power(size: ArrayLike, people: ArrayLike, alpha: float = ALPHA) -> Array:
    """``size`` is the mean over its SD."""
    return t_power(np.multiply(size, np.sqrt(people)), np.subtract(people, 1), alpha)


def two_sample_power(size: ArrayLike, people: ArrayLike, alpha: float = ALPHA) -> Array:
    """For ``people`` in two equal groups."""
    return t_power(np.multiply(size, np.sqrt(people) / 2), np.subtract(people, 2), alpha)


def fewest_people(chance: Callable[[Array], Array], power: float, count: int = 1) -> Array:
    """For ``count`` tests at once, by bisection. NaN where even MOST_PEOPLE are too few."""
    too_few: Array = np.full(count, 1)
    enough: Array = np.full(count, MOST_PEOPLE)
    while (enough - too_few > 1).any():
        middle = (too_few + enough + 1) // 2
        reached = chance(middle) >= power
        too_few, enough = np.where(reached, too_few, middle), np.where(reached, middle, enough)
        too_few = np.minimum(too_few, enough - 1)
    return np.where(chance(enough) >= power, enough, np.nan)


def _exact_goal(chance: Callable[[ArrayLike], Array], power: float, kept: float) -> Goal:
    people = np.ceil(fewest_people(chance, power)[0] / kept)
    return Goal(float(people), lambda recruited: float(chance(recruited * kept)))


def magnitudes_goal(
    study: Study, precision: Precision, difference: float | None, power: float
) -> tuple[Goal, pd.DataFrame]:
    """To show that each illusion's mean is not zero. Also returns what each of them needs."""
    names = study.names("illusion")
    table = pd.DataFrame({"mean": difference or precision.mean, "sd": precision.sd}).loc[names]
    sizes = (table["mean"] / table["sd"]).to_numpy()
    analysed = fewest_people(lambda people: one_sample_power(sizes, people), power, len(names))
    table["people"] = np.ceil(analysed / precision.kept)
    within_reach = table["people"] <= MOST_FOR_EFFECTS
    if not within_reach.any():
        return Goal(np.nan), table
    weakest = abs(sizes[within_reach]).min()
    return _exact_goal(lambda n: one_sample_power(weakest, n), power, precision.kept), table


def shares_goal(
    shares: pd.DataFrame, answers: int, power: float, samples: int, rng: np.random.Generator
) -> tuple[Goal, pd.DataFrame]:
    """To show that each share of answers is not 0.5. Studies are drawn from the people x
    conditions of ``shares``, each from so many ``answers``, and go through the real analysis."""

    def chances(people: int, conditions: pd.Index) -> pd.Series:
        rows = rng.integers(len(shares), size=(people, samples))
        studies = pd.DataFrame(shares[conditions].to_numpy()[rows].reshape(people, -1))
        found = against_chance(studies, pd.Series(people * answers, studies.columns))["direction"]
        true = np.sign(shares[conditions].mean().to_numpy() - 0.5)
        return pd.Series((found.to_numpy().reshape(samples, -1) == true).mean(axis=0), conditions)

    table = pd.DataFrame({"mean": shares.mean(), "sd": shares.std(), "people": np.nan})
    for people in _LADDER:
        unsettled = table.index[table["people"].isna()]
        if len(unsettled):
            table.loc[unsettled[chances(people, unsettled) >= power], "people"] = people
    if table["people"].isna().all():
        return Goal(np.nan), table
    weakest = pd.Index([table["people"].idxmax()])
    return Goal(table["people"].max(), lambda n: float(chances(n, weakest).iloc[0])), table


def conditions_goal(study: Study, precision: Precision, difference: float, power: float) -> Goal:
    """To find a difference between any two levels of a variable, even if no other pair differs.

    Holm's correction then divides alpha by the number of pairs.
    """
    covariance, tests = precision.covariance, []
    for _, design in sweeps_of(study).groupby("stimulus"):
        part = covariance.loc[design.index, design.index].to_numpy()
        for _, levels in design.loc[:, design.nunique() > 1].items():
            means = [
                (levels == level) / (levels == level).sum() for level in ordered_levels(levels)
            ]
            weights = np.array([second - first for first, second in compared_pairs(means)])
            largest_sd = np.sqrt(((weights @ part) * weights).sum(axis=1).max())
            tests.append((difference / largest_sd, ALPHA / len(weights)))

    def chance(people: ArrayLike) -> Array:
        return np.min([one_sample_power(size, people, alpha) for size, alpha in tests], axis=0)

    return _exact_goal(chance, power, precision.kept)


def sweeps_of(study: Study) -> pd.DataFrame:
    """The rows of ``Study.conditions`` whose stimulus has several."""
    conditions = study.conditions.loc[study.names("illusion", "control")]
    return conditions[conditions["stimulus"].duplicated(keep=False)]


def groups_goal(study: Study, precision: Precision, true_d: float, power: float) -> Goal:
    """To find a difference between two equal groups in one illusion of median reliability.

    Errors of measurement shrink Cohen's d, and Holm's correction covers every illusion.
    """
    names = study.names("illusion")
    size = true_d * (np.sqrt(precision.true_variance) / precision.sd)[names].median()
    tests = len(study.names("illusion", "control")) + len(set(study.groups.values()))
    goal = _exact_goal(lambda n: two_sample_power(size, n, ALPHA / tests), power, precision.kept)
    return goal._replace(people=2 * np.ceil(goal.people / 2))


def retest_icc(study: Study, precision: Precision) -> float:
    """Between single visits, for the median illusion."""
    true = precision.true_variance
    return float((true / (true + precision.error_variance))[study.names("illusion")].median())


def retest_goal(icc: float, visits: int, kept: float) -> Goal:
    """For an interval of ICC_WIDTH on average: Bonett (2002), Statistics in Medicine 21, 1331."""
    spread = (1 - icc) ** 2 * (1 + (visits - 1) * icc) ** 2 / (visits * (visits - 1))
    people = 8 * 1.96**2 * spread / ICC_WIDTH**2 + 1
    people += 5 * icc  # the formula asks for too few where the ICC is high
    return Goal(float(np.ceil(np.ceil(people) / kept)))
