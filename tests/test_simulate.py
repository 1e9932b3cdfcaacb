"""Simulated observers, against the truth that was planted in them."""

import hashlib

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, rows_of
from playing import GRIDS, drawn, make_study

import lightness
from lightness import InputError
from lightness.experiments.observers import pilot_population
from lightness.experiments.schedule import design_for

# Of 25 observers with seed 3, as commit 4829b54 simulated them.
VERSION_1 = {
    "kobayashi-shapiro-1": "e6ecf9d926f3",
    "kobayashi-shapiro-2": "624b94d9244c",
    "murray-1": "05d128249218",
    "murray-2": "5d5336735877",
}
COMPARED = [
    *("seed", "stimulus", "rotation", "target", "start_luminance", "match_luminance", "match_code"),
    *("comparison", "mirrored", "expected_side", "response", "study_hash"),
]


def trials_of(simulation):
    return pd.concat(map(pd.read_csv, simulation.files)).query("practice == 0")


@pytest.mark.parametrize("name", VERSION_1)
def test_a_seed_gives_the_trials_and_answers_of_version_1(tmp_path, name):
    files = lightness.simulate(name, 25, tmp_path, seed=3).files
    cells = [[row[column] for column in COMPARED] for path in files for row in rows_of(path)]
    assert hashlib.sha256(repr(cells).encode()).hexdigest()[:12] == VERSION_1[name]


def test_observers_have_the_published_means_sds_and_iccs():
    study, rng = lightness.load_study("kobayashi-shapiro-1"), np.random.default_rng(0)
    observers = study.task_definition.observers(design_for(study))
    truth = observers.recruit(8000, rng)
    first, second = (
        pd.DataFrame(observers.measure_visit(truth, rng), columns=study.names()).loc[
            truth.kinds == "ordinary", study.names("illusion")
        ]
        for _ in range(2)
    )
    published = study.dataset.magnitudes
    assert (first.mean() - published["mean"]).abs().max() < 1
    assert (first.std() - published["sd"]).abs().max() < 0.8
    assert (first.corrwith(second) - published["icc"]).abs().max() < 0.05


def test_a_simulation_replaces_the_one_before(tmp_path):
    lightness.simulate("murray-2", 5, tmp_path)
    lightness.simulate("murray-2", 2, tmp_path)
    assert len(list(tmp_path.glob("*.csv"))) == 2


def test_a_simulation_keeps_a_file_that_was_edited(tmp_path):
    path = lightness.simulate("murray-2", 2, tmp_path).files[0]
    path.write_text("mine")
    with pytest.raises(InputError, match="has been edited"):
        lightness.simulate("murray-2", 2, tmp_path)
    assert path.read_text() == "mine"


def test_each_visit_measures_the_same_true_values_with_new_errors(tmp_path):
    study = make_study(tmp_path, stimuli=GRIDS[:1], session={"count": 2}, repetitions=10)
    simulation = lightness.simulate(study, 40, tmp_path / "data")
    means = trials_of(simulation).pivot_table("match_luminance", "participant", ["target", "visit"])
    measured = 255 * (means["lighter"] - means["darker"])
    errors = measured.sub(simulation.true_magnitudes["Contrast"], axis=0)
    errors = errors[simulation.kinds == "ordinary"]
    expected_sd = 20 * np.sqrt(2 * (1 - 0.65) / 20)  # of the mean of 20 measurements
    assert errors.std().to_numpy() == pytest.approx(expected_sd, rel=0.35)  # 3 standard errors
    assert abs(errors[1].corr(errors[2])) < 0.5


def test_conditions_get_a_curve_that_each_observer_follows(tmp_path):
    sweep = drawn("Squares") | {"vary": {"rows": [80, 10, 20, 40]}}
    simulation = lightness.simulate(make_study(tmp_path, stimuli=[sweep]), 100, tmp_path / "data")
    curves = simulation.true_magnitudes[[f"Squares (rows={rows})" for rows in (10, 20, 40, 80)]]
    assert curves.mean().is_monotonic_increasing
    assert curves.corr().min(axis=None) > 0.8
    assert set(simulation.kinds) == {"ordinary"}


def test_nulling_observers_are_at_chance_at_their_pse(tmp_path):
    study = make_study(tmp_path, "nulling", method="staircase", repetitions=100)
    simulation = lightness.simulate(study, 10, tmp_path / "data")
    settled = trials_of(simulation).query("trial > 100")
    offsets = settled.pivot_table("offset_luminance", "participant", "stimulus")
    assert (offsets - simulation.true_magnitudes / 255).abs().max(axis=None) < 0.02  # one step


@pytest.mark.parametrize("task", ["adjustment", "nulling"])
def test_measuring_without_files_finds_the_true_magnitudes(tmp_path, task):
    study = make_study(tmp_path, task, session={"count": 2}, repetitions=12)
    observers = study.task_definition.observers(design_for(study))
    truth = observers.recruit(5, np.random.default_rng(0))
    measured = observers.measure(5, np.random.default_rng(0))
    assert measured.shape == (5, 2, 2)
    assert np.sqrt(np.mean((measured.mean(axis=1) - truth.magnitudes) ** 2)) < 5  # their SD is 16


def test_measuring_forced_choices_finds_the_published_shares():
    study = lightness.load_study("murray-2")
    observers = study.task_definition.observers(design_for(study))
    shares = observers.measure(5000, np.random.default_rng(0)).mean(axis=(0, 1))
    published = study.dataset.proportions[study.names()]
    assert shares[: len(published)] == pytest.approx(published.to_numpy(), abs=0.02)


def test_a_pilot_without_factors_gives_its_means_and_says_what_is_made_up():
    version1 = ROOT / "tests" / "version1"
    pilot = pilot_population(lightness.load_study(version1 / "adjustment"), version1 / "results")
    means = pd.read_csv(version1 / "results" / "summary.csv", index_col="illusion")["mean"]
    assert pilot.stimuli["mean"][means.index].to_numpy() == pytest.approx(means.to_numpy())
    assert "loadings made up" in pilot.origin


def test_observers_who_draw_the_same_seed_stay_two_people(tmp_path, monkeypatch):
    monkeypatch.setattr("lightness.commands.simulate.SEEDS", 1)
    simulation = lightness.simulate("kobayashi-shapiro-2", 5, tmp_path)
    assert lightness.analyze(simulation, models="none", exclusions=False).people == 5
