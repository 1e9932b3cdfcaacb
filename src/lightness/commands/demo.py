"""``demo``: the whole way through, on simulated observers."""

from pathlib import Path

from lightness.commands.analyze.command import analyze
from lightness.commands.analyze.steps import Analysis
from lightness.commands.simulate import simulate
from lightness.report.analysis_report import analysis_report
from lightness.report.output import write_document
from lightness.study import load_study


def demo(out: str | Path = "lightness-demo", seed: int = 0) -> Analysis:
    """Simulate Kobayashi & Shapiro's Experiment 1, analyse it and score the ODOG family."""
    study = load_study("kobayashi-shapiro-1")
    simulation = simulate(study, 270, Path(out) / "simulated-trials", seed)
    result = analyze(simulation.files, study, seed=seed)
    result.notes.insert(
        0, f"{simulation.origin} So agreement with the paper's numbers is built in."
    )
    write_document(analysis_report(result), Path(out))
    return result
