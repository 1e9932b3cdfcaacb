"""From sessions as they were saved to each person's runs.

One run may be saved twice, or in parts; and one file may hold several runs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, reduce
from typing import NamedTuple

from lightness.data.sessions import Design, Session
from lightness.data.start_times import Calendar
from lightness.tasks.results import TrialType


class Person(NamedTuple):
    runs: list[Session]
    copies: list[tuple[Session, Session]]  # each with the session that contains it


class Runs:
    def __init__(self, sessions: list[Session], design: Design) -> None:
        self.sessions, self.design = sessions, design
        self.calendar = Calendar(sessions)

    def by_person(self) -> dict[str, Person]:
        people = {}
        for name, sessions in sorted(_by_id(self.sessions).items()):
            originals, copies = self._without_copies(sessions)
            runs = _joined_by_session_id(s for s in originals if s.ours)
            theirs = [run for s in originals if not s.ours for run in self._split(s)]
            runs += [run for run in theirs if run.pilot]
            runs += self._joined([run for run in theirs if not run.pilot])
            people[name] = Person(runs, copies)
        return people

    def _without_copies(
        self, sessions: list[Session]
    ) -> tuple[list[Session], list[tuple[Session, Session]]]:
        originals: list[Session] = []
        copies = []
        for session in sorted(sessions, key=lambda s: (s.pilot, -len(s.trials))):
            fuller = next((other for other in originals if self._is_in(session, other)), None)
            if fuller:
                copies.append((session, fuller))
            else:
                originals.append(session)
        return sorted(originals, key=sessions.index), copies

    def _is_in(self, session: Session, other: Session) -> bool:
        if (session.facts["session"], session.visit) != (other.facts["session"], other.visit):
            return False
        if session.ours:
            return set(session.answers()) <= set(other.answers())
        answers, more = session.answers(), other.answers()
        same = answers == more[: len(answers)] or Counter(answers) == Counter(more)
        return same and not self.calendar.surely_differ(session, other)

    def _split(self, session: Session) -> list[Session]:
        """Rows that hold several runs, with nothing to tell them apart but a complete stretch."""
        if not self.design.stated:
            return [session]
        design, types = self.design.counts, session.trial_types()
        size, cuts, start = design.total(), [0], 0
        while len(types) - cuts[-1] > size and start + size <= len(types):
            if Counter(types[start : start + size]) == design:
                # After a restart, the run that ends the file is the one known to be of one piece.
                if start > cuts[-1] and Counter(types[-size:]) == design:
                    start = len(types) - size
                cuts += [start, start + size]
                start += size
            else:
                start += 1
        spans = zip(cuts, [*cuts[1:], len(types)], strict=True)
        runs = [replace(session, trials=session.trials[a:b]) for a, b in spans if a < b]
        return runs or [session]

    def _joined(self, pieces: list[Session]) -> list[Session]:
        """Another program's files: parts of one run, and blocks of different conditions."""
        if len(pieces) < 2:
            return pieces
        pieces = self._parts_joined(self.calendar.in_order(pieces) or pieces)
        types = {piece: set(piece.counts()) for piece in pieces}
        false_starts = [
            piece
            for piece in pieces
            if any(types[piece] < types[other] and _may_join(piece, other) for other in pieces)
        ]
        abandoned = [piece for piece in pieces if self._was_begun_again(piece, pieces)]
        runs: list[Session] = []
        for piece in (piece for piece in pieces if piece not in false_starts + abandoned):
            for i, run in enumerate(runs):
                if _may_join(run, piece) and types[piece].isdisjoint(run.counts()):
                    runs[i] = run.joined(piece)
                    break
            else:
                runs.append(piece)
        false_starts = [piece for piece in false_starts if piece not in abandoned]
        return false_starts + [replace(piece, finished=False) for piece in abandoned] + runs

    def _was_begun_again(self, piece: Session, pieces: list[Session]) -> bool:
        """Whether a longer run has the same trials, and this one broke off or was only practice."""
        if self.design.stated:
            return False
        counts = piece.counts()
        for other in pieces:
            if _may_join(piece, other) and counts < other.counts():
                broke_off = self._is_even(other.counts()) and not self._is_even(counts)
                if broke_off or 2 * len(piece.trials) < len(other.trials):
                    return True
        return False

    def _parts_joined(self, pieces: list[Session]) -> list[Session]:
        """Join pieces that share some conditions, where they belong together."""
        joined: list[Session] = []
        for piece in pieces:
            for i, earlier in reversed(list(enumerate(joined))):
                if _may_join(earlier, piece) and self._continues(earlier, piece):
                    joined[i] = earlier.joined(piece)
                    break
            else:
                joined.append(piece)
        uneven = [piece for piece in joined if not self._is_even(piece.counts())]
        if len(uneven) > 1 and all(_may_join(uneven[0], piece) for piece in uneven):
            whole = reduce(Session.joined, uneven)
            counts = whole.counts()
            if self._is_even(counts) and (not self.design.stated or counts <= self.design.counts):
                return [
                    whole if piece is uneven[0] else piece
                    for piece in joined
                    if piece not in uneven[1:]
                ]
        return joined

    def _continues(self, earlier: Session, later: Session) -> bool:
        """Parts come nearer to a run's usual length together than either does alone. A restart
        or a second visit does not."""
        first, second = earlier.counts(), later.counts()
        if {kind[0] for kind in first}.isdisjoint(kind[0] for kind in second):
            return False
        both = first + second
        if self.design.stated:
            return both <= self.design.counts
        usual = self._usual_repetitions * len(self._types_of(both))
        return abs(both.total() - usual) < min(
            abs(part.total() - usual) for part in (first, second)
        )

    def _types_of(self, counts: Counter[TrialType]) -> set[TrialType]:
        """Every type of trial that anybody had with these stimuli."""
        stimuli = {kind[0] for kind in counts}
        return {kind for kind in self.design.seen if kind[0] in stimuli}

    def _is_even(self, counts: Counter[TrialType]) -> bool:
        return len({counts[kind] for kind in self._types_of(counts)}) == 1

    @cached_property
    def _usual_repetitions(self) -> int:
        trials: Counter[int] = Counter()
        for session in self.sessions:
            for repetitions in session.counts().values():
                trials[repetitions] += repetitions
        return trials.most_common(1)[0][0]


