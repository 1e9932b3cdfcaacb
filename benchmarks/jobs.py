"""Whole jobs from an empty cache, beside the same command of release 0.1."""

import sys
import tempfile
from pathlib import Path
from statistics import median_low

from measure import HERE, command, header, lightness, release, row

CHEAP_MODEL = f"{HERE.parent}/models/my_model.py:local_ratio"
ROUNDS = {
    "demo": 3,
    "plan kobayashi-shapiro-1": 3,
    "plan groups-140.toml --samples 20": 1,
    "leaderboard": 1,
}


def empty_cache():
    """A relative path would be ignored, and the user's own cache would be used."""
    return str(Path(tempfile.mkdtemp(dir=".")).resolve())


def jobs(old_python, seed):
    header("Command", "Ours, s", "GB", "Release 0.1, s", "GB", "Times as fast")
    for words, rounds in ROUNDS.items():
        new_runs, old_runs = [], []
        for _ in range(rounds):
            cache, old_cache = empty_cache(), empty_cache()
            new_runs.append(lightness(words, XDG_CACHE_HOME=cache))
            if old_python:
                old_runs.append(release(old_python, words, XDG_CACHE_HOME=old_cache))
        ours, cells = median_low(new_runs), ["", "", ""]
        if old_runs:
            old = median_low(old_runs)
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
