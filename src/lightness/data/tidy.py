"""The selected sessions as two tables: one row a trial, and one row a session."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lightness.data.sessions import Session
from lightness.data.trials import FACTS
from lightness.study import Study
from lightness.tasks.results import ABSENT

# A condition's variable cannot have one of these names, which the result tables use.
_TAKEN = {"participant", "visit", "illusion", "stimulus", "source", "simulated"}
_TAKEN |= {"n", "magnitude", "se", "low", "high", "lighter", "darker", "proportion"}
_TAKEN |= {"mean", "sd", "t", "p", "df", "icc", "direction", "reversed"}
_TAKEN |= {"cohen_d", "icc_low", "icc_high", "icc_note", "at_range_end"}


def trial_table(sessions: Sequence[Session]) -> pd.DataFrame:
    """``stimulus`` is the name of the study's entry. Text is categorical, to keep it small."""
    lengths = [len(session.trials) for session in sessions]
    people = pd.Categorical([session.participant for session in sessions])
    columns = {
        "participant": people.repeat(lengths),
        "visit": np.repeat([session.visit for session in sessions], lengths),
    }
    for name in sessions[0].trials.dtype.names or ():
        if name not in ("line", "trial", "image_height_deg"):
            values = np.concatenate([session.trials[name] for session in sessions])
            columns[name] = pd.Categorical(values) if values.dtype == object else values
    return pd.DataFrame(columns)


def without_absent(trials: pd.DataFrame) -> pd.DataFrame:
    """The trials without the columns that no file had."""
    is_absent = trials.isna().all() | (trials.select_dtypes("integer") == ABSENT).all()
    return trials.drop(columns=is_absent.index[is_absent])


def session_table(sessions: Sequence[Session]) -> pd.DataFrame:
    """``n_trials`` leaves out practice, and ``duration_s`` is the sum of their response times."""
    rows = [
        {
            "participant": session.participant,
            "visit": session.visit,
            "n_trials": len(session.trials),
            "duration_s": session.trials["response_time_s"].sum(),
            "image_height_deg": round(float(np.fmax.reduce(session.trials["image_height_deg"])), 4),
            **session.facts,
        }
        for session in sessions
    ]
    first = ["participant", "visit", "n_trials", "duration_s", "image_height_deg"]
    return pd.DataFrame(rows, columns=[*first, *FACTS])


def condition_table(study: Study) -> pd.DataFrame:
    """``Study.conditions``, with variables renamed where a result table has that name itself."""
    table = study.conditions
    taken = _TAKEN | {column.name for column in study.task_definition.columns}
    return table.rename(columns={name: f"{name}_condition" for name in taken - {"stimulus"}})
