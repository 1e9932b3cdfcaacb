"""What an analysis adds when it has visits, conditions, factors or a table of people."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pandas as pd

from lightness.analysis.confirmatory import Confirmatory, confirmatory_analysis, require_identified
from lightness.analysis.covariates import CONFIRMATORY_FACTOR, PeopleEffects, people_effects
from lightness.analysis.factor_scores import factor_scores, omega
from lightness.analysis.magnitudes import people_by_stimuli
from lightness.analysis.retest import Retest, retest
from lightness.analysis.sweeps import Sweep, sweeps
from lightness.commands.analyze.structure import rarely_measured
from lightness.data.people import join_people, people_table
from lightness.scoring.effects import by_model

if TYPE_CHECKING:
    from lightness.commands.analyze.options import Options
    from lightness.commands.analyze.result import Analysis
    from lightness.study import Study


@dataclass(frozen=True, eq=False)
class FollowUps:
    """Each part is None, or empty, where the study or the options do not call for it."""

    retest: Retest | None = None
    sweeps: list[Sweep] = field(default_factory=list)
    factor_scores: pd.DataFrame | None = None
    omega: pd.DataFrame | None = None
    confirmatory: Confirmatory | None = None
    people: PeopleEffects | None = None

    @property
    def notes(self) -> list[str]:
        if self.people is None or self.people.people.unmatched.empty:
            return []
        sides = self.people.people.unmatched["only_in"].value_counts()
        return [
            f"Ids that do not match the table of people: {sides.get('the data', 0)} only in the "
            f"analysed data, and {sides.get('the table', 0)} only in the table. See "
            "people_unmatched.csv."
        ]

    def __repr__(self) -> str:
        present = [name for name, part in vars(self).items() if part is not None]
        if not self.sweeps:
            present.remove("sweeps")
        return f"FollowUps({', '.join(present)})"


def check_requests(study: Study, options: Options) -> None:
    """Refuse a ``people`` or ``confirm`` that cannot work, before the slow steps."""
    if options.people is not None:
        people_table(options.people)
    if options.confirm:
        require_identified(study.groups)


def follow_ups(analysis: Analysis) -> FollowUps:
    options, solution, by_person = analysis.options, analysis.solution, analysis.by_person
    study, magnitudes = analysis.study, analysis.magnitudes
    if by_person is not None:
        by_person = by_person[~by_person["illusion"].isin(study.names("filler"))]
    if magnitudes is None:  # answers that give a direction and no size
        assert by_person is not None
        shares = by_person.set_index(["participant", "illusion"])["magnitude"]
        magnitudes = people_by_stimuli(shares, list(by_person["illusion"].unique()))
    effects = by_model(analysis.scores.effects) if analysis.scores else None
    curves = sweeps(magnitudes, by_person, analysis.conditions, effects)
    if analysis.choices:  # shares have an interval of their own, the same throughout the report
        limits = analysis.choices.proportions[["low", "high"]] - 0.5
        curves = [replace(sweep, curve=sweep.curve.assign(**limits)) for sweep in curves]
    scores = factor_scores(magnitudes, solution) if solution else None
    model = None
    if options.confirm:
        usual = magnitudes.drop(columns=rarely_measured(magnitudes))
        model = confirmatory_analysis(usual, study.groups)

    people = None
    if options.people is not None:
        left_out = [exclusion.participant for exclusion in analysis.exclusions]
        table = people_table(options.people)
        joined = join_people(table, list(magnitudes.index), left_out, options.missing)
        # A model that was stated beforehand comes before one that was found in the data.
        factors = scores
        if model and model.scores is not None:
            factors = model.scores.add_suffix(CONFIRMATORY_FACTOR)
        measures = {} if factors is None else {"factor": factors}
        people = people_effects(joined, measures | {"illusion": magnitudes})
    return FollowUps(
        None if by_person is None else retest(by_person, list(magnitudes)),
        curves,
        scores,
        omega(magnitudes, solution) if solution else None,
        model,
        people,
    )
