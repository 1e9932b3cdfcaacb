"""``demo``: the whole way through, on simulated observers."""

from pathlib import Path

from lightness.commands.analyze.command import analyze
from lightness.commands.analyze.result import Analysis
from lightness.commands.simulate import simulate
from lightness.report.output import check_results_folder
from lightness.study import load_study

_STUDY, _PEOPLE = "kobayashi-shapiro-1", 270  # as many as that experiment recruited


def demo(out: str | Path = "lightness-demo", seed: int = 0) -> Analysis:
    """Simulate Kobayashi & Shapiro's Experiment 1, analyse it and score the ODOG family."""
    check_results_folder(out, Analysis.command)
    study = load_study(_STUDY)
    simulation = simulate(study, _PEOPLE, Path(out) / "simulated-trials", seed)
    result = analyze(simulation, study, seed=seed)
    built_in = f"{simulation.origin} So agreement with the paper's numbers is built in."
    result.notes.insert(0, built_in)
    result.save(out)
    return result
