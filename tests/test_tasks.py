"""What each task shows, in which order, and on which displays."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from playing import GRIDS, PROFILE, drawn, make_study, play, sit
from scipy.stats import chisquare

import lightness
from lightness import Display, InputError, load_study
from lightness.experiments.lab.typesetting import wrap
from lightness.experiments.lab.wheel import Wheel
from lightness.experiments.layout import Layout
from lightness.experiments.machine import State
from lightness.experiments.scene import coming, contrast, ink, resample
from lightness.experiments.schedule import design_for
from lightness.study.texts import default_texts, direction, load_texts
from lightness.tasks import TASKS

STUDIES = {
    name: load_study(name)
    for name in ("kobayashi-shapiro-1", "kobayashi-shapiro-2", "murray-1", "murray-2")
}
seeds = st.integers(0, 2**32 - 1)


def real_trials(study, seed):
    return [trial for trial in lightness.schedule(study, seed).trials if not trial.practice]


@pytest.mark.parametrize("name", TASKS)
def test_a_task_has_its_twin_and_its_texts(tmp_path, name):
    assert (ROOT / "src/lightness/experiments/web/tasks" / f"{name}.js").exists()
    for trial in real_trials(make_study(tmp_path, name), 0):
        assert {f"{trial.kind}_instructions", f"{trial.kind}_prompt"} <= default_texts().keys()


@pytest.mark.parametrize("name", TASKS)
def test_a_task_writes_the_columns_that_it_declares(tmp_path, name):
    (row,) = play(sit(make_study(tmp_path, name), tmp_path), 1).file.rows
    declared = {column.name for task in TASKS.values() for column in task.columns}
    assert declared & row.keys() == {column.name for column in TASKS[name].columns}


# The order of trials


@given(st.sampled_from(["kobayashi-shapiro-1", "kobayashi-shapiro-2"]), seeds)
def test_each_target_is_matched_once_in_each_rotation(name, seed):
    trials = real_trials(STUDIES[name], seed)
    cells = {(trial.stimulus, trial.rotation, trial.target) for trial in trials}
    assert len(cells) == len(trials) == 4 * len(STUDIES[name].names())


def test_shuffling_is_uniform(tmp_path):
    study = make_study(tmp_path)
    firsts = Counter(str(real_trials(study, seed)[0].columns) for seed in range(2400))
    assert len(firsts) == 8
    assert chisquare(list(firsts.values())).pvalue > 0.001


def test_the_patch_has_the_papers_range_starts_and_equal_steps():
    design = lightness.schedule("kobayashi-shapiro-1", 0).design
    levels = np.array(design.levels)
    assert levels[[0, -1]] ** (1 / 2.2) == pytest.approx([0.39, 0.94], abs=1e-5)
    starts = levels[[min(design.starts), max(design.starts)]]
    assert starts ** (1 / 2.2) == pytest.approx([0.58, 0.85], abs=0.005)
    assert np.diff(levels[1:-1]) == pytest.approx(0.01)


@pytest.mark.parametrize("repetitions", [1, 3])
def test_forced_choices_are_balanced_with_repeats_apart(tmp_path, repetitions):
    stimuli = [*GRIDS, {"name": "Argyle", "builtin": "murray/argyle"}]
    pairs = [["Snake", "Contrast"], ["Argyle", "Contrast"], ["Argyle", "Snake"]]
    study = make_study(tmp_path, "forced_choice", stimuli, pairs=pairs, repetitions=repetitions)
    for seed in range(50):
        trials = real_trials(study, seed)
        cells = Counter((trial.condition, trial.expected_side) for trial in trials)
        assert list(cells.values()) == [repetitions] * 12
        assert [t.kind for t in trials] == ["single"] * 6 * repetitions + ["pair"] * 6 * repetitions
        for start in range(len(trials) - 2):
            assert len({trial.condition for trial in trials[start : start + 3]}) == 3


# Left and right


def single_figures(study, seed=0):
    """Each trial of one figure, with its scene."""
    schedule = lightness.schedule(study, seed)
    for index, trial in enumerate(schedule.trials):
        if trial.kind == "single":
            yield trial, coming(schedule, State("blank", index), 1600, 1200)


@pytest.fixture(params=["murray-1", "stacked"])
def choice_study(request, tmp_path):
    stimuli = [drawn("Tall", "stacked", columns=80), drawn("Low", "stacked") | {"lighter": 2}]
    return STUDIES.get(request.param) or make_study(tmp_path, "forced_choice", stimuli)


def test_the_lighter_target_is_on_the_expected_side_and_level_with_the_other(choice_study):
    for trial, scene in single_figures(choice_study):
        stimulus = choice_study.stimulus(trial.stimulus)
        lighter, darker = (
            np.argwhere(resample({trial.stimulus: mask}, scene.pictures[0])).mean(axis=0)
            for mask in (stimulus.lighter, stimulus.darker)
        )
        down, across = lighter - darker
        assert abs(across) > abs(down)
        assert trial.expected_side == ("right" if across > 0 else "left")


def test_the_dots_lie_on_the_targets(choice_study):
    for trial, scene in single_figures(choice_study):
        stimulus, (picture,) = choice_study.stimulus(trial.stimulus), scene.pictures
        labels = resample({trial.stimulus: stimulus.lighter + 2 * stimulus.darker}, picture)
        under = {labels[box.y - picture.box.y, box.x - picture.box.x] for box, _ in scene.fills}
        assert under == {1, 2}


def test_a_figure_is_turned_and_its_twin_is_the_mirror_image():
    study = STUDIES["murray-2"]
    snake = study.stimulus("snake").luminance
    shown = {
        trial.mirrored: resample({"snake": snake}, scene.pictures[0])[10::20, 10::20]
        for trial, scene in single_figures(study)
        if trial.stimulus == "snake"
    }
    assert np.array_equal(shown[False], np.rot90(snake))
    assert np.array_equal(shown[True], np.fliplr(shown[False]))


# Sizes


def test_each_row_has_the_height_of_its_own_picture(tmp_path):
    stimuli = [drawn("Square"), drawn("Wide", rows=20), drawn("Small", width_deg=5)]
    rows = play(sit(make_study(tmp_path, stimuli=stimuli), tmp_path, display=PROFILE)).file.rows
    heights = {row["stimulus"]: row["image_height_deg"] for row in rows}
    assert heights == {"Square": "23.78", "Wide": "12.02", "Small": "12.02"}  # 24 and 12 cm at 57


@pytest.mark.parametrize("task", TASKS)
def test_a_known_display_shows_a_sweep_at_its_true_size(tmp_path, task):
    study = make_study(tmp_path, task, [drawn("Sweep") | {"vary": {"rows": [20, 40]}}])
    rows = play(sit(study, tmp_path, display=PROFILE), 1).file.rows
    height_deg = 10 / study.stimulus(rows[0]["stimulus"]).aspect
    assert float(rows[0]["image_height_deg"]) == pytest.approx(height_deg, rel=0.005)


def test_a_sweep_whose_true_size_reaches_the_patch_is_refused(tmp_path):
    study = make_study(tmp_path, stimuli=[drawn("Sweep", width_deg=28) | {"vary": {"rows": [40]}}])
    with pytest.raises(InputError, match="28 degrees wide, would lie under the patch"):
        sit(study, tmp_path, display=PROFILE)


def test_a_known_display_shows_murrays_figures_at_eight_degrees():
    assert Layout(STUDIES["murray-2"], PROFILE).size_columns("snake") == {
        "image_height_deg": "8.00"
    }


@pytest.mark.parametrize("task", TASKS)
def test_a_pinned_scale_keeps_sizes_when_a_picture_goes(tmp_path, task):
    both = make_study(tmp_path, task, [drawn("Small", width_deg=5), drawn("Large")])
    one = make_study(
        tmp_path, task, [drawn("Small", width_deg=5)], scale_deg=design_for(both).scale_deg
    )
    before, after = (Layout(study, Display()).design.size("Small") for study in (both, one))
    assert before == after


@pytest.mark.parametrize("task", TASKS)
def test_a_picture_that_does_not_fit_the_pinned_scale_is_refused(tmp_path, task):
    study = make_study(tmp_path, task, [drawn("Old"), drawn("New", width_deg=12)], scale_deg=10)
    with pytest.raises(InputError, match="New takes 12 degrees"):
        sit(study, tmp_path)


@pytest.mark.parametrize(
    ("display", "cause"),
    [
        (Display(grey_codes=(0, 255), luminance_cd_m2=(10, 100)), "Out of range: simcon_articul"),
        (Display(height_cm=20, distance_cm=300), "higher than"),
    ],
)
def test_a_study_that_the_display_cannot_show_is_refused(tmp_path, display, cause):
    with pytest.raises(InputError, match=cause):
        sit(STUDIES["murray-1"], tmp_path, display=display)


def test_adjustment_needs_a_screen_a_tenth_wider_than_high(tmp_path):
    layout = Layout(make_study(tmp_path), Display())
    layout.check_screen(1100, 1000)
    with pytest.raises(InputError, match="too narrow"):
        layout.check_screen(1099, 1000)


def test_a_layout_keeps_far_less_than_a_byte_for_each_pixel(tmp_path):
    def kept_bytes(pictures):
        stimuli = [drawn(f"Picture {number}", rows=400, columns=400) for number in range(pictures)]
        tracemalloc.start()
        layout = Layout(make_study(tmp_path, stimuli=stimuli), Display())
        layout.check_display()
        assert layout.images["Picture 1"].shape == (400, 400)
        kept = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return kept

    kept_bytes(2)  # so that every library is imported
    assert (kept_bytes(25) - kept_bytes(5)) / 20 < 400 * 400 / 4


# Greys


def test_the_patch_and_a_target_of_one_luminance_get_one_code(tmp_path):
    study = make_study(tmp_path, stimuli=[drawn("Squares")])
    layout = Layout(study, PROFILE)
    patch = layout.design.level_codes[layout.design.levels.index(0.5)]
    assert set(layout.images["Squares"][study.stimulus("Squares").lighter]) == {patch} == {192}


@pytest.mark.parametrize("display", [Display(), PROFILE], ids=["assumed", "measured"])
def test_the_luminance_of_each_code_gives_that_code(display):
    assert display.codes(display.luminances()).tolist() == list(range(256))


def test_a_measured_code_has_its_reading():
    at_readings = np.take(PROFILE.luminances(), PROFILE.grey_codes)
    assert 160 * at_readings == pytest.approx(PROFILE.luminance_cd_m2)


def test_text_can_be_read_on_any_background():
    assert contrast(118, 255) == pytest.approx(4.54, abs=0.005)  # WCAG's own grey, #767676
    assert min(contrast(ink(code), code) for code in range(256)) >= 4.5


# Texts


@pytest.mark.parametrize(
    ("language", "consent", "expected"),
    [
        ("", "Do you agree?", "ltr"),
        ("", "Y للموافقة أو N للرفض", "rtl"),
        ("he", "Y / N", "rtl"),
        ("ar-EG", "Y / N", "rtl"),
        ("pa-Arab", "Y / N", "rtl"),
        ("ar-Latn", "Y / N", "ltr"),
    ],
)
def test_the_direction_of_writing(language, consent, expected):
    assert direction({"language": language, "consent": consent}) == expected


def test_a_language_must_be_a_tag(tmp_path):
    (tmp_path / "texts.toml").write_text('language = "Arabic"')
    with pytest.raises(InputError, match="must be a tag"):
        load_texts(tmp_path / "texts.toml")


@given(st.text("ab 灰\n"), st.integers(1, 12))
def test_wrapping_loses_no_letter_and_every_line_fits(text, columns):
    lines = wrap(text, lambda line: len(line) <= columns)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(len(line) <= columns for line in lines)


# The wheel


@pytest.mark.parametrize(
    ("platform", "amounts", "gap_ms", "steps"),
    [
        ("win32", [1, 1, -1, 3], 5, [1, 1, -1, 3]),
        ("win32", [0.25] * 8, 200, [0, 0, 0, 1] * 2),  # a wheel that reports parts of a notch
        ("darwin", [-0.1, -0.1, 0.1, -3.2], 200, [1, 1, -1, 1]),
        ("darwin", [-1] * 11, 16, [1, *[0, 0, 0, 0, 1] * 2]),  # a trackpad
    ],
)
def test_one_notch_is_one_step(platform, amounts, gap_ms, steps):
    wheel = Wheel(platform)
    assert [wheel.steps(amount, gap_ms * i) for i, amount in enumerate(amounts)] == steps
