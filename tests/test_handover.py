"""Payment lists and shared data sets."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, SMALL_STUDY, rows_of, write_rows

import lightness
from lightness import InputError

OPTIONS = {"factors": 1, "bootstrap": 200, "models": "highpass"}


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    """A study folder whose simulated sessions are dressed as Prolific's."""
    folder = tmp_path_factory.mktemp("collected") / "mine"
    study = lightness.load_study(lightness.new_study(folder, ROOT / "experiments" / "example"))
    simulation = lightness.simulate(study, 80, folder.parent / "simulated")
    (folder / "data").mkdir()
    ids = [f"5f8a{i:020x}" for i in range(80)]
    for i, (name, path) in enumerate(zip(ids, simulation.files, strict=True)):
        secret = {
            "participant": name,
            "prolific_study": "6a1bSTUDY",
            "prolific_session": f"6a1bSUB{i}",
            "session": f"6a1bRUN{i}",
        }
        secret |= {
            "started_at": "2027-01-02T03:04:05Z",
            "display": "6a1bROOM",
            "simulated": "0",
            "runner": "browser",
            "note": name,
        }
        write_rows(
            folder / "data" / f"{name}_mine_2027-01-02.csv",
            [row | secret for row in rows_of(path)][: 9 if i < 2 else None],
        )
    return study, ids


def test_everyone_who_finished_is_paid_even_if_excluded(collected, tmp_path):
    study, ids = collected
    statuses = dict.fromkeys([*ids[:-1], "ghost"], "AWAITING REVIEW") | {
        ids[1]: "RETURNED",
        ids[2]: "TIMED-OUT",
        ids[3]: "APPROVED",
        "gone": "RETURNED",
    }
    submissions = {name: f"6a1bSUB{i}" for i, name in enumerate(ids)}
    export = write_rows(
        tmp_path / "export.csv",
        [
            {"Submission id": submissions.get(k, k), "Participant id": k, "Status": v}
            for k, v in statuses.items()
        ],
    )
    lightness.prolific(export, study.folder / "data", study, tmp_path / "out")
    approved = (tmp_path / "out" / "approve.txt").read_text().split()
    assert approved == ids[4:-1]
    assert {row["participant"] for row in rows_of(tmp_path / "out" / "review.csv")} == {
        *ids[:3],
        ids[-1],
        "ghost",
    }
    excluded = lightness.analyze(study.folder / "data", study, factors=0, models="none").exclusions
    assert {e.participant for e in excluded if e.reason in ("outlier", "filler")} & set(approved)


def payment_of(name, submission, study):
    row = {"Participant id": name, "Submission id": submission, "Status": "AWAITING REVIEW"}
    return lightness.prolific(pd.DataFrame([row]), study.folder / "data", study)


def test_one_session_does_not_pay_for_a_second_submission(collected):
    study, ids = collected
    first = payment_of(ids[5], "another", study).iloc[0]
    assert first["action"] == "review"
    assert "finished outside it" in first["detail"]


def test_a_session_resumed_through_a_new_submission_pays_that_one(collected, tmp_path):
    study, ids = collected
    rows = rows_of(next((study.folder / "data").glob(f"{ids[5]}*")))
    write_rows(tmp_path / "first.csv", rows[:6])
    resumed = rows[:6] + [row | {"prolific_session": "again"} for row in rows[6:]]
    write_rows(tmp_path / "second.csv", resumed)
    export = pd.DataFrame({"Submission id": ["6a1bSUB5", "again"], "Participant id": ids[5]})
    table = lightness.prolific(export.assign(Status="AWAITING REVIEW"), tmp_path, study)
    assert list(table["action"]) == ["review", "approve"]


def test_a_mistyped_id_is_paid_by_its_submission(collected):
    study, ids = collected
    table = payment_of(f"{ids[5]}0", "6a1bSUB5", study)
    assert table.at[0, "action"] == "approve"
    assert ids[5] not in list(table["participant"])


def test_prolific_keeps_a_users_file_of_the_same_name(collected, tmp_path):
    study, ids = collected
    export = pd.DataFrame({"Participant id": ids, "Status": "AWAITING REVIEW"})
    (tmp_path / "submissions.csv").write_text("paid")
    with pytest.raises(InputError, match="is kept"):
        lightness.prolific(export, study.folder / "data", study, tmp_path)
    assert (tmp_path / "submissions.csv").read_text() == "paid"


@pytest.fixture(scope="module")
def shared(collected, tmp_path_factory):
    study, _ = collected
    return lightness.share(study.folder / "data", study, tmp_path_factory.mktemp("a") / "shared")


@pytest.fixture(scope="module")
def before(collected, tmp_path_factory):
    study, out = collected[0], tmp_path_factory.mktemp("before")
    lightness.analyze(study.folder / "data", study, out, **OPTIONS)
    return out


def test_a_shared_set_gives_the_same_tables(shared, before, tmp_path):
    lightness.analyze(shared.folder, out=tmp_path, **OPTIONS)
    for name in ("summary", "loadings", "loading_intervals", "effects", "scores", "sensitivity"):
        assert (tmp_path / f"{name}.csv").read_bytes() == (before / f"{name}.csv").read_bytes()


