"""What ``analyze`` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from lightness.analysis.choices import Choices
from lightness.analysis.factors import FactorSolution
from lightness.commands.analyze.follow_ups import FollowUps
from lightness.commands.analyze.options import Options
from lightness.commands.analyze.structure import Structure
from lightness.commands.score import ScoreResult
from lightness.data.reader import Data
from lightness.data.sessions import Exclusion
from lightness.data.tidy import condition_table
from lightness.report.result import Result
from lightness.scoring.against_data import Viewing
from lightness.study import Study

if TYPE_CHECKING:
    from lightness.report.document import Document


@dataclass(frozen=True, eq=False)
class Analysis(Result):
    """Every number of the report. A part is None where the data cannot give it.

    A wide table has no ``trials``, and forced choice has ``choices`` in place of ``magnitudes``.
    """

    command = "analyze"

    data: Data
    options: Options
    people: int  # kept
    sessions: int  # of those people
    exclusions: list[Exclusion]  # one for each session that is left out
    notes: list[str]
    rules: tuple[str, ...] = ()  # the exclusion rules that could be applied
    ran_as_stated: bool = False  # every session was run with this very study file
    trials: pd.DataFrame | None = None
    facts: pd.DataFrame | None = None  # one row a session
    by_person: pd.DataFrame | None = None  # one row a person, visit and illusion
    magnitudes: pd.DataFrame | None = None  # people x illusions, with visits pooled
    summary: pd.DataFrame | None = None
    range_ends: pd.Series | None = None  # by illusion, settings at an end of the range
    psychometric: pd.DataFrame | None = None
    choices: Choices | None = None
    structure: Structure | None = None
    scores: ScoreResult | None = None
    sensitivity: pd.DataFrame | None = None
    viewing: pd.DataFrame | None = None  # those of people's screens that were measured and differ
    recorded_viewing: Viewing | None = None  # the sizes and luminances that models are given
    follow_ups: FollowUps = field(default_factory=FollowUps)

    @property
    def study(self) -> Study:
        return self.data.study

    @property
    def conditions(self) -> pd.DataFrame:
        """For each illusion, its stimulus and the value of each variable."""
        return condition_table(self.study)

    @property
    def solution(self) -> FactorSolution | None:
        return self.structure.solution if self.structure else None

    def document(self) -> Document:
        from lightness.report.analysis_report import analysis_report

        return analysis_report(self)
