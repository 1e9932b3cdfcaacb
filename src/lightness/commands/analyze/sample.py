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
    everyone: pd.DataFrame | None = None  # the magnitudes before any rule, if they are known
    adjusted: pd.DataFrame | None = None  # the same without the sessions that were not adjusted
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
        if data.already_cleaned:
            notes.append(
                "This is a table of people whom lightness kept, so it is not trimmed again."
            )
            return sample
        sample.everyone = sample.adjusted = sample.kept.table
        if options.exclusions:
            _apply_magnitude_rules(sample, sample.kept, sample.everyone)
        return sample

    unadjusted = _unadjusted(sample.sessions) if study.settings.analysis.unadjusted_rule else None
    adjusted = [session for session in sample.sessions if session not in (unadjusted or ())]
    if options.exclusions and unadjusted is not None:
        if not adjusted:
            raise InputError(
                "Too few people: everyone confirmed most trials without adjusting. To analyse them "
                "anyway, give --no-exclusions, or set unadjusted_rule = false under [analysis]."
            )
        sample.rules, sample.sessions = (UNADJUSTED,), adjusted
        sample.exclusions += unadjusted.values()
    trials, measurements = _measured(sample.sessions, study)
    sample.study = study = study.restricted(trials["stimulus"].unique())
    if study.task_definition.results.measures_size:
        sample.kept = Magnitudes.pooled(measurements, study.names())
        sample.everyone = sample.adjusted = table = _for_the_rules(sample.kept, measurements, study)
        if options.exclusions:
            _apply_magnitude_rules(sample, sample.kept, table)
        if unadjusted and options.exclusions:
            sample.everyone = _magnitudes(selection.sessions, study)
        elif unadjusted:
            sample.adjusted = _magnitudes(adjusted, study) if adjusted else table[:0]

    people = {session.participant for session in sample.sessions}
    sample.trials = _only(trials, people)
    sample.by_person = _only(measurements.magnitudes.reset_index(), people)
    if measurements.psychometric is not None:
        sample.psychometric = _only(measurements.psychometric, people)
    for table in (sample.by_person, sample.psychometric):
        if table is not None:  # small enough to hold plain text, which is easier to work with
            table[["participant", "illusion"]] = table[["participant", "illusion"]].astype(str)
    return sample


def _measured(sessions: list[Session], study: Study) -> tuple[pd.DataFrame, Measurements]:
    """The sessions' trials of the study's stimuli, and what they measure."""
    results, trials = study.task_definition.results, trial_table(sessions)
    for column in results.stimulus_columns:
        trials = trials[trials[column].isin([*study.names(), ""])]
    return trials, results.measure(trials.rename(columns={"stimulus": "illusion"}), study)


def _magnitudes(sessions: list[Session], study: Study) -> pd.DataFrame:
    return Magnitudes.pooled(_measured(sessions, study)[1], study.names()).table


def _only(table: pd.DataFrame, people: set[str]) -> pd.DataFrame:
    table = table[table["participant"].isin(people)].reset_index(drop=True)
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.remove_unused_categories()
    return table


def _unadjusted(sessions: list[Session]) -> dict[Session, Exclusion] | None:
    """The sessions in which most trials were confirmed as they began. None if none can tell."""
    flags = {session: session.results.unadjusted(session.trials) for session in sessions}
    known = {session: trials for session, trials in flags.items() if trials is not None}
    if not known:
        return None
    return {
        session: Exclusion(
            session.participant,
            UNADJUSTED,
            f"{trials.sum()} of {len(trials)} trials were confirmed as they began",
        )
        for session, trials in known.items()
        if trials.mean() > 0.5
    }


def _for_the_rules(pooled: Magnitudes, measurements: Measurements, study: Study) -> pd.DataFrame:
    """A filler whose answers never changed sides has no magnitude, but it does have a sign."""
    if "proportion" not in measurements.magnitudes:
        return pooled.table
    shares = people_by_stimuli(measurements.magnitudes["proportion"], study.names("filler"))
    return pooled.table.fillna(shares - 0.5)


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
