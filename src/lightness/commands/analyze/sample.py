"""Measure everybody, and keep those whom the exclusion rules let through."""

from dataclasses import dataclass, field

import pandas as pd

from lightness._util.errors import InputError
from lightness.analysis.magnitudes import Magnitudes, can_find_outliers, exclude, people_by_stimuli
from lightness.commands.analyze.options import Options
from lightness.data.reader import Data
from lightness.data.selection import Selection
from lightness.data.sessions import Exclusion, Session
from lightness.data.tidy import trial_table
from lightness.study import Study
from lightness.tasks.results import Measurements

UNADJUSTED = "not adjusted"


@dataclass
class Sample:
    """The people who are analysed. A wide table has no trials, and forced choice no magnitudes."""

    study: Study
    exclusions: list[Exclusion]
    rules: tuple[str, ...] = ()
    sessions: list[Session] = field(default_factory=list)
    trials: pd.DataFrame | None = None
    by_person: pd.DataFrame | None = None
    psychometric: pd.DataFrame | None = None
    everyone: pd.DataFrame | None = None  # the magnitudes before the SD and filler rules
    kept: Magnitudes | None = None

    @property
    def people(self) -> int:
        return len(self.kept.table if self.kept else {s.participant for s in self.sessions})


def take_sample(
    data: Data, selection: Selection, study: Study, options: Options, notes: list[str]
) -> Sample:
    if not selection.sessions and (data.wide is None or data.wide.empty):
        reasons = "".join(f"\n  {e.reason}: {e.detail}" for e in selection.exclusions[:5])
        raise InputError(f"Too few people: there is no complete session to analyse.{reasons}")
    sample = Sample(study, list(selection.exclusions), sessions=selection.sessions)
    if data.wide is not None:
        sample.kept = Magnitudes(data.wide[study.names()])
        sample.everyone = sample.kept.table
        if data.already_cleaned:
            notes.append(
                "This is a table of people whom lightness kept, so it is not trimmed again."
            )
        elif options.exclusions:
            _apply_magnitude_rules(sample, sample.kept, sample.everyone)
        return sample

    if options.exclusions and study.settings.analysis.unadjusted_rule:
        _leave_out_unadjusted(sample)
    results = study.task_definition.results
    trials = trial_table(sample.sessions)
    for column in results.stimulus_columns:
        trials = trials[trials[column].isin([*study.names(), ""])]
    sample.study = study = study.restricted(trials["stimulus"].unique())
    measurements = results.measure(trials.rename(columns={"stimulus": "illusion"}), study)
    if results.measures_size:
        sample.kept = Magnitudes.pooled(measurements, study.names())
        sample.everyone = _for_the_rules(sample.kept.table, measurements, study)
        if options.exclusions:
            _apply_magnitude_rules(sample, sample.kept, sample.everyone)

    people = {session.participant for session in sample.sessions}
    sample.trials = _only(trials, people)
    sample.by_person = _only(measurements.magnitudes.reset_index(), people)
    if measurements.psychometric is not None:
        sample.psychometric = _only(measurements.psychometric, people)
    for table in (sample.by_person, sample.psychometric):
        if table is not None:  # small enough to hold plain text, which is easier to work with
            table[["participant", "illusion"]] = table[["participant", "illusion"]].astype(str)
    return sample


def _only(table: pd.DataFrame, people: set[str]) -> pd.DataFrame:
    table = table[table["participant"].isin(people)].reset_index(drop=True)
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.remove_unused_categories()
    return table


def _leave_out_unadjusted(sample: Sample) -> None:
    kept = []
    for session in sample.sessions:
        unadjusted = session.results.unadjusted(session.trials)
        if unadjusted is not None:
            sample.rules = (UNADJUSTED,)
        if unadjusted is None or unadjusted.mean() <= 0.5:
            kept.append(session)
        else:
            detail = f"{unadjusted.sum()} of {len(unadjusted)} trials were confirmed as they began"
            sample.exclusions.append(Exclusion(session.participant, UNADJUSTED, detail))
    if not kept:
        raise InputError(
            "Too few people: everyone confirmed most trials without adjusting. To analyse them "
            "anyway, give --no-exclusions, or set unadjusted_rule = false under [analysis]."
        )
    sample.sessions = kept


def _for_the_rules(table: pd.DataFrame, measurements: Measurements, study: Study) -> pd.DataFrame:
    """A filler whose answers never changed sides has no magnitude, but it does have a sign."""
    if "proportion" not in measurements.magnitudes:
        return table
    shares = people_by_stimuli(measurements.magnitudes["proportion"], study.names("filler"))
    return table.fillna(shares - 0.5)


def _apply_magnitude_rules(sample: Sample, everyone: Magnitudes, table: pd.DataFrame) -> None:
    study, settings = sample.study, sample.study.settings.analysis
    if can_find_outliers(len(table), settings.outlier_sd):
        sample.rules += ("outlier",)
    if settings.filler_rule and study.names("filler"):
        sample.rules += ("filler",)
    kept, excluded = exclude(table, study)
    if not kept.any():
        raise InputError("Too few people: the exclusion rules leave nobody. Try --no-exclusions.")
    sample.kept = everyone.only(kept)
    if not sample.sessions:
        sample.exclusions += excluded
        return
    reasons = {exclusion.participant: exclusion for exclusion in excluded}
    sample.exclusions += [
        reasons[s.participant] for s in sample.sessions if s.participant in reasons
    ]
    sample.sessions = [s for s in sample.sessions if s.participant not in reasons]
