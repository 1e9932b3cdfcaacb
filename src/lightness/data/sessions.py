"""Sessions, and the rules that choose which of them are analysed."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Literal, NamedTuple

from lightness._util.errors import listing
from lightness.data.files import FileRecord
from lightness.data.schema import Row
from lightness.stimuli.stimulus import TARGETS
from lightness.study import Study

# Adjustment: (stimulus, rotation, target). Forced choice: (stimulus, comparison, expected side).
Condition = tuple[str, Any, Any]
Repeats = Literal["first", "last", "separate"]


class Answer(NamedTuple):
    """``value`` is the setting from 0 to 1; or 1, 0.5 and 0 for left, same and right."""

    condition: Condition
    value: float
    trial: str
    line: int


class Exclusion(NamedTuple):
    participant: str
    reason: str
    detail: str


@dataclass(eq=False)
class Session:
    """``facts`` are the columns that hold for the whole session. Practice is not in ``answers``."""

    participant: str
    file: FileRecord
    facts: Row
    answers: list[Answer] = field(default_factory=list)
    rows: dict[int, Row] = field(default_factory=dict)  # by line; filled only for sharing
    pilot: bool = False
    simulated: bool = False
    order: tuple[str, ...] = ()  # sorts a person's sessions by their start
    damage: str = ""

    @property
    def picture_hash(self) -> str:
        """Empty in another program's files."""
        return self.facts["study_hash"].casefold().rpartition("-")[0]

    @property
    def identity(self) -> tuple[object, ...]:
        """What a copy keeps even if its id was corrected, or a spreadsheet turned 007 into 7."""
        if self.facts["session"] and self.facts["seed"]:
            return self.facts["session"], self.facts["seed"]
        return self.participant.lstrip("0"), *(answer[:2] for answer in self.answers)


def design_of(study: Study, sessions: Iterable[Session]) -> Counter[Condition]:
    """How often each condition occurs in a complete session."""
    if study.task == "forced_choice":
        shown = [(name, "") for name in study.names()] + list(study.settings.forced_choice.pairs)
        return Counter((*figures, side) for figures in shown for side in ("left", "right"))
    settings = study.settings.adjustment
    # Files with no rotation column are a design with one rotation, whatever the study says.
    unrotated = all(answer.condition[1] is None for s in sessions for answer in s.answers)
    rotations = (None,) if unrotated else settings.rotations
    return Counter(dict.fromkeys(product(study.names(), rotations, TARGETS), settings.repetitions))


def shortfall(session: Session, design: Counter[Condition]) -> tuple[str, str] | None:
    """Why a session is not a complete one, as a reason and its detail."""
    found = Counter(answer.condition for answer in session.answers)
    if found - design:
        extra = listing(dict.fromkeys(condition[0] for condition in found - design), 3)
        return "repeated", (
            f"{session.file.name} has more trials of {extra} than the design. If that is meant, "
            "map the rotation under [columns], or set adjustment.repetitions"
        )
    if design - found:
        lacking = listing(dict.fromkeys(condition[0] for condition in design - found), 3)
        detail = f"{session.file.name} has {found.total()} of {design.total()} trials"
        return "incomplete", f"{detail}, lacking some of {lacking}{session.damage}"
    return None


def by_participant(
    sessions: Iterable[Session], design: Counter[Condition]
) -> dict[str, list[Session]]:
    """Each id's separate runs, earliest first."""
    sessions = sorted(sessions, key=lambda session: (-len(session.participant), session.order))
    ids: dict[tuple[object, ...], str] = {}  # of a session's copies, the one with the longest id
    people = defaultdict(list)
    for session in sessions:
        name = ids.setdefault(session.identity, session.participant)
        people[name].extend(_runs(replace(session, participant=name), design))
    for runs in people.values():
        runs.sort(key=lambda run: run.order)
    return dict(sorted(people.items()))


def _runs(session: Session, design: Counter[Condition]) -> list[Session]:
    """Split rows that hold several runs with nothing to tell them apart but a complete stretch."""
    size, runs, rest, start = design.total(), [], session.answers, 0
    while len(rest) > size and start + size <= len(rest):
        if Counter(answer.condition for answer in rest[start : start + size]) == design:
            # After a restart, the run that ends the file is the one known to be of one piece.
            if start and Counter(answer.condition for answer in rest[-size:]) == design:
                start = len(rest) - size
            runs += [rest[:start], rest[start : start + size]]
            rest, start = rest[start + size :], 0
        else:
            start += 1
    return [replace(session, answers=run) for run in (*runs, rest) if run] or [session]


def choose(
    sessions: Iterable[Session], design: Counter[Condition], repeats: Repeats = "first"
) -> tuple[list[Session], list[Exclusion]]:
    """At most one complete session for each id, and a reason for every other session."""
    chosen: list[Session] = []
    left_out: list[Exclusion] = []

    def leave(session: Session, reason: str, detail: str) -> None:
        left_out.append(Exclusion(session.participant, reason, detail))
        if not session.file.used:
            session.file.skip(reason, detail)

    people = by_participant(sessions, design)
    whole = (r for runs in people.values() for r in runs if not (r.pilot or shortfall(r, design)))
    versions = Counter(run.picture_hash for run in whole if run.picture_hash)
    usual = ["", *(version for version, _ in versions.most_common(1))]
    for runs in people.values():
        complete = []
        for run in runs:
            if run.pilot:
                leave(run, "pilot", run.file.name)
            elif fuller := _fuller_copy(run, runs):
                leave(run, "saved twice", f"{run.file.name} is contained in {fuller.file.name}")
            elif problem := shortfall(run, design):
                restarted = any(not (other.pilot or shortfall(other, design)) for other in runs)
                leave(run, "restarted" if restarted else problem[0], problem[1])
            elif run.picture_hash not in usual:  # its "lighter" may be the others' "darker"
                leave(run, "other pictures", f"{run.file.name} has study_hash {run.picture_hash}")
            else:
                complete.append(run)
        if repeats == "last":
            complete.reverse()
        for number, run in enumerate(complete, 1):
            if number == 1 or repeats == "separate":
                name = run.participant if number == 1 else f"{run.participant} #{number}"
                chosen.append(replace(run, participant=name))
                run.file.used, run.file.reason, run.file.detail = True, "", ""
            else:
                reason = "shared id" if _different_people(run, complete[0]) else "repeated"
                leave(run, reason, f"{run.file.name}; {complete[0].file.name} is used instead")
    return chosen, left_out


def _fuller_copy(session: Session, runs: list[Session]) -> Session | None:
    """The run that holds the same answers and maybe more: the session was saved more than once."""

    def answers(run: Session) -> Counter[tuple[Condition, float]]:
        return Counter((answer.condition, answer.value) for answer in run.answers)

    for i, other in enumerate(runs):
        ahead = (len(other.answers), -i) > (len(session.answers), -runs.index(session))
        same_run = other.facts.get("session") == session.facts.get("session")
        if ahead and same_run and not other.pilot and answers(session) <= answers(other):
            return other
    return None


def _different_people(first: Session, second: Session) -> bool:
    """Prolific gives each person one submission, so two of them under one id are two people."""
    submissions = {session.facts.get("prolific_session", "") for session in (first, second)}
    return len(submissions - {""}) == 2
