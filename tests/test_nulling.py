"""The nulling task: what it shows and records, and how its staircases move."""

from collections import Counter

import numpy as np
import pytest
from helpers import rows_of
from playing import PROFILE, drawn, make_study, play, sit, to_trial

from lightness import Display, InputError
from lightness.experiments.scene import resample, scene
from lightness.tasks.design import Event

FILLER = {"name": "Filler", "builtin": "redrawn/filler", "role": "filler"}
LADDER = [round(0.02 * step, 2) for step in range(-8, 9)]


def nulling(folder, stimuli=None, **settings):
    stimuli = stimuli or [drawn("Squares"), drawn("Stacked", "stacked")]
    return make_study(folder, "nulling", stimuli, **settings)


def on_screen(session):
    return scene(session.schedule, session.state, 400, 300)


def lighter_side_on_screen(session, illusion=0.05):
    """An observer who reads the screen, and sees a target on the dark half as that much lighter."""
    (picture,) = on_screen(session).pictures
    pixels = (resample(session.layout.images, picture) / 255) ** 2.2
    height, width = pixels.shape
    left, right = (
        pixels[height // 2, x] + (illusion if pixels[0, x] < 0.5 else 0)
        for x in (width // 4, 3 * width // 4)
    )
    return "left" if left > right else "right"


def real_rows(session):
    return [row for row in rows_of(session.file.path) if row["practice"] == "0"]


def test_constant_stimuli_show_each_offset_equally_often_on_each_side(tmp_path):
    study = nulling(tmp_path, offsets=[0.1, -0.1, 0], repetitions=4)
    cells = Counter(
        (row["stimulus"], row["offset_requested"], row["expected_side"])
        for row in real_rows(play(sit(study, tmp_path)))
    )
    assert list(cells.values()) == [2] * 12


def test_an_observer_chooses_lighter_until_the_offset_outweighs_the_illusion(tmp_path):
    study = nulling(tmp_path, offsets=[-0.1, 0, 0.03, 0.07, 0.2], repetitions=2)
    rows = real_rows(play(sit(study, tmp_path), side=lighter_side_on_screen))
    assert {(row["offset_requested"], row["chose"]) for row in rows} == {
        *((offset, "lighter") for offset in ("-0.1", "0.0", "0.03")),
        *((offset, "darker") for offset in ("0.07", "0.2")),
    }


@pytest.mark.parametrize("display", [Display(), PROFILE], ids=["assumed", "measured"])
@pytest.mark.parametrize("entry", [drawn("Stacked", "stacked"), FILLER], ids=["equal", "filler"])
def test_the_recorded_offset_is_the_one_on_the_screen(tmp_path, display, entry):
    study = nulling(tmp_path, [entry], offsets=[-0.013, 0, 0.11], repetitions=1)
    session, name = sit(study, tmp_path, display=display), entry["name"]
    stimulus = study.stimulus(name)
    for _ in session.schedule.trials:
        (picture,) = on_screen(to_trial(session)).pictures
        plain = picture._replace(paint=())
        codes = resample(session.layout.images, picture)
        change = np.take(display.luminances(), codes) - resample({name: stimulus.luminance}, plain)
        lighter, darker = (resample({name: m}, plain) for m in (stimulus.lighter, stimulus.darker))
        row = play(session, 1).file.rows[-1]
        half = float(row["offset_requested"]) / 2
        assert change[lighter] == pytest.approx(-half, abs=0.004)  # half a grey code
        assert change[darker] == pytest.approx(half, abs=0.004)
        shown = change[darker].mean() - change[lighter].mean()
        assert float(row["offset_luminance"]) == pytest.approx(shown, abs=1e-6)
        assert (codes == resample(session.layout.images, plain))[~lighter & ~darker].all()


@pytest.mark.parametrize(
    ("offsets", "cause"),
    [
        ([0, 0.41], "offsets from -0.400 to 0.400"),
        ([-0.41, 0], "offsets from -0.400 to 0.400"),
        ([0, 0.0001, 0.1], "0 and 0.0001 give the targets of Dark the same grey codes"),
    ],
)
def test_offsets_that_the_display_cannot_show_are_refused(tmp_path, offsets, cause):
    with pytest.raises(InputError, match=cause):
        sit(nulling(tmp_path, [drawn("Dark", target=0.2)], offsets=offsets), tmp_path)


def test_a_mask_that_an_offset_would_turn_into_a_spot_is_refused(tmp_path):
    with pytest.raises(InputError, match="up to its edges"):
        sit(nulling(tmp_path, [drawn("Inset", inset=1)]), tmp_path)


def test_a_staircase_halves_its_step_at_each_reversal_and_stays_around_the_pse(tmp_path):
    study = nulling(tmp_path, method="staircase", offsets=LADDER, repetitions=8)
    rows = real_rows(play(sit(study, tmp_path), side=lighter_side_on_screen))
    for stimulus in study.names():
        low, high = (
            [
                float(row["offset_requested"])
                for row in rows
                if (row["stimulus"], row["staircase"]) == (stimulus, end)
            ]
            for end in ("low", "high")
        )
        assert low == [-0.16, -0.08, 0, 0.08, 0.04, 0.06, 0.04, 0.06]
        assert high == [0.16, 0.08, 0, 0.04, 0.08, 0.06, 0.04, 0.06]


def test_a_staircase_resumes_where_it_was(tmp_path):
    study = nulling(tmp_path, method="staircase", offsets=LADDER, repetitions=6)
    whole = play(sit(study, tmp_path, "whole", seed=1), side=lighter_side_on_screen)
    for _ in whole.schedule.trials:
        broken = play(sit(study, tmp_path, "broken", seed=1), 1, lighter_side_on_screen)
    offsets = [[row["offset_luminance"] for row in real_rows(each)] for each in (whole, broken)]
    assert offsets[0] == offsets[1]


@pytest.mark.parametrize("rate_hz", [60, 120])
def test_a_brief_picture_stays_for_its_number_of_frames(tmp_path, rate_hz):
    session = to_trial(sit(nulling(tmp_path, duration_s=0.2), tmp_path))
    frames = 0
    while on_screen(session).pictures:
        frames += 1
        session.handle(Event("tick", int(1000 * frames / rate_hz) - 1))
    assert frames == 0.2 * rate_hz


def test_an_answer_counts_after_a_brief_picture_has_gone(tmp_path):
    session = to_trial(sit(nulling(tmp_path, duration_s=0.2), tmp_path))
    for event in [("tick", 200), ("down", 500), ("right", 900)]:
        session.handle(Event(*event))
    (row,) = session.file.rows
    assert (row["response"], row["shown_s"], row["response_time_s"]) == ("right", "0.200", "0.900")


def test_a_second_look_after_a_pause_is_recorded(tmp_path):
    session = to_trial(sit(nulling(tmp_path, duration_s=0.2), tmp_path))
    for event in [("tick", 200), ("escape", 300), ("no", 5000), ("tick", 5200), ("left", 5500)]:
        session.handle(Event(*event))
    assert session.file.rows[0]["shown_s"] == "0.400"


def test_the_dots_come_before_a_brief_picture(tmp_path):
    session = play(sit(nulling(tmp_path, duration_s=0.2), tmp_path), 1)
    blank = on_screen(session)
    assert not blank.pictures
    assert blank.fills == on_screen(to_trial(session)).fills != ()
