"""A lab session without its window: its file, its pauses, resuming it, and further visits."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, need, rows_of
from playing import PROFILE, make_study, play, sit, to_trial

import lightness
from lightness import Display, InputError, load_study
from lightness.experiments.display import display_for
from lightness.experiments.scene import scene
from lightness.study import texts
from lightness.tasks.design import Event
from lightness.tasks.view import RED

ODD_IDS = [
    "../x",
    "007",
    "7",
    "Zoë",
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


@pytest.fixture
def study(tmp_path):
    """Ten trials of adjustment."""
    return make_study(tmp_path)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def odd_sessions(study, data):
    return [play(sit(study, data, name)).file.path for name in ODD_IDS]


def test_any_id_gets_its_own_file_in_the_folder(odd_sessions, data):
    assert {path.parent for path in odd_sessions} == {data}
    assert len({path.name.lower() for path in odd_sessions}) == len(ODD_IDS)


def test_no_id_is_stored_as_a_formula(odd_sessions):
    stored = [row["participant"] for path in odd_sessions for row in rows_of(path)]
    assert not [name for name in stored if name.startswith(tuple("=+-@"))]


def test_ids_come_back_as_typed(odd_sessions, study, data):
    result = lightness.analyze(data, study, factors=0, exclusions=False, models="none")
    assert sorted(result.magnitudes.index) == sorted(ODD_IDS)


@pytest.mark.parametrize(("first", "second"), [("AB01", "ab01"), ("Zoë", "ZOË"), ("ë", "e\u0308")])
def test_an_id_that_differs_only_in_case_is_refused(study, data, first, second):
    play(sit(study, data, first), 1)
    with pytest.raises(InputError, match=f"For the same person, use '{first}'"):
        sit(study, data, second)


def test_rows_record_the_display(study, data):
    (row,) = play(sit(study, data, display=PROFILE), 1).file.rows
    assert (row["black_cd_m2"], row["white_cd_m2"]) == ("0.3", "160")
    assert display_for(study, data / f"display-{row['display']}.toml") == PROFILE


def test_git_ignores_trial_files_but_not_their_neighbours(study, data):
    need("git")
    play(sit(study, data, "Zoë"), 1)
    (data / "conditions.csv").write_text("a,b")
    subprocess.run(["git", "init", "-q"], cwd=data, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=data)
    assert seen.split() == [b".gitignore", b"conditions.csv"]


def test_a_gitignore_in_another_encoding_is_kept(study, data):
    data.mkdir()
    (data / ".gitignore").write_bytes(own := "# Größe\n".encode("cp1252"))
    sit(study, data)
    assert (data / ".gitignore").read_bytes().startswith(own)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on file size")
def test_a_full_disk_stops_the_session_and_leaves_whole_rows(study, data):
    script = f"""
