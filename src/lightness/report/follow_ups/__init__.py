"""The report's parts on psychometric fits, conditions, visits and differences between people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lightness.report.follow_ups.factors import add_confirmatory, add_factor_scores
from lightness.report.follow_ups.parts import Parts
from lightness.report.follow_ups.people import add_people
from lightness.report.follow_ups.psychometric import add_psychometric
from lightness.report.follow_ups.retest import add_retest
from lightness.report.follow_ups.sweeps import add_sweeps

if TYPE_CHECKING:
    from lightness.commands.analyze.result import Analysis


def follow_up_parts(analysis: Analysis) -> Parts:
    parts, found, label = Parts(), analysis.follow_ups, analysis.study.label
    solution = analysis.solution
    if found.sweeps:
        quantity = "Magnitude" if analysis.choices is None else "Share expected − 0.5"
        add_sweeps(parts, found.sweeps, quantity)
    if analysis.psychometric is not None and analysis.trials is not None:
        add_psychometric(parts, analysis.psychometric, analysis.trials, analysis.study)
    if found.retest:
        add_retest(parts, found.retest, label)
    if solution and found.factor_scores is not None and found.omega is not None:
        add_factor_scores(parts, found.factor_scores, found.omega, solution)
    if found.confirmatory:
        add_confirmatory(parts, found.confirmatory, analysis.people)
    if found.people:
        factors = {name: solution.label(name) for name in solution.loadings} if solution else {}
        add_people(parts, found.people, lambda name: factors.get(name) or label(name))
    return parts
