"""``share``: a data set that can be published."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lightness._util import progress
from lightness._util.errors import InputError
from lightness._util.writing import Output
from lightness.data.files import SHARED_MARK
from lightness.data.reader import Columns, Data, Missing, Source, read_data
from lightness.data.schema import Column, codebook
from lightness.data.selection import Selection
from lightness.data.sessions import Repeats
from lightness.data.share_key import Key
from lightness.data.sharing import session_files, shared_columns, study_files
from lightness.report.document import plural
from lightness.report.markup import escape_markdown
from lightness.study import StudyLike


class Shared(NamedTuple):
    """``notes`` say what was left out. They may name files, so they are not in the data set."""

    folder: Path
    key: Path
    people: int
    notes: list[str]


def share(
    paths: Source,
    study: StudyLike | None = None,
    out: str | Path = "lightness-shared",
    *,
    key: str | Path | None = None,
    columns: Columns | None = None,
    missing: Missing = (),
    repeats: Repeats | None = None,
) -> Shared:
    """Write a de-identified Psych-DS data set, and the key to its ids beside it, never inside.

    It holds the sessions that ``analyze`` would take, and also the people whom its exclusion rules
    would then drop. People who are in an existing key keep their new ids.
    """
    folder = Path(out)
    key = Path(key) if key else folder.parent / f"{folder.resolve().name}-key.csv"
    if key.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"The key {key} must be outside the shared folder. Choose another --key.")
    output = Output(folder)
    if not output.is_empty():
        raise InputError(
            f"{folder} is not empty, and whatever is in it would be shared. Choose a new --out."
        )
    key_file = Key(key)
    data = read_data(paths, study, columns, missing=missing, keep_rows=True)
    if data.wide is not None:
        raise InputError("share needs trial files, not a table of magnitudes.")
    selection = data.select(repeats)
    if not selection.sessions:
        raise InputError("There is no complete session to share.")

    sessions = selection.sessions
    ids = key_file.new_ids(dict.fromkeys(s.participant for s in sessions), data.simulated)
    described = shared_columns(sessions)
    with output:
        files = session_files(sessions, ids, data.study, described)
        for name, content in progress.track(files, "Writing the data set", len(sessions)):
            output.write(name, content)
        for name, content in study_files(data.study) if data.design_is_stated else ():
            output.write(name, content)
        for name, text in _descriptions(data, selection, len(ids), described).items():
            output.write(name, text)
        key_file.save()  # first, so that there is never a data set without its key
    return Shared(folder, key, len(ids), _notes(data, selection))


def _left_out(selection: Selection) -> str:
    reasons = Counter(exclusion.reason for exclusion in selection.exclusions)
    counts = ", ".join(f"{count} {reason}" for reason, count in reasons.items())
    return f"Sessions left out: {counts}." if reasons else "No session was left out."


def _descriptions(
    data: Data, selection: Selection, people: int, columns: list[Column]
) -> dict[str, str]:
    title = data.study.settings.title or data.study.name
    observers = plural(people, "observer")
    if data.simulated:
        title, observers = f"Simulated data: {title}", plural(people, "simulated observer")
    about = (
        f"{plural(len(selection.sessions), 'session')} of {observers}, with one file a visit and "
        "one row a trial. Ids are random, and clock times and recruitment ids are removed. "
        f"{_left_out(selection)} People whom the analysis would exclude for their answers are "
        "included."
    )
    if not data.design_is_stated:
        about += " There is no study file."
    description = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": title,
        "description": about,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": column.name, "description": column.meaning}
            for column in columns
        ],
    }
    command = "lightness analyze . --out ../results"
    if selection.repeats == "pool":
        command += " --repeats pool"
    how = f"In this folder, `{command}` gives the tables."
    return {
        SHARED_MARK: json.dumps(description, indent=1),
        "README.md": f"# {escape_markdown(title)}\n\n{about}\n\n{how}\n",
        "CODEBOOK.md": f"# Codebook\n\n{codebook(columns)}",
    }


def _notes(data: Data, selection: Selection) -> list[str]:
    notes = [_left_out(selection)]
    notes += [
        f"  {left.participant}, {left.reason}: {left.detail}" for left in selection.exclusions
    ]
    explained = {"not a table", *(exclusion.reason for exclusion in selection.exclusions)}
    skipped = Counter(f.reason for f in data.files if not f.used and f.reason not in explained)
    if skipped:
        counts = ", ".join(f"{count} {reason}" for reason, count in skipped.items())
        notes.append(f"Other files left out: {counts}.")
    if not all(session.ours for session in selection.sessions):
        notes.append("Of another program's files, only the answered, analysed trials are shared.")
    if not data.design_is_stated:
        notes.append(
            "There is no study file, so the data set has none, and does not say what was shown or "
            "which stimuli are controls. To include yours, give --study."
        )
    return notes + data.problems
