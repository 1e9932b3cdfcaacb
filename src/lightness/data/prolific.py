"""Match Prolific's export to the sessions. Whether the analysis keeps someone plays no part."""

from pathlib import Path

import pandas as pd

from lightness._util.errors import InputError
from lightness._util.text import name_key
from lightness.data.reader import Data
from lightness.data.sessions import by_participant, design_of, shortfall
from lightness.data.tables import read_table


def payment_table(export: Path, data: Data) -> pd.DataFrame:
    """One row a submission, and one for each id that only the data have.

    ``action`` is approve, review, or none when nothing is left to do.
    """
    table = read_table(export)
    id_column, status_column = (
        table.require("Participant id", "PROLIFIC_PID"),
        table.require("Status"),
    )
    if not table.rows:
        raise InputError(f"{export} has a header and no submissions. Download it again.")
    if data.wide is not None or data.simulated:
        raise InputError(
            "Payment needs real trial files, not simulated ones or a table of magnitudes."
        )
    design = design_of(data.study, data.sessions)
    done: dict[str, tuple[str, bool, str]] = {}
    for name, runs in by_participant([s for s in data.sessions if not s.pilot], design).items():
        problems = [shortfall(run, design) for run in runs]
        detail = problems[-1][1] if problems[-1] and all(problems) else "finished the session"
        if not done.get(_key(name), ("", False))[1]:
            done[_key(name)] = name, not all(problems), detail

    rows, listed = [], set()
    for row in range(len(table.rows)):
        name, status = table.text(row, id_column), table.text(row, status_column)
        if not name:
            raise InputError(f"{table.where(row)} has no participant id.")
        listed.add(_key(name))
        _, complete, detail = done.get(_key(name), (name, False, "no data"))
        if name_key(status) == "awaitingreview":
            action = "approve" if complete else "review"
        elif name_key(status) == "approved":
            action = "none"
        else:  # returned, timed out, rejected or still active: any work done may deserve pay
            action = "review" if _key(name) in done else "none"
        rows.append((name, status, action, detail))
    rows += [
        (name, "not in the export", "review", detail)
        for key, (name, _, detail) in done.items()
        if key not in listed
    ]
    return pd.DataFrame(rows, columns=["participant", "status", "action", "detail"])


def _key(participant: str) -> str:
    """People who type their id often give their Prolific e-mail address."""
    return (
        participant.casefold()
        .removesuffix("@email.prolific.com")
        .removesuffix("@email.prolific.co")
    )
