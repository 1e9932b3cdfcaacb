"""No command loses a file: the one mechanism that they all write through."""

import json
import subprocess
import sys

import pytest
from helpers import need

from lightness import InputError
from lightness._util.writing import RECORD, Output, git_pattern, keep_out_of_git


def write(folder, command="analyze", **files):
    with Output(folder, command) as output:
        for name, text in files.items():
            output.write(name, text, private=name == "ids")


def held(folder):
    return {p.name: p.read_text() for p in folder.iterdir() if not p.name.startswith(".")}


def is_ignored(folder, name):
    need("git")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return subprocess.run(["git", "check-ignore", "-q", name], cwd=folder).returncode == 0


def test_a_second_run_replaces_its_own_files_and_leaves_the_rest(tmp_path):
    (tmp_path / "notes").write_text("mine")
    write(tmp_path, a="1", b="1")
    write(tmp_path, a="2")
    assert held(tmp_path) == {"a": "2", "notes": "mine"}


@pytest.mark.parametrize("name", ["a", "b"])
def test_an_edited_file_is_neither_replaced_nor_removed(tmp_path, name):
    write(tmp_path, a="1", b="1")
    (tmp_path / name).write_text("edited")
    before = held(tmp_path)
    with pytest.raises(InputError, match="has been edited"):
        write(tmp_path, a="2")
    assert held(tmp_path) == before


def test_another_commands_file_is_kept(tmp_path):
    write(tmp_path, a="1")
    with pytest.raises(InputError, match="written by lightness analyze"):
        write(tmp_path, "score", a="2", b="2")
    assert held(tmp_path) == {"a": "1"}


def test_a_users_file_is_kept(tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        write(tmp_path, a="1")
    assert held(tmp_path) == {"a": "mine"}


def test_a_run_refuses_to_replace_its_own_input(tmp_path):
    write(tmp_path, a="1")
    with pytest.raises(InputError, match="would replace"):
        Output(tmp_path, "analyze").check(inputs=[tmp_path / "a"])


def test_a_record_cannot_vouch_for_a_file_outside_its_folder(tmp_path):
    write(tmp_path, a="1")
    (out := tmp_path / "out").mkdir()
    sums = json.loads((tmp_path / RECORD).read_text())["analyze"]["a"]
    (out / RECORD).write_text(json.dumps({"analyze": {"../a": sums, str(tmp_path / "a"): sums}}))
    write(out, b="1")
    assert (tmp_path / "a").exists()


def interrupted(folder, how):
    script = f"""
import os, resource, signal
from lightness._util.writing import Output
with Output({str(folder)!r}, "analyze") as output:
    output.write("a", "2")
    output.write("ids", "p1", private=True)
    {how}
    output.write("b", "2" * 9000)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode != 0


FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
KILL = "os.kill(os.getpid(), signal.SIGKILL)"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's signals and limits")
@pytest.mark.parametrize("how", [FULL_DISK, KILL], ids=["full disk", "kill"])
def test_an_interrupted_run_leaves_the_earlier_results_and_can_be_repeated(tmp_path, how):
    write(tmp_path, a="1", b="1")
    interrupted(tmp_path, how)
    assert held(tmp_path) == {"a": "1", "b": "1"}
    write(tmp_path, a="3")
    assert held(tmp_path) == {"a": "3"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's signals")
def test_git_ignores_the_ids_that_a_killed_run_leaves(tmp_path):
    interrupted(tmp_path, KILL)
    (left,) = tmp_path.rglob("ids")
    assert is_ignored(tmp_path, left)


def test_git_ignores_private_files_only(tmp_path):
    write(tmp_path, ids="p1", a="1")
    assert [is_ignored(tmp_path, name) for name in ("ids", "a")] == [True, False]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_any_name_is_added_to_a_gitignore_in_any_encoding(tmp_path, encoding):
    before = "# Données\n*.bak".encode(encoding)
    (tmp_path / ".gitignore").write_bytes(before)
    keep_out_of_git(tmp_path, [git_pattern("shared [v2]-key.csv")])
    assert is_ignored(tmp_path, "shared [v2]-key.csv")
    assert (tmp_path / ".gitignore").read_bytes().startswith(before)