def _may_join(first: Session, second: Session) -> bool:
    return (first.facts["session"], first.visit) == (second.facts["session"], second.visit)


def _identity(session: Session) -> object:
    """What a copy keeps even if its id was corrected, or a spreadsheet turned 007 into 7."""
    if session.ours and session.facts["session"] and session.facts["seed"]:
        return session.facts["session"], session.facts["seed"]
    return session.participant.casefold().lstrip("0"), hash(tuple(session.answers()))


def _by_id(sessions: list[Session]) -> dict[str, list[Session]]:
    """Ids that differ only in letter case are one person. Of a copy's ids, the longest is kept."""
    id_of_copies: dict[object, str] = {}
    spellings: dict[str, str] = {}
    names = {}
    for session in sorted(sessions, key=lambda s: (-len(s.participant), s.participant)):
        name = id_of_copies.setdefault(_identity(session), session.participant)
        names[session] = spellings.setdefault(name.casefold(), name)
    people = defaultdict(list)
    for session in sessions:
        people[names[session]].append(replace(session, participant=names[session]))
    return people


def _joined_by_session_id(sessions: Iterable[Session]) -> list[Session]:
    """Our own sessions say which run they are, and number their trials."""
    runs: list[Session] = []
    for session in sessions:
        for i, run in enumerate(runs):
            same = all(run.facts[name] == session.facts[name] for name in ("session", "seed"))
            if same and set(run.trials["trial"]).isdisjoint(session.trials["trial"]):
                runs[i] = run.joined(session)
                break
        else:
            runs.append(session)
    return runs
