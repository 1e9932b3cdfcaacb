"""Match Prolific's export to the sessions. Whether the analysis keeps someone plays no part."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from lightness._util.errors import InputError
from lightness._util.text import name_key
from lightness.data.reader import Data
from lightness.data.runs import Runs
from lightness.data.sessions import Design, Session, id_key
from lightness.data.tables import Table


class Work(NamedTuple):
    """What somebody did for one submission."""

    begun: bool
    complete: bool
    detail: str


def payment_table(export: Table, data: Data) -> pd.DataFrame:
    """One row a submission, and one for each id that only the data have.

    ``action`` is approve, review, or none when nothing is left to do.
    """
    id_column = export.require("Participant id", "PROLIFIC_PID")
    status_column, submission_column = export.require("Status"), export.find("Submission id")
    if not export.rows:
        raise InputError(f"{export.source} has a header and no submissions. Download it again.")
    if data.design is None or data.simulated:
        raise InputError(
            "Payment needs real trial files, not simulated ones or a table of magnitudes."
        )
    runs: dict[str, list[Session]] = defaultdict(list)
    real = [session for session in data.sessions if not session.pilot]
    for name, person in Runs(real, data.design).by_person().items():
        runs[id_key(name)] += person.runs

    rows, listed = [], set()
    for row in range(len(export.rows)):
        name, status = export.text(row, id_column), export.text(row, status_column)
        if not name:
            raise InputError(f"{export.where(row)} has no participant id.")
        listed.add(id_key(name))
        work = _work(runs.get(id_key(name), []), export.text(row, submission_column), data.design)
        rows.append((name, status, _action(status, work), work.detail))

    # Where each visit is a Prolific study of its own, the others' people are not expected here.
    studies = _studies_of(export, submission_column, real)
    for key, own in runs.items():
        expected = not studies or any(run.facts["prolific_study"] in {*studies, ""} for run in own)
        if key not in listed and (expected or data.study.settings.session.count == 1):
            detail = _work(own, "", data.design).detail
            rows.append((own[0].participant, "not in the export", "review", detail))
    return pd.DataFrame(rows, columns=["participant", "status", "action", "detail"])


def _studies_of(export: Table, column: int | None, sessions: list[Session]) -> set[str]:
    submissions = {export.text(row, column) for row in range(len(export.rows))} - {""}
    return {
        s.facts["prolific_study"] for s in sessions if s.facts["prolific_session"] in submissions
    }


def _work(runs: list[Session], submission: str, design: Design) -> Work:
    """With several visits, a submission is paid for the visits that were recorded under it."""
    visits = design.study.settings.session.count
    by_submission = visits > 1 and submission and any(r.facts["prolific_session"] for r in runs)
    if by_submission:
        runs = [run for run in runs if run.facts["prolific_session"] == submission]
    if not runs:
        return Work(False, False, "no data for this submission" if by_submission else "no data")
    shortfalls = [design.shortfall(run) for run in runs]
    finished = [run for run, shortfall in zip(runs, shortfalls, strict=True) if shortfall is None]
    if not finished:
        return Work(
            True, False, next(shortfall[1] for shortfall in reversed(shortfalls) if shortfall)
        )
    if visits == 1:
        return Work(True, True, "finished the session")
    if by_submission:
        return Work(True, True, f"finished {len(finished)} of {visits} visits in this submission")
    return Work(True, len(finished) >= visits, f"finished {len(finished)} of {visits} visits")


def _action(status: str, work: Work) -> str:
    if name_key(status) == "awaitingreview":
        return "approve" if work.complete else "review"
    if name_key(status) == "approved":
        return "none"
    # Returned, timed out, rejected or still active: any work done may deserve pay.
    return "review" if work.begun else "none"
