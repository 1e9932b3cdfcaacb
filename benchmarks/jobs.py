"""Whole jobs from an empty cache, beside the same command of release 0.1."""

import sys
import tempfile

from measure import HERE, command, header, lightness, row

CHEAP_MODEL = f"{HERE.parent}/models/my_model.py:local_ratio"
JOBS = ("demo", "plan kobayashi-shapiro-1", "plan groups-140.toml --samples 20", "leaderboard")


def jobs(release, seed):
    header("Command", "Ours, s", "GB", "Release 0.1, s", "GB", "Times as fast")
    for words in JOBS:
        cache = tempfile.mkdtemp(dir=".")
        ours = lightness(words, XDG_CACHE_HOME=cache)
        cells = ["", "", ""]
        if release:
            empty = {"XDG_CACHE_HOME": tempfile.mkdtemp(dir="."), "PYTHONPATH": ""}
            out = tempfile.mkdtemp(dir=".")
            old = command(release, "-m", "lightness", *words.split(), "--out", out, **empty)
            cells = [old.seconds, old.gigabytes, old.seconds / ours.seconds]
        row(f"`{words}`", ours.seconds, ours.gigabytes, *cells)
    again = lightness(f"leaderboard --models all,{CHEAP_MODEL}", XDG_CACHE_HOME=cache)
    row(
        "`leaderboard` again, with one cheap model added", again.seconds, again.gigabytes, *[""] * 3
    )

    simulate = f"simulate kobayashi-shapiro-1 --participants 17000 --seed {seed} --out many"
    command(sys.executable, "-m", "lightness", *simulate.split())
    for work, words in (
        ("`share`, 17,000 people", "share many"),
        ("`score`, pictures of 3240 px", "score pictures-3240.toml"),
    ):
        ours = lightness(words)
        row(work, ours.seconds, ours.gigabytes, *[""] * 3)
