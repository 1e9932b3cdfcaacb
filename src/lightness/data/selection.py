"""Which runs are analysed, with a reason for each of the others."""

import statistics
from collections import Counter
from dataclasses import dataclass, field, replace

from lightness._util.errors import InputError, listing
from lightness.data.runs import Person, Runs
from lightness.data.sessions import Design, Exclusion, Repeats, Session
from lightness.data.start_times import Calendar, start_of
from lightness.study import Study


@dataclass
class Selection:
    """Each of the ``sessions`` is complete and has its ``visit``, from 1."""

    repeats: Repeats
    sessions: list[Session] = field(default_factory=list)
    exclusions: list[Exclusion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def leave_out(self, session: Session, reason: str, detail: str) -> None:
        self.exclusions.append(Exclusion(session.participant, reason, detail))
        for file in session.files:
            if not file.used:
                file.skip(reason, detail)

    def take(self, session: Session, participant: str, visit: int) -> None:
        self.sessions.append(replace(session, participant=participant, visit=visit))
        for file in session.files:
            file.use()


def select(sessions: list[Session], design: Design, repeats: Repeats | None = None) -> Selection:
    """By default a study with several visits pools them, and any other takes the first."""
    selection = Selection(
        repeats or ("pool" if design.study.settings.session.count > 1 else "first")
    )
    runs = Runs(sessions, design)
    people = runs.by_person()
    complete = {name: _complete(person, design, selection) for name, person in people.items()}
    pictures = _wanted_pictures([run for own in complete.values() for run in own], design.study)
    for name, own in complete.items():
        for run in own:
            if run.picture_hash not in ("", pictures):  # its "lighter" may be the others' "darker"
                detail = f"{run.source} has study_hash {run.picture_hash}"
                selection.leave_out(run, "other pictures", detail)
        wanted = [run for run in own if run.picture_hash in ("", pictures)]
        _take(name, wanted, runs.calendar, selection)

    selection.notes += _version_notes(selection.sessions, design)
    selection.notes += _notes_on_lost_trials(selection, design)
    ids = {session.participant for session in sessions}
    if twins := len(ids) - len({name.casefold() for name in ids}):
        selection.notes.append(
            f"Ids that differ from another only in letter case: {twins}. Each such pair is taken "
            "to be one person. If they are two, give --repeats separate."
        )
    selection.notes = list(dict.fromkeys(selection.notes))
    return selection


def _version_notes(sessions: list[Session], design: Design) -> list[str]:
    notes = []
    versions = {s.facts["study_hash"].casefold() for s in sessions if s.ours} - {""}
    if len(versions) > 1:
        notes.append(
            f"The sessions were run with {len(versions)} versions of the study (their study_hash "
            "differs). Check that the changes allow them to be pooled."
        )
    unlike = [s for s in sessions if design.stated and s.counts() != design.counts]
    if other := sum(session.is_whole for session in unlike):
        notes.append(
            f"Sessions that were run to their end with other trials than the study file now has: "
            f"{other}. They are kept."
        )
    return notes


def _notes_on_lost_trials(selection: Selection, design: Design) -> list[str]:
    notes = []
    taken = {session.participant for session in selection.sessions}
    repeaters = {left.participant for left in selection.exclusions if left.reason == "repeated"}
    if 2 * len(repeaters & taken) > len(taken):
        notes.append(
            f"Most people have several complete sessions, and only the {selection.repeats} is "
            "used. If they are blocks or visits that belong together, give --repeats pool."
        )
    if not design.stated and any(left.reason == "other pictures" for left in selection.exclusions):
        notes.append(
            "If the study's pictures were only added to, give --study: it keeps the sessions that "
            "are now left out for other pictures."
        )
    if not design.stated and selection.sessions:
        lengths = [len(session.trials) for session in selection.sessions]
        usual = statistics.median_high(lengths)
        if short := sum(2 * length < usual for length in lengths):
            notes.append(
                f"Sessions with under half of the usual {usual} trials: {short}. They have every "
                "kind of trial, so they count like the others. A study file would require them all."
            )
    return notes


def _complete(person: Person, design: Design, selection: Selection) -> list[Session]:
    for copy, fuller in person.copies:
        reason = "pilot" if copy.pilot else "saved twice"
        selection.leave_out(copy, reason, f"{copy.source} is contained in {fuller.source}")
    shortfalls = {run: design.shortfall(run) for run in person.runs if not run.pilot}
    complete = [run for run, shortfall in shortfalls.items() if shortfall is None]
    for run in person.runs:
        if run.pilot:
            selection.leave_out(run, "pilot", run.source)
        elif shortfall := shortfalls[run]:
            reason, detail = shortfall
            if reason == "incomplete" and any(other.visit == run.visit for other in complete):
                reason = "restarted"
            selection.leave_out(run, reason, detail)
    return complete


def _wanted_pictures(runs: list[Session], study: Study) -> str:
    """The study's own pictures, if any session showed them; or else those of most sessions."""
    versions = Counter(run.picture_hash for run in runs if run.picture_hash)
    if len(versions) > 1 and study.picture_hash in versions:
        return study.picture_hash
    return max(sorted(versions), key=versions.__getitem__, default="")


def _take(name: str, runs: list[Session], calendar: Calendar, selection: Selection) -> None:
    """One person's complete runs."""
    ordered = calendar.in_order(runs)
    if selection.repeats == "separate":
        for number, run in enumerate(ordered or runs, 1):
            selection.take(run, name if number == 1 else f"{name} #{number}", 1)
    elif ordered is None and selection.repeats == "pool":
        for run in runs:
            selection.take(run, name, 1)
        selection.notes.append(
            "Some people's sessions have no start times that tell their order. They are pooled, "
            "but not compared as visits. A column `visit` would number them."
        )
    elif ordered is None:
        starts = (f"{run.source} ({start_of(run) or 'no start time'})" for run in runs)
        raise InputError(
            f"{name} has {len(runs)} complete sessions, and their order cannot be told: "
            f"{listing(starts, 4)}. In a copy, give them a column `visit` with their numbers, or "
            "dates as in 2027-01-31. Or move the unwanted ones away, or give --repeats pool. If "
            "they are different people with one id, give --repeats separate."
        )
    elif selection.repeats == "pool":
        stated = [run.visit or 0 for run in ordered]
        are_numbered = min(stated, default=0) > 0 and len(set(stated)) == len(stated)
        for number, run in enumerate(ordered, 1):
            selection.take(run, name, stated[number - 1] if are_numbered else number)
    elif ordered:
        chosen = ordered[0 if selection.repeats == "first" else -1]
        selection.take(chosen, name, 1)
        for run in ordered:
            if run is not chosen:
                reason = "shared id" if _are_two_people(run, chosen) else "repeated"
                selection.leave_out(run, reason, f"{run.source}; {chosen.source} is used instead")


def _are_two_people(first: Session, second: Session) -> bool:
    """Prolific gives a person one submission to a study, so two under one id are two people."""
    submissions = {session.facts["prolific_session"] for session in (first, second)}
    same_study = first.facts["prolific_study"] == second.facts["prolific_study"]
    return same_study and first.visit == second.visit and len(submissions - {""}) == 2
