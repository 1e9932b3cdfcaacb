"""Schedules, displays, and a lab session without its window."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SMALL_STUDY, need, rows_of
from hypothesis import given
from hypothesis import strategies as st

import lightness
from lightness import Display, InputError, load_study
from lightness.experiments.display import display_for
from lightness.experiments.lab.session import LabSession
from lightness.experiments.layout import Layout
from lightness.experiments.machine import Event
from lightness.study import BUILTIN_STUDIES

STUDIES = {name: load_study(name) for name in BUILTIN_STUDIES}
CODES = np.array([0, 32, 64, 128, 192, 255])


def play(session, trials):
    goal = len(session.file.rows) + trials
    for time_ms in range(0, 10**6, 1000):
        for kind in ("yes", "tick", "space"):
            if len(session.file.rows) < goal:
                session.handle(Event(kind, time_ms))
    return session


@given(st.sampled_from(BUILTIN_STUDIES), st.integers(0, 2**32 - 1))
def test_every_schedule_is_complete_and_balanced_with_twins_apart(name, seed):
    study, plan = STUDIES[name], lightness.schedule(STUDIES[name], seed)
    assert plan == lightness.schedule(study, seed)
    trials = [trial for trial in plan.trials if not trial.practice]
    if study.task == "adjustment":
        cells = Counter((t.stimulus, t.rotation, t.target) for t in trials)
        assert len(cells) == len(trials) == 4 * len(study.names())
        assert all(0.575 < plan.design.levels[t.start] ** (1 / 2.2) < 0.855 for t in trials)
        return
    assert [t.kind for t in trials] == sorted((t.kind for t in trials), reverse=True)
    for figures in {(t.stimulus, t.comparison) for t in trials}:
        (i, first), (j, second) = (
            (i, t) for i, t in enumerate(trials) if (t.stimulus, t.comparison) == figures
        )
        assert j - i > 2 and {first.expected_side, second.expected_side} == {"left", "right"}
        assert (
            first.expected_side == "right"
        ) == first.mirrored  # his expected target is on the left


def test_shuffling_is_uniform(small_study):
    from scipy.stats import chisquare

    firsts = Counter(
        tuple(lightness.schedule(small_study, seed).trials[2].columns.values())
        for seed in range(2800)
    )
    assert len(firsts) == 28 and chisquare(list(firsts.values())).pvalue > 0.001


def test_the_patch_has_the_papers_range_and_equal_steps():
    levels = np.array(lightness.schedule("kobayashi-shapiro-1", 0).design.levels)
    assert levels[[0, -1]] ** (1 / 2.2) == pytest.approx([0.39, 0.94], abs=1e-5)
    assert np.diff(levels[1:-1]) == pytest.approx(0.01)


def readings(folder, luminance):
    path = folder / "readings.csv"
    lines = (
        f"{code};{value:.4f}".replace(".", ",")
        for code, value in zip(CODES, luminance, strict=True)
    )
    path.write_text(
        "LS-110, room 2\nGray code;Luminance (cd/m²)\n" + "\n".join(lines) + "\n", "cp1252"
    )
    return path


def test_calibration_recovers_a_screen_and_serves_patch_and_target_alike(tmp_path, small_study):
    def screen(codes):
        return 0.5 + 99.5 * (np.asarray(codes) / 255) ** 2.6

    display = lightness.calibrate(
        tmp_path, readings(tmp_path, screen(CODES)), height_cm=30, distance_cm=57
    )
    assert display.gamma == pytest.approx(2.6, abs=1e-3) and display == display_for(
        small_study, tmp_path / "display.toml"
    )
    wanted = np.linspace(0.01, 1, 50)
    assert abs(screen(display.codes(wanted)) / 100 - wanted).max() < 0.006
    layout = Layout(small_study, display)
    level = lightness.schedule(small_study, 0).design.levels.index(0.5)
    assert (
        set(layout.images["Sbc"][small_study.stimulus("Sbc").lighter])
        == {layout.level_codes[level]}
        == {195}
    )
    assert Layout(STUDIES["murray-2"], display).facts()["image_height_deg"] == "8.00"

    row = rows_of(play(LabSession(layout, "a", tmp_path / "data"), 1).file.path)[0]
    assert (
        row["display_source"] == "measured"
        and (tmp_path / "data" / f"display-{row['display']}.toml").exists()
    )
    with pytest.raises(InputError, match="exists"):
        lightness.calibrate(tmp_path, tmp_path / "readings.csv")


@pytest.mark.parametrize("luminance", [[1, 3, 9, 8, 60, 100], [1, 3, 9, 30, 100, 100]])
def test_readings_must_rise(tmp_path, luminance):
    with pytest.raises(InputError, match="must rise"):
        lightness.calibrate(tmp_path, readings(tmp_path, luminance))


def test_a_study_that_the_display_cannot_show_is_refused(tmp_path):
    washed_out = Display(source="measured", grey_codes=(0, 255), luminance_cd_m2=(10, 100))
    for display, cause in (
        (washed_out, "Out of range: simcon_articulated"),
        (Display(height_cm=20, distance_cm=300), "higher than"),
    ):
        with pytest.raises(InputError, match=cause):
            LabSession(Layout(STUDIES["murray-1"], display), "a", tmp_path)
    layout = Layout(STUDIES["kobayashi-shapiro-1"], Display())
    layout.check_screen(1100, 1000)
    with pytest.raises(InputError, match="too narrow"):
        layout.check_screen(1099, 1000)


def test_ids_are_stored_as_typed_and_stay_in_the_folder(tmp_path, small_study):
    ids = [
        "../x",
        "007",
        "7",
        "Zoë",
        "zoë",
        "a/b",
        "a_b",
        "C:\\x",
        "=1+1",
        "'=x",
        "-3",
        'a,"b',
        "NA",
        "李",
    ]
    for name in ids:
        play(LabSession(Layout(small_study, Display()), name, tmp_path / "data"), 30)
    assert {path.parent for path in tmp_path.rglob("*.csv")} == {tmp_path / "data"}
    assert len({path.name.lower() for path in tmp_path.rglob("*.csv")}) == len(ids)
    out = tmp_path / "out"
    lightness.analyze(
        tmp_path / "data", small_study, out, factors=0, exclusions=False, models="none"
    )
    assert not any(
        row["participant"].startswith(tuple("=+-@"))
        for path in tmp_path.rglob("*.csv")
        if "participant" in path.read_text("utf-8")[:11]
        for row in rows_of(path)
    )
    assert sorted(
        lightness.analyze(out / "magnitudes.csv", factors=0, exclusions=False).magnitudes.index
    ) == sorted(ids)


def test_resuming(tmp_path):
    (path := tmp_path / "study.toml").write_text(SMALL_STUDY)

    def sit(display=None):
        return LabSession(Layout(load_study(path), display or Display()), "a", tmp_path / "data")

    first = play(sit(), 5)
    with first.file.path.open("ab") as file:
        file.write(b"a,half a ro")
    second, rival = sit(), sit()
    assert second.plan.trials == first.plan.trials and second.state.index == 5
    play(second, 1)
    assert (
        len({row["session"] for row in rows_of(first.file.path)}) == 1
        and len(rows_of(first.file.path)) == 6
    )
    with pytest.raises(InputError, match="running twice"):
        play(rival, 1)
    with pytest.raises(InputError, match="display profile"):
        sit(Display(gamma=2.0))
    path.write_text(SMALL_STUDY.replace("0.05", "0.5"))
    with pytest.raises(InputError, match="study has changed"):
        sit()
    path.write_text(SMALL_STUDY)
    finished = play(sit(), 24).file.path.read_bytes()
    with pytest.raises(InputError, match="finished session"):
        sit()
    assert first.file.path.read_bytes() == finished


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on file size")
def test_a_full_disk_or_read_only_folder_stops_the_session(tmp_path, small_study):
    script = f"""
import resource, test_sessions as t
layout = t.Layout(t.load_study({str(small_study.path)!r}), t.Display())
session = t.LabSession(layout, "a", t.Path({str(tmp_path)!r}))
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
t.play(session, 30)
"""
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT / "tests",
        capture_output=True,
        text=True,
        check=False,
    )
    (path,) = tmp_path.glob("*.csv")
    assert (
        f"The {len(rows_of(path))} earlier trials are safe" in result.stderr
        and path.read_bytes().endswith(b",0\n")
    )

    (locked := tmp_path / "locked").mkdir(0o555)
    with pytest.raises(InputError, match="cannot be saved"):  # root may write anywhere but in /proc
        LabSession(
            Layout(small_study, Display()), "a", Path("/proc") if os.geteuid() == 0 else locked
        )


def test_git_ignores_trial_files_but_not_their_neighbours(tmp_path, small_study):
    need("git")
    (tmp_path / "conditions.csv").write_text("a,b")
    play(LabSession(Layout(small_study, Display()), "Zoë", tmp_path), 1)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=tmp_path)
    assert seen.split() == [b".gitignore", b"conditions.csv"]
