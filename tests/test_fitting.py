import json
import shutil
from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
import pytest
from helpers import cli, need
from scipy.ndimage import gaussian_filter
from scipy.optimize import lsq_linear

import lightness
from lightness import CannotRun, InputError

STIMULI = """
import numpy as np

def discs(radius_px=6, surround=0.9):
    y, x = np.indices((48, 96)) + 0.5
    left = x < 48
    disc = np.hypot(x % 48 - 24, y - 24) < radius_px
    return np.where(disc, 0.5, np.where(left, 1 - surround, surround)), disc * np.where(left, 1, 2)
"""
MODELS = """
from scipy.ndimage import gaussian_filter

def surround(luminance, pixels_per_degree, sd_deg):
    return luminance - gaussian_filter(luminance, sd_deg * pixels_per_degree)
"""
STUDY = """
name = "{name}"
[[stimuli]]
name = "Discs"
function = "stimuli.py:discs"
width_deg = 8
vary = {{ radius_px = [3, 6, 10, 15], surround = [0.7, 0.9] }}
"""
SD = {"sd_deg": (0.2, 1.0)}


def surround(luminance, pixels_per_degree, sd_deg):
    return luminance - gaussian_filter(luminance, sd_deg * pixels_per_degree)


def two_surrounds(luminance, pixels_per_degree, weight=0.0):
    near, far = (surround(luminance, pixels_per_degree, sd_deg) for sd_deg in (0.2, 1))
    return far + weight * near


def effects(study, model, **parameters):
    values = {}
    for stimulus in study.stimuli:
        luminance = study.settings.scoring.in_cd_m2(stimulus.luminance)
        output = model(luminance, stimulus.pixels_per_degree, **parameters)
        values[stimulus.name] = output[stimulus.lighter].mean() - output[stimulus.darker].mean()
    return pd.Series(values)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitting")
    (folder / "stimuli.py").write_text(STIMULI)
    (folder / "mine.py").write_text(MODELS)
    for name in ("discs", "other"):
        (folder / f"{name}.toml").write_text(STUDY.format(name=name))
    return folder


@pytest.fixture(scope="module")
def study(folder):
    return lightness.load_study(folder / "discs.toml")


@pytest.fixture(scope="module")
def exact(study):
    return 3 * effects(study, surround, sd_deg=0.45)


@pytest.fixture(scope="module")
def noisy(exact):
    return exact + np.random.default_rng(0).normal(0, 3, len(exact))


@pytest.fixture(scope="module")
def recovered(study, exact):
    return lightness.fit(study, surround, SD, means=exact)


def test_a_known_parameter_is_recovered(recovered):
    assert recovered.parameters["sd_deg"] == pytest.approx(0.45, abs=0.005)


def test_a_known_scale_is_recovered(recovered):
    assert recovered.table.loc["discs", "scale"] == pytest.approx(3, rel=0.01)


def test_held_out_predictions_of_a_linear_model_are_those_of_least_squares(study, noisy):
    far = effects(study, two_surrounds)
    terms = np.column_stack([far, effects(study, two_surrounds, weight=1) - far])
    result = lightness.fit(
        study, two_surrounds, {"weight": (-1, 5)}, means=noisy, leave_out="illusion"
    )
    expected = []
    for left_out in range(len(noisy)):
        rest = np.arange(len(noisy)) != left_out
        expected.append(terms[left_out] @ lsq_linear(terms[rest], noisy[rest]).x)
    np.testing.assert_allclose(result.predictions["held_out"], expected, rtol=1e-3)


def test_a_fold_has_no_part_in_its_own_predictions(study, noisy):
    fold = noisy.index.str.contains("radius_px=6")
    before, after = (
        lightness.fit(study, surround, SD, means=means).predictions[["held_out", "constant"]]
        for means in (noisy, noisy + 40 * fold)
    )
    pd.testing.assert_frame_equal(before[fold], after[fold], check_exact=True)
    assert not np.allclose(before[~fold], after[~fold])


@pytest.mark.parametrize(("leave_out", "folds"), [(None, 4), ("surround", 2), ("illusion", 8)])
def test_a_sweep_is_left_out_a_level_at_a_time(study, exact, leave_out, folds):
    result = lightness.fit(study, surround, SD, means=exact, leave_out=leave_out, samples=4)
    assert len(result.folds) == folds


def test_each_study_has_its_own_scale(folder, study, exact):
    result = lightness.fit([study, folder / "other.toml"], surround, SD, means=[exact, exact / 100])
    np.testing.assert_allclose(result.table["scale"], [3, 0.03], rtol=0.01)


def test_the_fields_of_a_dataclass_are_its_parameters(study, exact, recovered):
    @dataclass(frozen=True)
    class Surround:
        sd_deg: float = 1.0

        def __call__(self, luminance, pixels_per_degree):
            return surround(luminance, pixels_per_degree, self.sd_deg)

    assert lightness.fit(study, Surround(), SD, means=exact).parameters == recovered.parameters


def test_the_fitted_model_can_be_scored(study, exact, recovered):
    scores = lightness.score(study, recovered.model, means=exact)
    assert scores.table.loc["surround (fitted)", "r"] == pytest.approx(1, abs=1e-4)


def test_the_fitted_model_prints_its_name_and_its_data(recovered):
    assert repr(recovered.model).startswith("<surround (fitted) to discs: {")


