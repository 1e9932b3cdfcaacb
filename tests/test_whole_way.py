"""Once through each command, from an empty folder. CI repeats this on other Pythons."""

import pandas as pd
import pytest
from helpers import cli

import lightness

STUDY = """
name = "whole"
task = "{task}"
[session]
count = 2
[[stimuli]]
name = "White"
builtin = "robinson/WE_thick"
[[stimuli]]
name = "Squares"
stimupy = "stimuli.sbcs.basic_two_sided"
arguments = {{ visual_size = [8, 16], ppd = 8, intensity_background = [0.1, 0.9] }}
vary = {{ target_size = [1, 2, 4] }}
"""


def succeeds(folder, *lines):
    for line in lines:
        result = cli(*line.split(), cwd=folder)
        assert result.returncode == 0, f"{line}\n{result.stderr}"


def test_a_sweep_with_visits_from_its_study_file_to_a_shared_set(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY.format(task="adjustment"))
    succeeds(
        tmp_path,
        "stimuli .",
        "export .",
        "simulate . --participants 24 --out data",
        "share data --study . --out shared",
        "analyze shared --models odog,mir --factors 1 --out results",
    )
    summary = pd.read_csv(tmp_path / "results" / "summary.csv")
    assert list(summary["target_size"].dropna()) == [1, 2, 4]
    for name in ("retest", "loadings", "scores"):
        assert len(pd.read_csv(tmp_path / "results" / f"{name}.csv"))


def test_a_nulling_study_gives_back_the_planted_magnitudes(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY.format(task="nulling"))
    simulation = lightness.simulate(tmp_path, 6, tmp_path / "data")
    result = lightness.analyze(simulation, tmp_path, tmp_path / "out", models="none")
    planted = simulation.true_magnitudes.loc[result.magnitudes.index, result.magnitudes.columns]
    assert (result.magnitudes - planted).stack().mean() == pytest.approx(0, abs=3)
