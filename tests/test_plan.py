"""``plan``'s numbers are held against simulated studies that go through the real tests."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL_STUDY
from report_helpers import saved_without_plots
from scipy import stats

import lightness
from lightness import InputError
from lightness.analysis.choices import against_chance
from lightness.analysis.retest import icc_a1
from lightness.commands.plan.power import fewest_people, one_sample_power, two_sample_power
from lightness.commands.plan.precision import observers_of
from lightness.experiments.observers import pilot_population
from lightness.tasks.population import published_population

RUNS = 600
SWEEP = """
name = "sweep"
[session]
count = 2
[[stimuli]]
name = "Stripes"
function = "squares.py:squares"
vary = { size = [4, 8, 16] }
"""
SQUARES = """
import numpy as np
def squares(size):
    labels = np.zeros((64, 64))
    labels[8 : 8 + size, 8 : 8 + size], labels[8 : 8 + size, 40 : 40 + size] = 1, 2
    return np.where(labels, 0.5, np.arange(64) > 32), labels
"""


def study_from(folder, text):
    (folder / "study.toml").write_text(text)
    (folder / "squares.py").write_text(SQUARES)
    return lightness.load_study(folder)


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    return lightness.plan(study_from(tmp_path_factory.mktemp("sweep"), SWEEP))


def studies(study, people, runs=RUNS):
    """Runs x people x visits x stimuli."""
    measured = observers_of(study).measure(runs * people, np.random.default_rng(1))
    return measured.reshape(runs, people, *measured.shape[1:])


def assert_chance(successes, planned):
    """Within three standard errors, and 0.03 for the error of the plan's own simulation."""
    error = np.sqrt(planned * (1 - planned) / len(successes))
    assert np.mean(successes) == pytest.approx(planned, abs=3 * error + 0.03)


def test_exact_power_gives_the_numbers_of_r():
    # power.t.test(delta = 0.5, power = 0.8): 33.37 for one sample, and 63.77 in each of two.
    assert fewest_people(lambda n: one_sample_power(0.5, n), 0.8) == 34
    assert fewest_people(lambda n: two_sample_power(0.5, n), 0.8) == 128


def test_the_chance_of_finding_factors_is_that_of_analysing_raw_sessions(small_study, tmp_path):
    runs, people = 12, 60
    planned = lightness.plan(small_study, sizes=[people], samples=500).table.loc[people]
    sessions = (lightness.simulate(small_study, people, tmp_path / f"{i}", i) for i in range(runs))
    results = [lightness.analyze(s.files, small_study, models="none", factors=0) for s in sessions]
    kept = [result.people for result in results]
    found = [lightness.parallel_analysis(result.magnitudes).factors == 2 for result in results]
    assert np.mean(kept) == pytest.approx(planned["kept"], abs=4 * stats.sem(kept))
    assert_chance(found, planned["finds_factors"])


def test_a_plan_that_falls_short_names_its_sizes_and_its_best_chance(small_study):
    finding = lightness.plan(small_study, sizes=[20, 25], samples=20, power=0.99).findings[0]
    assert re.match(r"None of the sizes tried \(20, 25\) .* best chance is \d+%", finding)


def test_a_pilot_gives_the_loadings(small_study, tmp_path):
    sessions = lightness.simulate(small_study, 250, tmp_path / "data")
    lightness.analyze(
        sessions.files, small_study, tmp_path / "pilot", models="none", bootstrap=0, factors=2
    )
    plan = lightness.plan(
        small_study, tmp_path / "plan", pilot=tmp_path / "pilot", sizes=[30, 600], samples=40
    )
    assert plan.recruit == 600
    assert "simulated pilot" in (tmp_path / "plan" / "report.html").read_text("utf-8")


def test_a_pilots_repetitions_do_not_shrink_the_error_of_one_trial(tmp_path):
    study = study_from(tmp_path, f"{SWEEP}[adjustment]\nrepetitions = 3")
    sessions = lightness.simulate(study, 100, tmp_path / "data")
    pilot = lightness.analyze(sessions, study, models="none", factors=0)
    saved_without_plots(pilot, tmp_path / "pilot")
    found = pilot_population(study, tmp_path / "pilot").error_sd
    assert found == pytest.approx(published_population(study).error_sd, rel=0.25)


def test_a_sweep_has_the_planned_power_for_its_noisiest_pair(sweep):
    means = studies(sweep.study, sweep.recruit).mean(axis=2)
    differences = means[..., 2] - means[..., 0]
    differences += sweep.difference - differences.mean()
    found = stats.ttest_1samp(differences, 0, axis=1).pvalue < 0.05 / 3
    assert sweep.aim == "conditions"
    assert_chance(found, sweep.table.at[sweep.recruit, "success"])


def test_the_interval_of_the_icc_is_as_wide_as_planned(sweep):
    runs = studies(sweep.study, sweep.people_for("retest"), 200)
    widths = [high - low for _, low, high in map(icc_a1, runs[..., 1])]
    assert np.mean(widths) == pytest.approx(sweep.icc_width, abs=0.03)


def test_more_repetitions_need_fewer_people(sweep):
    assert sweep.repetitions["retest"].diff().dropna().lt(0).all()


def test_groups_have_the_planned_power(sweep):
    plan = lightness.plan(sweep.study, group_difference=0.8)
    true_sd = (
        observers_of(plan.study).recruit(20_000, np.random.default_rng(2)).magnitudes[:, 1].std()
    )
    first, second = np.split(studies(plan.study, plan.recruit).mean(axis=2)[..., 1], 2, axis=1)
    found = (
        stats.ttest_ind(first + 0.8 * true_sd, second, axis=1, equal_var=False).pvalue < 0.05 / 3
    )
    assert_chance(found, plan.table.at[plan.recruit, "success"])


def test_nulling_has_the_planned_power(tmp_path):
    entry = '[[stimuli]]\nname = "A"\nfunction = "squares.py:squares"\narguments = { size = 8 }'
    study = study_from(tmp_path, f'name = "nulling"\ntask = "nulling"\n{entry}')
    plan = lightness.plan(study, repetitions=[8])
    means = studies(study, plan.recruit, 80)[:, :, 0, 0]
    found = stats.ttest_1samp(means, 0, axis=1, nan_policy="omit").pvalue < 0.05
    assert_chance(found, plan.table.at[plan.recruit, "success"])


def test_forced_choice_has_the_planned_power():
    plan = lightness.plan("murray-2", difference=0.2, repetitions=[1])
    answers = np.random.default_rng(1).binomial(2, 0.7, (plan.recruit, RUNS))
    shares = pd.DataFrame(answers / 2)
    found = against_chance(shares, pd.Series(2 * plan.recruit, shares.columns))["direction"] == 1
    assert 0.77 < found.mean() < 0.95  # it tries only some sizes, and takes the next one up


def test_a_battery_of_nulling_trials_is_planned_for_its_factors(tmp_path):
    study = study_from(tmp_path, 'task = "nulling"' + SMALL_STUDY)
    table = lightness.plan(study, sizes=[30, 600], repetitions=[8], samples=40).table
    assert table["success"].ge(0.8).tolist() == [False, True]


def test_the_number_of_workers_does_not_change_the_plan(small_study):
    first, second = (
        lightness.plan(small_study, sizes=[60], repetitions=[1], workers=n).table for n in (1, 2)
    )
    pd.testing.assert_frame_equal(first, second)


def test_a_wrong_option_is_refused_before_the_work(small_study):
    with pytest.raises(InputError, match="power"):
        lightness.plan(small_study, power=80)
