"""The arithmetic of scores: by hand, against scipy, and by simulation."""

import numpy as np
import pandas as pd
import pytest
from helpers import bare_analysis
from scipy import optimize, stats

from lightness.datasets import DATASETS
from lightness.scoring.ceiling import noise_ceiling
from lightness.scoring.fbm import factor_weights, weight_table
from lightness.scoring.human import HumanData
from lightness.scoring.human_data import of_analysis
from lightness.scoring.scores import score_table
from lightness.scoring.sizes import correlation, kendall, scaled_error
from lightness.study import load_study

LOADINGS = pd.DataFrame({"f": [0.6, 0.3, -0.1, 0.2]})
EFFECTS = pd.DataFrame({"a": [1.0, -1, 1, 0], "b": [1, np.nan, -1, 1]})


def by_hand(directions):
    uniqueness = pd.Series([0.5, 0.6, 0.7, 0.8])
    human = HumanData(pd.Series(directions), loadings=LOADINGS, uniqueness=uniqueness)
    return score_table(EFFECTS, human)[["count", "of", "f", "uniqueness"]]


def test_fbm_worked_by_hand():
    assert list(by_hand([1, -1, 1, 1]).loc["a"]) == pytest.approx([3, 4, 0.8, 1.8])


def test_a_model_that_cannot_run_everywhere_is_counted_on_the_rest_and_not_weighted():
    expected = [2, 3, np.nan, np.nan]
    assert list(by_hand([1, -1, 1, 1]).loc["b"]) == pytest.approx(expected, nan_ok=True)


def test_an_undetermined_illusion_is_neither_counted_nor_weighted():
    assert list(by_hand([1, 0, 1, 1]).loc["a"]) == pytest.approx([2, 3, 0.5 / 0.7, 1.2])


@pytest.mark.parametrize(
    ("weighting", "weights"), [("clipped", [6, 3, 0, 2]), ("squared", [36, 9, 1, 4])]
)
def test_other_weightings(weighting, weights):
    ours = factor_weights(LOADINGS.to_numpy(), weighting).ravel()
    assert ours == pytest.approx(np.divide(weights, sum(weights)))


def test_a_bipolar_factor_has_its_poles_scored_apart():
    weights = weight_table(pd.DataFrame({"f": [0.6, 0.2, -0.3, -0.3]}), "paper")
    assert weights.round(9).to_dict("list") == {
        "f_positive": [0.75, 0.25, 0, 0],
        "f_negative": [0, 0, 0.5, 0.5],
    }


def test_no_loadings_can_take_a_score_more_than_a_third_outside_0_to_1():
    rng = np.random.default_rng(0)
    loadings = pd.DataFrame(rng.normal(rng.uniform(-0.4, 0.4, 300), 0.3, (12, 300)))
    lowest_possible = weight_table(loadings, "paper").clip(upper=0).sum()
    assert lowest_possible.min() >= -1 / 3


@pytest.mark.parametrize(
    ("n", "tau", "p"),
    [(26, 0.089, 0.541), (26, 0.015, 0.9305), (14, -0.165, 0.451), (14, 0.187, 0.388)],
)
def test_kendalls_p_is_the_papers_exact_one(n, tau, p):
    swaps, order = round((1 - tau) * n * (n - 1) / 4), []
    for value in range(n):  # an order with that many inversions
        order.insert(value - min(swaps, value), value)
        swaps -= min(swaps, value)
    assert kendall(np.arange(n), np.array(order)) == pytest.approx((tau, p), abs=5e-4)


def test_r_and_its_interval_are_scipys():
    x, y = np.random.default_rng(1).normal(size=(2, 14))
    theirs = stats.pearsonr(x, x + y)
    assert correlation(x, x + y) == pytest.approx((theirs.statistic, *theirs.confidence_interval()))


def test_a_constant_has_no_r_even_with_rounding_error():
    assert np.isnan(correlation([0.3, 0.1 + 0.2, 0.3, 0.3], [1, 2, 3, 4]).value)


@pytest.mark.parametrize("slope", [3, -3])
def test_scaled_error_is_that_of_non_negative_least_squares(slope):
    x, noise = np.random.default_rng(2).normal(size=(2, 20))
    y = slope * x + noise
    assert scaled_error(x, y).value == pytest.approx(optimize.nnls(x[:, None], y)[1] / np.sqrt(20))


def test_the_errors_interval_covers():
    rng = np.random.default_rng(3)
    x = rng.uniform(1, 5, 14)
    estimates = [scaled_error(x, 4 * x + rng.normal(0, 2, 14)) for _ in range(2000)]
    assert np.mean([e.low < 2 < e.high for e in estimates]) == pytest.approx(0.95, abs=0.015)


def ceilings_and_truth(people, samples, seed=4):
    """Over cohorts like Experiment 1's: the mean ceilings, and what the true means did reach."""
    study = load_study("kobayashi-shapiro-1")
    paper = DATASETS[study.name].means.loc[study.names("illusion")]
    rng, rows = np.random.default_rng(seed), []
    for _ in range(samples):
        shared, own = rng.normal(size=(people, 1)), rng.normal(size=(people, len(paper)))
        table = pd.DataFrame(0.4 * shared + np.sqrt(0.84) * own, columns=paper.index)
        table = table * paper["sd"] + paper["mean"]
        human = of_analysis(study, bare_analysis(table), "paper")
        truth, means = paper["mean"].to_numpy(), table.mean().to_numpy()
        reached = correlation(truth, means).value, scaled_error(truth, means).value
        ceiling = noise_ceiling(human)
        rows.append(
            [
                *(ceiling[name].value for name in ("r", "error", "tau")),
                *reached,
                kendall(truth, means)[0],
            ]
        )
    return np.nanmean(rows, axis=0).reshape(2, 3)


@pytest.mark.parametrize("people", [5, 12, 219])
def test_the_ceiling_is_what_the_true_means_reach(people):
    ceilings, reached = ceilings_and_truth(people, 60)
    assert ceilings == pytest.approx(reached, rel=0.06)


def test_the_ceiling_lies_within_its_interval():
    names = list("abcd")
    for sd in (0.25, 0.3, 0.35):  # so small that few samples change the order
        human = HumanData(
            pd.Series(1, names),
            means=pd.Series([1.0, 2, 3, 4], names),
            covariance=pd.DataFrame(np.eye(4) * sd**2, names, names),
        )
        tau = noise_ceiling(human)["tau"]
        assert tau.low <= tau.value <= tau.high


@pytest.mark.parametrize("n", [3, 4, 9, 26, 140])
@pytest.mark.parametrize("slope", [-3, 0, 0.5, 1000])
@pytest.mark.parametrize("decimals", [0, 12])  # with ties, and without
def test_kendall_is_scipys_at_every_size(n, slope, decimals):
    rng = np.random.default_rng(n)
    first = 2 * rng.standard_normal(n)
    first, second = np.round([first, slope * first + 2 * rng.standard_normal(n)], decimals)
    has_ties = min(len(set(first)), len(set(second))) < n
    expected = stats.kendalltau(first, second, method="asymptotic" if has_ties else "exact")
    assert kendall(first, second) == pytest.approx(tuple(expected), rel=1e-9, abs=0, nan_ok=True)


def test_kendall_does_not_rank_rounding_error():
    means = np.array([1.0, 2, 3, 4])
    effects = np.array([1.0, 1, 2, 2])
    assert kendall(effects + np.array([0, 1e-15, 1e-15, 0]), means) == kendall(effects, means)
