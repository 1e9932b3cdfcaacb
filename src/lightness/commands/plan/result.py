"""What ``plan`` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import pandas as pd

from lightness.commands.plan import factors, power
from lightness.report.result import Result
from lightness.study import Study
from lightness.tasks.population import Population

if TYPE_CHECKING:
    from lightness.report.document import Document

Aim = Literal["factors", "groups", "conditions", "effects", "retest"]


@dataclass(frozen=True, eq=False)
class SamplePlan(Result):
    """``aim`` is what the study is mainly for, and ``recruit`` the people that it takes.

    ``table`` has the chance of ``success`` in that aim for each number of people. ``repetitions``
    has the people for each aim but the factors at several numbers of repetitions, and ``effects``
    those for each illusion.
    """

    command = "plan"
    good_congruence = factors.GOOD_CONGRUENCE
    icc_width = power.ICC_WIDTH
    most_for_effects = power.MOST_FOR_EFFECTS
    most_people = power.MOST_PEOPLE

    study: Study
    population: Population | None
    origin: str
    aim: Aim
    table: pd.DataFrame
    repetitions: pd.DataFrame
    effects: pd.DataFrame
    difference: float | None
    group_difference: float | None
    samples: int
    power: float
    seed: int

    @property
    def recruit(self) -> int | None:
        """For factors: the smallest size tried from which on ``success`` reaches ``power``."""
        if self.aim != "factors":
            return self.people_for(self.aim)
        enough = (self.table["success"] >= self.power)[::-1].cummin()
        return int(enough.index[enough].min()) if enough.any() else None

    def people_for(self, aim: Aim, repetitions: int | None = None) -> int | None:
        """By default, with the study's own repetitions. None if no number is enough."""
        people = self.repetitions.at[repetitions or self.study.task_settings.repetitions, aim]
        return None if pd.isna(people) else int(people)

    def document(self) -> Document:
        from lightness.report.plan_report import plan_report

        return plan_report(self)