import pathlib, resource, playing
session = playing.sit(playing.load_study({str(study.path)!r}), pathlib.Path({str(data)!r}))
resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))
playing.play(session)
"""
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True)
    (path,) = data.glob("*.csv")
    assert f"The {len(rows_of(path))} earlier trials are safe" in result.stderr
    assert path.read_bytes().endswith(b",0\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's permissions")
def test_a_read_only_folder_is_refused_before_consent(study, data):
    data.mkdir(0o555)
    with pytest.raises(InputError, match="cannot be saved"):  # root may write anywhere but in /proc
        sit(study, Path("/proc") if os.geteuid() == 0 else data)


# Pauses

PAUSES = {
    "the question whether to stop": [("escape", 2000), ("no", 32_000)],
    "a covered screen": [("pause", 2000), ("space", 3000), ("pause", 4000), ("resume", 32_000)],
    "both": [("pause", 2000), ("escape", 2100), ("no", 9000), ("resume", 32_000)],
}


def paused_after_two_seconds(study, data, events):
    session = to_trial(sit(study, data))
    for event in [("tick", 1500), *events, ("tick", 32_010)]:
        session.handle(Event(*event))
    return session


def shows_dot(session):
    fills = scene(session.schedule, session.state, 1600, 900).fills
    return any(fill.colour == RED for fill in fills)


@pytest.mark.parametrize("events", PAUSES.values(), ids=PAUSES)
def test_the_response_time_leaves_out_a_pause(study, data, events):
    session = paused_after_two_seconds(study, data, events)
    session.handle(Event("space", 33_000))
    assert [row["response_time_s"] for row in session.file.rows] == ["3.000"]


@pytest.mark.parametrize("events", PAUSES.values(), ids=PAUSES)
def test_the_dot_returns_for_a_second_after_a_pause(study, data, events):
    session = paused_after_two_seconds(study, data, events)
    assert shows_dot(session)
    session.handle(Event("tick", 33_000))
    assert not shows_dot(session)


# Resuming


def test_a_session_resumes_with_its_order_and_its_id(study, data):
    first = play(sit(study, data), 5)
    second = play(sit(study, data))
    rows = rows_of(first.file.path)
    assert second.schedule.trials == first.schedule.trials
    assert [row["trial"] for row in rows] == [str(number) for number in range(1, 11)]
    assert len({row["session"] for row in rows}) == 1


def test_half_a_row_is_set_aside(study, data):
    path = play(sit(study, data), 5).file.path
    with path.open("ab") as file:
        file.write(b"a,half a ro")
    play(sit(study, data), 1)
    assert len(rows_of(path)) == 6
    assert path.with_suffix(".torn").read_bytes() == b"a,half a ro\n"


def test_a_session_cannot_run_twice_at_once(study, data):
    one, other = sit(study, data), sit(study, data)
    play(one, 1)
    with pytest.raises(InputError, match="running twice"):
        play(other, 1)


def test_resuming_needs_the_same_profile(study, data):
    play(sit(study, data), 1)
    with pytest.raises(InputError, match="display profile"):
        sit(study, data, display=Display(gamma=2.0))


def test_a_forgotten_profile_is_refused_before_the_session(study, data):
    profile = Display(name="lab", source="measured", gamma=2.0)
    play(sit(study, data, "first", display=profile))
    with pytest.raises(InputError, match=f"add --display .*{profile.id}.toml"):
        sit(study, data, "second")


def test_resuming_needs_the_same_study(study, data, tmp_path):
    play(sit(study, data), 1)
    with pytest.raises(InputError, match="study has changed"):
        sit(make_study(tmp_path, step=0.02), data)


def test_a_finished_session_is_never_overwritten(study, data):
    path = play(sit(study, data)).file.path
    finished = path.read_bytes()
    with pytest.raises(InputError, match="finished session"):
        sit(study, data)
    assert path.read_bytes() == finished


# Visits


def test_the_same_id_starts_each_visit_until_the_last(data, tmp_path):
    study = make_study(tmp_path, session={"count": 3})
    visits = [rows_of(play(sit(study, data, seed=5)).file.path) for _ in range(3)]
    assert [{row["visit"] for row in rows} for rows in visits] == [{"1"}, {"2"}, {"3"}]
    assert len({rows[0]["session"] for rows in visits}) == 3
    assert len({rows[0]["seed"] for rows in visits}) == 3
    with pytest.raises(InputError, match="the last of 3 visits"):
        sit(study, data)


def test_an_unfinished_visit_comes_before_the_next(data, tmp_path):
    study = make_study(tmp_path, session={"count": 3})
    play(sit(study, data))
    play(sit(study, data), 4)
    session = sit(study, data)
    assert (session.visit, session.state.index) == (2, 4)


def test_more_visits_can_be_added_during_a_study(study, data, tmp_path):
    first = play(sit(study, data))
    second = sit(make_study(tmp_path, session={"count": 2}), data)
    assert (second.visit, second.facts["study_hash"]) == (2, first.facts["study_hash"])


# Format version 1


@pytest.fixture
def version1(tmp_path):
    return shutil.copytree(ROOT / "tests" / "version1", tmp_path / "version1")


def sit_version1(version1, name, participant):
    study = load_study(name if name == "murray-2" else version1 / name)
    display = display_for(study, version1 / "display.toml" if name == "adjustment" else None)
    return sit(study, version1 / name / "data", participant, display)


@pytest.mark.parametrize(
    ("name", "participant"),
    [("adjustment", "script-5"), ("murray-2", "script-2"), ("unsigned", "script-1")],
)
def test_a_version_1_session_goes_on_in_its_own_format(version1, name, participant):
    session = sit_version1(version1, name, participant)
    before = session.file.path.read_bytes()
    rows = rows_of(play(session).file.path)
    assert session.file.path.read_bytes().startswith(before)
    for column in ("session", "study_hash", "format_version", "image_height_deg", "n_trials"):
        assert len({row[column] for row in rows}) == 1
    for trial, row in zip(session.schedule.trials, rows, strict=True):
        shared = trial.columns.keys() & row.keys()
        assert {key: row[key] for key in shared} == {key: trial.columns[key] for key in shared}


def test_a_resumed_session_keeps_the_target_names_with_which_it_began(version1):
    resumed = sit_version1(version1, "unsigned", "script-1").layout.study.stimulus("Rings")
    today = load_study(version1 / "unsigned").stimulus("Rings")
    assert (resumed.lighter == today.darker).all()


def test_a_resumed_version_1_session_is_analysed_with_the_others(version1):
    play(sit_version1(version1, "adjustment", "script-5"))
    play(sit_version1(version1, "adjustment", "new"))
    folder = version1 / "adjustment"
    result = lightness.analyze(folder / "data", folder, factors=0, exclusions=False, models="none")
    assert len(result.magnitudes) == 6


def test_a_finished_version_1_session_is_the_first_visit(version1):
    path = version1 / "adjustment" / "study.toml"
    path.write_text(path.read_text().replace("[session]", "[session]\ncount = 2"))
    assert sit_version1(version1, "adjustment", "script-1").visit == 2


def test_new_default_texts_leave_the_hash_as_it_was(monkeypatch):
    before, wording = load_study("murray-2").content_hash, texts.default_texts_file()
    reworded = wording.replace("Welcome back", "Hello again") + '\nanother = "text"'
    monkeypatch.setattr(texts, "default_texts_file", lambda: reworded)
    assert load_study("murray-2").content_hash == before


def test_a_studys_own_wording_changes_the_hash(version1):
    folder = version1 / "adjustment"
    before, wording = load_study(folder).content_hash, (folder / "texts.toml").read_text()
    (folder / "texts.toml").write_text(wording.replace("Welcome back", "Hello again"))
    assert load_study(folder).content_hash != before
