"""A de-identified data set in the Psych-DS layout, from which the same tables follow."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import tomli_w

from lightness._util.text import name_key
from lightness.data import schema
from lightness.data.schema import Column, Row
from lightness.data.sessions import Session
from lightness.data.writer import csv_lines
from lightness.stimuli.image_files import WIDTH_ARRAY
from lightness.study import Study
from lightness.tasks.results import ABSENT

_STANDARD_DISPLAY = "default-"
_FROM_FACTS = ("study_hash", "black_cd_m2", "white_cd_m2")  # the reader may have amended these


def shared_columns(sessions: Sequence[Session]) -> list[Column]:
    """Those of our columns that have a value somewhere, and that identify nobody."""
    filled = {"participant", "simulated"}
    if any(session.visit != 1 for session in sessions):
        filled.add("visit")
    for session in sessions:
        if session.ours:
            filled.update(*(rows.filled for rows in session.rows))
            filled.update(name for name in _FROM_FACTS if session.facts[name])
        else:
            filled.update(*({name for name in row if row[name]} for row in _understood(session)))
    filled.discard("session")
    participant, *others = (c for c in schema.COLUMNS if c.name in filled and not c.private)
    return [participant._replace(meaning="A random id, drawn for this data set."), *others]


def session_files(
    sessions: Sequence[Session], key: Mapping[str, str], study: Study, columns: Sequence[Column]
) -> Iterator[tuple[str, bytes]]:
    """One file a visit, with its path. They come in the order of the new ids, which is random."""
    names = [column.name for column in columns]
    spellings = {name_key(name): name for name in study.names()}
    has_visits = any(session.visit != 1 for session in sessions)
    displays: dict[str, str] = {}
    by_visit = defaultdict(list)  # a visit has several sessions if their order is unknown
    for session in sessions:
        by_visit[key[session.participant], session.visit].append(session)
    for (new_id, number), own in sorted(by_visit.items()):
        rows = [row for s in own for row in (_as_recorded(s) if s.ours else _understood(s))]
        for row in rows:
            row["participant"], row["visit"] = new_id, str(number)
            row["simulated"] = str(int(own[0].simulated))
            row["stimulus"] = spellings.get(name_key(row["stimulus"]), row["stimulus"])
            # A profile's name is free text, which may be a person's or a room's.
            if row.get("display") and not row["display"].startswith(_STANDARD_DISPLAY):
                row["display"] = displays.setdefault(row["display"], f"display-{len(displays) + 1}")
        visit = f"_session-{number}" if has_visits else ""
        path = f"data/subject-{new_id.replace('-', '')}{visit}_data.csv"
        yield path, csv_lines(rows, names, header=True)


def _understood(session: Session) -> list[Row]:
    """The analysed trials in our own columns. Whatever else another program wrote may identify."""
    names = [name for name in session.trials.dtype.names or () if name in schema.NAMES]
    names.remove("trial")
    return [
        {name: _text(value) for name, value in zip(names, trial, strict=True)}
        for trial in session.trials[names].tolist()
    ]


def _text(value: Any) -> str:
    is_absent = value == ABSENT if isinstance(value, int) else value != value
    return "" if is_absent else str(value)


def _as_recorded(session: Session) -> list[Row]:
    by_trial = {row.get("trial"): row for packed in session.rows for row in packed.unpack()}
    facts = {name: session.facts[name] for name in _FROM_FACTS if session.facts[name]}
    rows = [row | facts for row in by_trial.values()]
    if not session.reversed:
        return rows
    results = session.results
    swapped = (*results.design_columns, results.question_column, results.answer_column)
    trials = dict(zip(map(str, session.trials["trial"]), _understood(session), strict=True))
    return [
        row | {name: trials[row["trial"]][name] for name in swapped}
        for row in rows
        if row["trial"] in trials  # practice was not corrected, so it is not shared
    ]


def study_files(study: Study) -> Iterator[tuple[str, bytes]]:
    """The study with users' own pictures as arrays, so that reading it runs nobody's code."""
    settings: dict[str, Any] = study.settings.model_dump(exclude_none=True, exclude={"columns"})
    settings["display"].pop("profile", None)
    settings["online"] |= {"completion_url": "", "cancellation_url": ""}
    settings["texts"] = "materials/texts.toml"
    yield settings["texts"], tomli_w.dumps(study.texts, multiline_strings=True).encode()
    entries = []
    for number, entry in enumerate(study.settings.stimuli, 1):
        table = entry.model_dump(exclude_defaults=True)
        if entry.has_picture and not entry.builtin:
            stimulus, path = study.stimulus(entry.name), f"materials/stimulus-{number}.npz"
            described = {"name", "role", "group", "citation", "condition_of", "condition"}
            # A width_deg that the entry did not have would change the study's hash.
            table = entry.model_dump(include={*described, "width_deg"}, exclude_defaults=True)
            table |= {"image": path, "mask": path}
            arrays: dict[str, Any] = {"luminance": stimulus.luminance, "labels": stimulus.labels}
            arrays[WIDTH_ARRAY] = [[stimulus.width_deg]]
            content = io.BytesIO()
            np.savez_compressed(content, **arrays)
            yield path, content.getvalue()
        entries.append(table)
    yield "study.toml", tomli_w.dumps(settings | {"stimuli": entries}).encode()
