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
    real = [session for session in data.sessions if not session.pilot]
    pilots = {id_key(session.participant) for session in data.sessions if session.pilot}
    by_id: dict[str, list[Session]] = defaultdict(list)
    by_submission: dict[str, list[Session]] = defaultdict(list)
    for name, person in Runs(real, data.design).by_person().items():
        for run in person.runs:
            by_id[id_key(name)].append(run)
            by_submission[_submission_of(run)].append(run)

    visits = data.study.settings.session.count
    rows, listed = [], set()
    for row in range(len(export.rows)):
        name, status = export.text(row, id_column), export.text(row, status_column)
        if not name:
            raise InputError(f"{export.where(row)} has no participant id.")
        own, submission = by_id.get(id_key(name), []), export.text(row, submission_column)
        # The submission's id comes from the address, so it holds even if a typed id is wrong.
        submitted = by_submission.get(submission.casefold(), []) if submission else []
        listed |= {id_key(name), *(id_key(run.participant) for run in submitted)}
        if not own and not submitted and id_key(name) in pilots:
            work = Work(False, False, "no data, but for a session that is marked as a pilot")
        elif submission and (submitted or any(map(_submission_of, own))):
            work = _work_in_submission(submitted, own, data.design)
        else:
            work = _work(own, data.design, visits)
        rows.append((name, status, _action(status, work), work.detail))

    # Where each visit is a Prolific study of its own, the others' people are not expected here.
    studies = _studies_of(export, submission_column, real)
    for key, own in by_id.items():
        expected = not studies or any(run.facts["prolific_study"] in {*studies, ""} for run in own)
        if key not in listed and (expected or visits == 1):
            detail = _work(own, data.design, visits).detail
            rows.append((own[0].participant, "not in the export", "review", detail))
    return pd.DataFrame(rows, columns=["participant", "status", "action", "detail"])


def _submission_of(session: Session) -> str:
    return session.facts["prolific_session"].casefold()


def _studies_of(export: Table, column: int | None, sessions: list[Session]) -> set[str]:
    submissions = {export.text(row, column) for row in range(len(export.rows))} - {""}
    return {
        s.facts["prolific_study"] for s in sessions if s.facts["prolific_session"] in submissions
    }


def _work_in_submission(submitted: list[Session], own: list[Session], design: Design) -> Work:
    """A submission is paid for a visit that was recorded under it, and never for another's."""
    work = _work(submitted, design, visits_needed=1)
    if not work.complete and any(design.shortfall(run) is None for run in own):
        return work._replace(detail=f"{work.detail} in this submission; finished outside it")
    return work


def _work(runs: list[Session], design: Design, visits_needed: int) -> Work:
    if not runs:
        return Work(False, False, "no data")
    shortfalls = [shortfall for run in runs if (shortfall := design.shortfall(run))]
    finished, visits = len(runs) - len(shortfalls), design.study.settings.session.count
    if not finished:
        return Work(True, False, shortfalls[-1][1])
    detail = "finished the session" if visits == 1 else f"finished {finished} of {visits} visits"
    return Work(True, finished >= visits_needed, detail)


def _action(status: str, work: Work) -> str:
    if name_key(status) == "awaitingreview":
        return "approve" if work.complete else "review"
    if name_key(status) == "approved":
        return "none"
    # Returned, timed out, rejected or still active: any work done may deserve pay.
    return "review" if work.begun else "none"