def test_the_fitted_model_says_what_it_was_fitted_to(recovered):
    assert recovered.model.fitted_to == ("discs",)


@pytest.fixture(scope="module")
def on_shared_figures():
    """Fitted to five figures of Experiment 1, of which Experiment 2 also has Sbc_small."""
    names = ["WE_dual", "WE_zigzag", "WE_radial_thin", "Sbc_small", "Checkerboard_21"]
    study = lightness.load_study("kobayashi-shapiro-1").restricted(names)
    return lightness.fit(study, "highpass", {"box_deg": (1, 2)}, samples=4)


def test_a_score_counts_the_figures_that_the_model_saw_in_another_study(on_shared_figures):
    scores = lightness.score("kobayashi-shapiro-2", on_shared_figures)
    assert "fitted to data on 1 of these 14 figures" in repr(scores)


def test_other_figures_of_the_same_study_count_as_unseen(on_shared_figures):
    study = lightness.load_study("kobayashi-shapiro-1").restricted(["WE_thick", "Sbc_large"])
    scores = lightness.score(study, on_shared_figures)
    assert (scores.fitted, scores.figures_seen) == ([], {})


def test_a_figure_is_known_again_as_a_stimupy_call(tmp_path):
    entry = 'name = "A"\nstimupy = "papers.RHS2007.WE_thick"'
    (tmp_path / "study.toml").write_text(f'name = "own"\n[[stimuli]]\n{entry}')

    def model(luminance, pixels_per_degree):
        return luminance + 1

    model.fitted_to = "kobayashi-shapiro-1"
    assert lightness.score(tmp_path, model).figures_seen == {"model": 1}


def test_a_fit_to_a_copy_is_marked_on_the_original(tmp_path):
    copy = lightness.new_study(tmp_path / "copy", "kobayashi-shapiro-2")
    lightness.fit(copy, "highpass", {"box_deg": (1, 2)}, tmp_path / "mine", samples=4)
    assert lightness.score("kobayashi-shapiro-2", tmp_path / "mine").fitted == ["mine"]


def test_a_second_fit_says_what_the_first_had_seen(study, exact, recovered):
    again = lightness.fit(study, recovered.model, SD, means=exact, samples=4)
    assert "already been fitted to data on 8 of these 8 figures" in again.findings[-1]


def test_printing_a_fit_shows_its_notes(study, exact):
    result = lightness.fit(study, surround, {"sd_deg": (0.6, 1)}, means=exact, samples=4)
    assert "end of its range" in repr(result)


def test_a_class_is_refused_in_favour_of_its_instance(study):
    class Blur:
        pass

    with pytest.raises(lightness.InputError, match=r"is a class.*Blur\(\)"):
        lightness.score(study, Blur)


def test_a_best_value_at_the_end_of_its_range_is_noted(study, exact):
    result = lightness.fit(study, surround, {"sd_deg": (0.6, 1)}, means=exact, samples=4)
    assert "end of its range" in result.document().notes[0]


def test_the_command_saves_a_fit_that_is_scored_by_name_after_a_move(folder, exact, tmp_path):
    project = shutil.copytree(folder, tmp_path / "project")
    exact.rename("mean").rename_axis("illusion").to_csv(project / "means.csv")
    arguments = ["--parameter", "sd_deg=0.2:1", "--means", "means.csv", "--out", "best"]
    done = cli("fit", "discs.toml", "mine.py:surround", *arguments, cwd=project)
    assert done.returncode == 0, done.stderr
    moved = project.rename(tmp_path / "moved")
    scores = lightness.score(moved / "discs.toml", moved / "best", means=exact)
    assert scores.table.loc["best", "r"] == pytest.approx(1, abs=1e-4)


def test_a_built_in_model_keeps_the_parameters_that_were_given(study, exact, tmp_path):
    ranges = {"blur_weight": (0, 1)}
    lightness.fit(study, "hybrid(blur_deg=0.2)", ranges, tmp_path, means=exact, samples=4)
    saved = json.loads((tmp_path / "fit.json").read_text())
    assert saved["parameters"]["blur_deg"] == 0.2


def test_dask_gives_the_same_fit(study, exact, recovered):
    need(module="distributed")
    from distributed import Client

    with Client(processes=False, dashboard_address=None), joblib.parallel_config("dask"):
        result = lightness.fit(study, surround, SD, means=exact)
    assert result.parameters == recovered.parameters


def declining(luminance, pixels_per_degree, sd_deg):
    raise CannotRun("too small")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"parameters": {}}, "Name a parameter"),
        ({"parameters": {"sd_deg": (1, 0.2)}}, "the lower first"),
        ({"parameters": {"sd": (0.2, 1)}}, "no parameter 'sd'"),
        ({"model": "mir", "parameters": {"twst": (1, 9)}}, "Did you mean 'twist'"),
        ({"model": declining}, "too small"),
        ({"means": None}, "needs the size of each illusion"),
        ({"means": [None, None]}, "means for each study"),
        ({"leave_out": "stimulus"}, "0 illusions left"),
        ({"leave_out": "radius"}, "Did you mean 'radius_px'"),
        ({"samples": 3}, "more than 3 samples"),
    ],
)
def test_bad_input_is_named(study, exact, changes, message):
    arguments = {"model": surround, "parameters": SD, "means": exact} | changes
    with pytest.raises(InputError, match=message):
        lightness.fit(study, **arguments)
