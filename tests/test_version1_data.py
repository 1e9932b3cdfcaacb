"""What was stored with format version 1 gives the same results today."""

import shutil

import pandas as pd
import pytest
from helpers import ROOT, rows_of, write_rows

import lightness
from lightness import InputError

STORED = ROOT / "tests" / "version1"
OPTIONS = {"factors": 0, "models": "none"}


@pytest.fixture(scope="module")
def result():
    return lightness.analyze(STORED / "adjustment" / "data", **OPTIONS)


def test_trial_files_give_the_stored_magnitudes(result):
    stored = pd.read_csv(STORED / "results" / "magnitudes.csv", index_col=0)
    pd.testing.assert_frame_equal(result.magnitudes.sort_index(), stored)


def test_the_stored_table_of_magnitudes_gives_the_same_means(result):
    again = lightness.analyze(STORED / "results" / "magnitudes.csv", **OPTIONS)
    assert again.summary["mean"].to_dict() == pytest.approx(result.magnitudes.mean().to_dict())


def test_forced_choice_sessions_open():
    assert lightness.analyze(STORED / "murray-2" / "data", models="none").people == 1


def test_models_get_the_size_and_luminance_that_people_saw():
    seen = {}

    def probe(luminance, pixels_per_degree):
        seen.update(width_deg=luminance.shape[1] / pixels_per_degree, white=luminance.max())
        return luminance

    data = STORED / "adjustment" / "data"
    lightness.analyze(data, factors=0, models={"probe": probe})
    height_deg = float(rows_of(next(data.glob("*.csv")))[0]["image_height_deg"])
    profile = (STORED / "display.toml").read_text()
    white = float(profile.rpartition("]")[0].split()[-1].rstrip(","))
    assert seen == pytest.approx({"width_deg": height_deg, "white": white})


@pytest.fixture
def unsigned(tmp_path):
    """The unfinished session with reversed names, completed: "lighter" is matched higher."""
    folder = shutil.copytree(STORED / "unsigned", tmp_path / "unsigned")
    (path,) = (folder / "data").glob("*.csv")
    first = rows_of(path)[0] | {"practice": "0", "start_luminance": "0.3", "match_code": ""}
    trials = [
        {"stimulus": name, "rotation": rotation, "target": target, "match_luminance": level}
        for name in lightness.load_study(folder).names()
        for rotation in (0, 180)
        for target, level in (("lighter", 0.6), ("darker", 0.4))
    ]
    write_rows(path, [first | trial | {"trial": i} for i, trial in enumerate(trials, 1)])
    return folder


def test_targets_that_were_named_the_wrong_way_round_get_the_right_sign(unsigned):
    magnitudes = lightness.analyze(unsigned / "data", **OPTIONS).magnitudes.iloc[0]
    assert magnitudes.pop("Rings") == pytest.approx(-51)
    assert list(magnitudes) == pytest.approx([51])


def test_the_shared_trials_have_the_right_sign_too(unsigned, tmp_path):
    shared = lightness.share(unsigned / "data", out=tmp_path / "shared")
    trials = pd.read_csv(next((shared.folder / "data").iterdir())).query("stimulus == 'Rings'")
    assert set(trials.query("target == 'lighter'")["match_luminance"]) == {0.4}
    result = lightness.analyze(shared.folder, **OPTIONS)
    assert result.magnitudes["Rings"].item() == pytest.approx(-51)


def test_a_sign_that_cannot_be_checked_stops_the_analysis(unsigned):
    study = unsigned / "study.toml"
    study.write_text(study.read_text().replace("WE_circular1", "WE_circular05"))
    with pytest.raises(InputError, match="as it was then"):
        lightness.analyze(unsigned / "data", **OPTIONS)
