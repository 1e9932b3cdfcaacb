"""A study that is edited while it runs keeps the people who had already finished it."""

import shutil

import pandas as pd
import pytest
from helpers import rows_of, write_rows

import lightness

STUDY = """
name = "growing"
task = "{task}"
[{task}]
repetitions = {repetitions}
[[stimuli]]
name = "Squares"
stimupy = "stimuli.sbcs.basic_two_sided"
arguments = {{ visual_size = [4, 8], ppd = 8, intensity_target = {grey} }}
vary.target_size = {sizes}
"""
FIRST = {"task": "adjustment", "repetitions": 1, "grey": 0.5, "sizes": [1, 2]}
ADDED = "Squares (target_size=1.5)"


def collect(folder, wave, people, **changes):
    """Save the study as it now is, and add simulated sessions that play real ones."""
    (folder / "data").mkdir(exist_ok=True)
    (folder / "study.toml").write_text(STUDY.format(**FIRST | changes))
    simulated = lightness.simulate(folder, people, folder / "simulated", seed=len(wave))
    for number, path in enumerate(simulated.files):
        name = f"{wave}{number}"
        rows = [row | {"simulated": "0", "participant": name} for row in rows_of(path)]
        write_rows(folder / "data" / f"{name}.csv", rows)
    shutil.rmtree(folder / "simulated")


def analyze(folder, **options):
    return lightness.analyze(folder / "data", exclusions=False, **{"models": "none"} | options)


@pytest.fixture
def grown(tmp_path):
    """Three people, then a level in the middle, then two more."""
    collect(tmp_path, "early", 3)
    before = analyze(tmp_path).magnitudes
    collect(tmp_path, "late", 2, sizes=[1, 1.5, 2])
    return before


def test_a_new_level_leaves_earlier_magnitudes_as_they_were(grown, tmp_path):
    result = analyze(tmp_path)
    pd.testing.assert_frame_equal(result.magnitudes.loc[grown.index, grown.columns], grown)
    assert sorted(result.magnitudes[ADDED].dropna().index) == ["late0", "late1"]
    assert any("other trials than the study file now has: 3." in note for note in result.notes)


def test_models_are_still_scored_after_a_level_was_added(grown, tmp_path):
    result = analyze(tmp_path, models="highpass", out=tmp_path / "results")
    assert ADDED in result.scores.effects.loc["highpass"].index


def test_people_who_finished_the_earlier_study_are_paid(grown, tmp_path):
    export = [{"Participant id": name, "Status": "AWAITING REVIEW"} for name in ("early0", "late0")]
    lightness.prolific(
        write_rows(tmp_path / "export.csv", export), tmp_path / "data", out=tmp_path / "pay"
    )
    assert (tmp_path / "pay" / "approve.txt").read_text().split() == ["early0", "late0"]


def test_the_shared_copy_of_a_grown_study_gives_the_same_summary(grown, tmp_path):
    lightness.share(tmp_path / "data", out=tmp_path / "shared")
    pd.testing.assert_frame_equal(analyze(tmp_path / "shared").summary, analyze(tmp_path).summary)


@pytest.mark.parametrize("task", ["adjustment", "forced_choice", "nulling"])
@pytest.mark.parametrize(("before", "after"), [(3, 4), (4, 3)])
def test_other_repetitions_lose_nobody(tmp_path, task, before, after):
    collect(tmp_path, "early", 2, task=task, repetitions=before)
    collect(tmp_path, "late", 2, task=task, repetitions=after)
    assert analyze(tmp_path).people == 4


def test_a_pair_that_was_turned_round_keeps_its_earlier_answers(tmp_path):
    pair = ["Squares (target_size=1)", "Squares (target_size=2)"]
    for wave, order in (("early", pair), ("late", pair[::-1])):
        collect(tmp_path, wave, 2, task="forced_choice", repetitions=f"1\npairs = {[order]}")
    result = analyze(tmp_path, models="highpass", out=tmp_path / "results")
    assert result.choices.proportions["answers"].sum() == len(result.trials) == 4 * 6


def test_a_setting_changed_after_the_last_session_is_pointed_out(tmp_path):
    collect(tmp_path, "early", 2)
    (tmp_path / "study.toml").write_text(STUDY.format(**FIRST) + "width_deg = 3")
    assert any("as it is now" in note for note in analyze(tmp_path).notes)


def test_a_removed_level_is_named_with_a_remedy_that_works(tmp_path):
    collect(tmp_path, "early", 2, sizes=[1, 1.5, 2])
    earlier = shutil.copy(tmp_path / "study.toml", tmp_path / "earlier.toml")
    collect(tmp_path, "late", 2)
    with pytest.raises(lightness.InputError, match="also has the entry as it was"):
        analyze(tmp_path)
    assert analyze(tmp_path, study=earlier, ignore=[ADDED]).people == 4


def test_changed_pictures_are_pointed_out_even_if_no_model_is_wanted(tmp_path):
    collect(tmp_path, "early", 2)
    (tmp_path / "study.toml").write_text(STUDY.format(**FIRST | {"grey": 0.4}))
    assert any("pictures or targets have changed" in note for note in analyze(tmp_path).notes)


def test_lab_sessions_of_different_sizes_are_pointed_out(tmp_path):
    collect(tmp_path, "p", 2)
    for path, height in zip(sorted((tmp_path / "data").iterdir()), ("4", "6"), strict=True):
        cells = {"runner": "lab", "image_height_deg": height}
        write_rows(path, [row | cells for row in rows_of(path)])
    assert any("1.50 times as large" in note for note in analyze(tmp_path).notes)


def test_a_picture_that_changed_as_the_level_was_added_is_not_pooled(tmp_path):
    collect(tmp_path, "early", 3)
    collect(tmp_path, "late", 2, sizes=[1, 1.5, 2], grey=0.4)
    assert [left.reason for left in analyze(tmp_path).exclusions] == ["other pictures"] * 3


@pytest.mark.parametrize("lost", [2, 5, -1])
def test_an_earlier_session_that_lacks_a_trial_is_still_incomplete(grown, tmp_path, lost):
    rows = rows_of(tmp_path / "data" / "early0.csv")
    del rows[lost]
    write_rows(tmp_path / "data" / "early0.csv", rows)
    assert [left[:2] for left in analyze(tmp_path).exclusions] == [("early0", "incomplete")]
