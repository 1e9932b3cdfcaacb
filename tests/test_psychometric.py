"""Psychometric fits, against psignifit and against simulated observers whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from lightness._util.errors import no_warnings
from lightness.tasks.nulling import fit
from lightness.tasks.nulling.fit import fit_psychometric

OFFSETS = np.linspace(-0.1, 0.2, 7)


def fitted(lighter, of, offsets=OFFSETS):
    """The fit to these counts of the answer "lighter", one for each offset."""
    answers = np.arange(of) < np.array(lighter)[:, None]
    trials = {"offset_luminance": np.repeat(offsets, of), "chose_lighter": answers.ravel()}
    return fit_psychometric(pd.DataFrame(trials), []).iloc[0]


@pytest.mark.parametrize(
    "lighter", [(20, 19, 17, 12, 5, 1, 0), (19, 18, 12, 6, 2, 1, 1), (20, 19, 18, 15, 11, 6, 3)]
)
def test_the_fit_is_psignifits(lighter):
    import psignifit

    data = np.column_stack([OFFSETS, 20 - np.array(lighter), np.full(7, 20)])
    with no_warnings():
        theirs = psignifit.psignifit(
            data, experiment_type="equal asymptote", fixed_parameters={"eta": 0}
        )
    ours, (low, high) = fitted(lighter, 20), theirs.confidence_intervals["threshold"]["0.95"]
    # The priors differ, so the answers agree to a share of their uncertainty and no closer.
    expected = [low, theirs.parameter_estimate["threshold"], high]
    assert list(ours[["pse_low", "pse", "pse_high"]]) == pytest.approx(
        expected, abs=0.1 * (high - low)
    )
    slope = 2 * norm.ppf(0.95) / theirs.parameter_estimate["width"] * norm.pdf(0)
    assert ours["slope"] == pytest.approx(slope, rel=0.15)


def simulated(method, pse, rng):
    """56 trials for each PSE, by observers with a sigma of 0.04 and 2% lapses."""
    rows, staircases = [], np.tile(OFFSETS[[0, -1], None], len(pse))
    for trial in range(56):
        offsets = staircases[trial % 2].copy() if method == "staircase" else OFFSETS[trial % 7]
        lighter = rng.random(len(pse)) < 0.02 + 0.96 * norm.cdf((pse - offsets) / 0.04)
        staircases[trial % 2] += np.where(lighter, 0.025, -0.025)
        rows.append(pd.DataFrame({"offset_luminance": offsets, "chose_lighter": lighter}))
    return pd.concat(rows).reset_index(names="observer")


@pytest.fixture(scope="module", params=["constant", "staircase"])
def recovered(request):
    """The PSEs lie to one side of the middle, so that a bias cannot cancel by symmetry."""
    rng = np.random.default_rng(0)
    pse = rng.uniform(0.06, 0.12, 1000)
    return fit_psychometric(simulated(request.param, pse, rng), ["observer"]).assign(truth=pse)


def test_the_pse_is_unbiased(recovered):
    errors = recovered["pse"] - recovered["truth"]
    assert abs(errors.mean()) < 3 * errors.sem()


def test_the_pses_interval_covers(recovered):
    covered = recovered["truth"].between(recovered["pse_low"], recovered["pse_high"]).mean()
    # Staircases say little about the slope, which makes their intervals a little wide.
    assert 0.95 - 3 * np.sqrt(0.95 * 0.05 / len(recovered)) < covered < 0.99


def test_the_slopes_interval_covers(recovered):
    slope = norm.pdf(0) / 0.04
    assert ((recovered["slope_low"] < slope) & (slope < recovered["slope_high"])).mean() > 0.93


def test_separated_answers_put_the_pse_in_the_gap():
    assert fitted((8, 8, 8, 0, 0, 0, 0), 8)["pse"] == pytest.approx(0.025, abs=0.002)


def test_separated_answers_give_the_slope_only_a_lower_limit():
    result = fitted((8, 8, 8, 0, 0, 0, 0), 8)
    assert list(np.isfinite(result[["slope_low", "slope", "slope_high"]].astype(float))) == [
        1,
        0,
        0,
    ]


def test_one_lapse_hardly_moves_the_pse():
    clean, lapsed = fitted((20, 20, 18, 10, 2, 0, 0), 20), fitted((20, 20, 18, 10, 2, 0, 1), 20)
    assert lapsed["pse"] == pytest.approx(clean["pse"], abs=0.001)


def test_many_trials_narrow_the_interval_as_theory_says():
    shares = 0.02 + 0.96 * norm.cdf((0.06 - OFFSETS) / 0.04)
    some, many = (fitted((n * shares).round(), n)["pse_se"] for n in (100, 2500))
    assert some / many == pytest.approx(5, rel=0.1)


@pytest.mark.parametrize(
    ("lighter", "note"),
    [
        ((10, 10, 10, 10, 10, 10, 10), fit.NO_CROSSING),
        ((10, 10, 10, 10, 9, 8, 7), fit.NO_CROSSING),
        ((3, 1, 1, 0, 0, 0, 0), fit.NO_CROSSING),
        ((5, 4, 6, 5, 5, 6, 4), fit.NOT_FALLING),
        ((0, 0, 2, 5, 8, 10, 10), fit.RISING),
    ],
)
def test_answers_that_do_not_fall_through_half_give_no_number(lighter, note):
    result = fitted(lighter, 10)
    assert result.dropna().to_dict() == {"n": 70, "note": note}


def test_one_offset_gives_no_number():
    assert fitted([5], 10, [0.0]).dropna().to_dict() == {"n": 10, "note": fit.ONE_OFFSET}
