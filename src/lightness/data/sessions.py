"""A session as it was read, and the design that it is held against."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import listing
from lightness.data.files import FileRecord
from lightness.data.schema import Row
from lightness.study import Study
from lightness.tasks import TASKS
from lightness.tasks.results import Results, TrialType

Repeats = Literal["first", "last", "separate", "pool"]
SUBMISSION_FACTS = ("prolific_study", "prolific_session")  # those of a session's last trial


def id_key(participant: str) -> str:
    """An id as other tables may spell it. People who type theirs often give Prolific's address."""
    return (
        participant.casefold()
        .removesuffix("@email.prolific.com")
        .removesuffix("@email.prolific.co")
    )


class Exclusion(NamedTuple):
    participant: str
    reason: str
    detail: str


class PackedRows(NamedTuple):
    """Rows of one of our own files, compressed so that thousands of sessions fit in memory."""

    filled: frozenset[str]  # the columns that have a value
    content: bytes

    @classmethod
    def pack(cls, columns: dict[str, list[str]]) -> "PackedRows":
        filled = {name: cells for name, cells in columns.items() if any(cells)}
        return cls(frozenset(filled), zlib.compress(json.dumps(filled).encode(), 1))

    def unpack(self) -> list[Row]:
        columns = json.loads(zlib.decompress(self.content))
        rows = zip(*columns.values(), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]


@dataclass(eq=False)
class Session:
    """One run of one person, or a part of one.

    ``trials`` is a structured array of the answered trials, without practice. ``facts`` are the
    columns that hold for the whole session.
    """

    participant: str
    task: str
    files: list[FileRecord]
    facts: Row
    trials: Array
    ours: bool  # written by one of our runners
    pilot: bool = False
    simulated: bool = False
    finished: bool = False  # one of our runners marked its last trial
    planned_trials: int = 0  # as one of our runners stated, practice included
    practice_numbers: tuple[int, ...] = ()
    picture_hash: str = ""  # empty in another program's files
    visit_label: str = ""  # as the file has it
    visit: int | None = None
    damage: str = ""
    reversed: Sequence[str] = ()  # stimuli whose targets' names were swapped on reading
    rows: list[PackedRows] = field(default_factory=list)  # kept only for sharing

    @property
    def results(self) -> Results:
        return TASKS[self.task].results

    @property
    def source(self) -> str:
        return " + ".join(dict.fromkeys(file.name for file in self.files))

    @property
    def is_whole(self) -> bool:
        """Whether it has every trial that its runner planned, whatever the study file says now."""
        numbers = sorted([*self.practice_numbers, *self.trials["trial"].tolist()])
        return len(numbers) == self.planned_trials > 0 and numbers == [*range(1, len(numbers) + 1)]

    def trial_types(self) -> list[TrialType]:
        return self.trials[["stimulus", *self.results.design_columns]].tolist()

    def counts(self) -> Counter[TrialType]:
        return Counter(self.trial_types())

    def answers(self) -> list[tuple[object, ...]]:
        """Each trial's number, type and answer. Only our own trials have numbers."""
        results = self.results
        names = ["trial", "stimulus", *results.design_columns, results.question_column]
        return self.trials[list(dict.fromkeys([*names, results.answer_column]))].tolist()

    def joined(self, later: "Session") -> "Session":
        last = max(self, later, key=lambda part: part.trials["trial"].max(initial=0))
        return replace(
            self,
            facts=self.facts | {name: last.facts[name] for name in SUBMISSION_FACTS},
            files=self.files + later.files,
            trials=np.concatenate([self.trials, later.trials]),
            finished=self.finished or later.finished,
            practice_numbers=tuple({*self.practice_numbers, *later.practice_numbers}),
            damage=self.damage + later.damage,
            rows=self.rows + later.rows,
        )


@dataclass(frozen=True, eq=False)
class Design:
    """What makes a session complete.

    A design that a study file ``stated`` needs each type of trial exactly as often as it says. One
    that was taken from the data needs each at least once. A whole session of our own runners is
    always complete: the study may have grown since.
    """

    study: Study
    stated: bool
    seen: set[TrialType]  # in anybody's session
    optional: frozenset[str] = frozenset()  # stimuli that few were shown, or that are not analysed
    usual_sets: frozenset[frozenset[str]] = frozenset()  # the stimuli of each group of people

    @cached_property
    def counts(self) -> Counter[TrialType]:
        return self.study.task_definition.results.design(self.study, self.seen)

    def shortfall(self, session: Session) -> tuple[str, str] | None:
        """Why a session is not a complete one, as a reason and its detail."""
        if session.is_whole:
            return None
        found = session.counts()
        if not self.stated:
            needed = session.results.trial_types(self.study, set(found))
            if (shown := frozenset(kind[0] for kind in found)) in self.usual_sets:
                needed = [kind for kind in needed if kind[0] in shown]
            lacking = [kind for kind in needed if not found[kind] and kind[0] not in self.optional]
            progress = f"{session.source} has {found.total()} trials"
            if not session.finished and not lacking:
                return "incomplete", f"{progress}, and was not finished{session.damage}"
        elif found == self.counts:
            return None
        elif extra := found - self.counts:
            return "repeated", (
                f"{session.source} has more trials of {_stimuli(list(extra))} than the study file "
                "says. If that is meant, correct the repetitions there, or map the rotation under "
                "[columns]"
            )
        else:
            lacking = [kind for kind in self.counts - found if kind[0] not in self.optional]
            progress = f"{session.source} has {found.total()} of {self.counts.total()} trials"
        if not lacking:
            return None
        return "incomplete", f"{progress}, lacking some of {_stimuli(lacking)}{session.damage}"


def _stimuli(types: list[TrialType]) -> str:
    return listing(dict.fromkeys(kind[0] for kind in types), 3)