def test_a_shared_study_is_still_the_one_that_was_run(collected, shared):
    study, copy = collected[0], lightness.load_study(shared.folder)
    assert copy.content_hash == study.content_hash
    assert [s.width_deg for s in copy.stimuli] == [s.width_deg for s in study.stimuli]


def test_nothing_public_names_anybody(shared, before):
    ignored = (before / ".gitignore").read_text().split()
    results = [path for path in before.iterdir() if f"/{path.name}" not in ignored]
    for path in filter(Path.is_file, [*shared.folder.rglob("*"), *results]):
        content = re.sub(rb"base64,[^\"]*", b"", path.read_bytes()) + path.name.encode()
        assert not re.search(rb"5f8a0000|6a1b[A-Z]|2027-01-02|03:04:05", content), path


def test_the_new_ids_do_not_follow_the_old_order(collected, shared):
    key = pd.read_csv(shared.key, index_col=0)["shared_id"].sort_index()
    assert list(key.index) == collected[1][2:]
    assert not key.is_monotonic_increasing


def test_a_shared_set_has_psych_ds_names_and_describes_every_column(shared):
    description = json.loads((shared.folder / "dataset_description.json").read_text())
    described = [variable["name"] for variable in description["variableMeasured"]]
    assert description["@type"] == "Dataset"
    for path in (shared.folder / "data").iterdir():
        assert re.fullmatch(r"([a-z]+-[a-zA-Z0-9]+)(_[a-z]+-[a-zA-Z0-9]+)*_data\.csv", path.name)
        assert list(rows_of(path)[0]) == described


def test_share_says_what_it_left_out(shared):
    assert shared.notes[0] == "Sessions left out: 2 incomplete."
    assert shared.notes[0] in (shared.folder / "README.md").read_text()


def test_shared_pictures_are_small(shared):
    assert sum(path.stat().st_size for path in (shared.folder / "materials").iterdir()) < 200_000


def test_a_guessed_study_is_never_shared(collected, tmp_path):
    data = shutil.copytree(collected[0].folder / "data", tmp_path / "download")
    shared = lightness.share(data, out=tmp_path / "shared")
    assert not (shared.folder / "study.toml").exists()
    assert "give --study" in shared.notes[-1]


def test_the_key_cannot_be_inside_the_shared_folder(collected, tmp_path):
    study, _ = collected
    with pytest.raises(InputError, match="must be outside"):
        lightness.share(study.folder / "data", study, tmp_path, key=tmp_path / "key.csv")


def test_a_folder_that_holds_anything_is_not_shared(collected, shared):
    study, _ = collected
    with pytest.raises(InputError, match="not empty"):
        lightness.share(study.folder / "data", study, shared.folder)


def test_a_key_keeps_its_ids_and_its_added_columns(collected, shared, tmp_path):
    study, _ = collected
    earlier = [row | {"consent": "withdrew 3 May"} for row in rows_of(shared.key)[:5]]
    key = write_rows(tmp_path / "key.csv", earlier)
    lightness.share(study.folder / "data", study, tmp_path / "again", key=key)
    assert rows_of(key)[:5] == earlier
    assert len(rows_of(key)) == 78


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits on file size")
def test_a_full_disk_leaves_the_key_whole(shared, tmp_path):
    key = Path(shutil.copy(shared.key, tmp_path))
    script = f"""
import pathlib, resource
from lightness.data.share_key import Key
key = Key(pathlib.Path({str(key)!r}))
key.new_ids(["newcomer"], simulated=False)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
key.save()
"""
    assert (
        b"too large" in subprocess.run([sys.executable, "-c", script], capture_output=True).stderr
    )
    assert key.read_bytes() == shared.key.read_bytes()


def test_a_study_found_beside_data_runs_no_code_unasked(collected):
    with pytest.raises(InputError, match="add --study"):
        lightness.analyze(collected[0].folder / "data")


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    """Four people and two visits, each a Prolific study. The last person missed the second."""
    folder = tmp_path_factory.mktemp("visits")
    (folder / "study.toml").write_text(f"{SMALL_STUDY}count = 2\n")
    (folder / "data").mkdir()
    for path in lightness.simulate(folder, 4, tmp_path_factory.mktemp("scratch")).files:
        rows = rows_of(path)
        name, visit = f"p{rows[0]['participant'][-1]}", rows[0]["visit"]
        cells = {"participant": name, "simulated": "0", "prolific_study": f"wave{visit}"}
        cells["prolific_session"] = f"{name}-{visit}"
        if (name, visit) != ("p4", "2"):
            write_rows(folder / "data" / f"{name}-{visit}.csv", [row | cells for row in rows])
    return folder / "data"


def test_a_submission_is_paid_for_its_own_visit(visits):
    people = ["p1", "p2", "p3", "p4"]
    export = pd.DataFrame({"Participant id": people, "Status": "AWAITING REVIEW"})
    export["Submission id"] = [f"{name}-2" for name in people]
    assert list(lightness.prolific(export, visits)["action"]) == [*["approve"] * 3, "review"]


def test_shared_visits_stay_one_persons_visits(visits, tmp_path):
    shared = lightness.share(visits, out=tmp_path / "shared")
    options = {"models": "none", "exclusions": False}
    before, after = (lightness.analyze(path, **options) for path in (visits, shared.folder))
    assert (after.people, after.sessions) == (4, 7)
    pd.testing.assert_frame_equal(after.summary, before.summary)
