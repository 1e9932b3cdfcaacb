"""A de-identified data set in the Psych-DS layout, from which the same tables follow."""

import io
import json
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
import tomli_w

from lightness._util.errors import InputError
from lightness.data import schema
from lightness.data.reader import Data
from lightness.data.sessions import Repeats, Session, choose, design_of
from lightness.data.writer import csv_lines
from lightness.study import Study

_STANDARD_DISPLAY = "default-"


def shared_files(
    data: Data, repeats: Repeats, earlier_key: Mapping[str, str]
) -> tuple[dict[str, bytes], dict[str, str]]:
    """The data set's content by path, and the key from each original id to its new one.

    It holds each person's analysed session, those whom the exclusion rules drop included.
    """
    if data.wide is not None:
        raise InputError("share needs trial files, not a table of magnitudes.")
    sessions, _ = choose(data.sessions, design_of(data.study, data.sessions), repeats)
    if not sessions:
        raise InputError("There is no complete session to share.")
    key = _new_ids([session.participant for session in sessions], earlier_key, data.simulated)
    displays: dict[str, str] = {}
    tables = {
        key[s.participant]: _anonymous_rows(s, key[s.participant], displays) for s in sessions
    }
    filled = {
        name for rows in tables.values() for row in rows for name, cell in row.items() if cell
    }
    columns = [column for column in schema.COLUMNS if column.name in filled and not column.private]
    names = [column.name for column in columns]
    files = {
        f"data/subject-{name.replace('-', '')}_data.csv": csv_lines(rows, names, header=True)
        for name, rows in sorted(tables.items())
    }
    title = f"{'Simulated data: ' * data.simulated}{data.study.settings.title or data.study.name}"
    about = (
        f"One file for each of {len(sessions)} {'simulated ' * data.simulated}observers, with one "
        "row a trial. Ids are random, and clock times and recruitment ids are removed. Pilots and "
        "incomplete or repeated sessions are not included; people whom the exclusion rules drop "
        "are."
    )
    description = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": title,
        "description": about,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": c.name, "description": c.meaning} for c in columns
        ],
    }
    readme = f"# {title}\n\n{about}\n\nIn this folder, `lightness analyze .` gives the tables.\n"
    files["dataset_description.json"] = json.dumps(description, indent=1).encode()
    files["README.md"] = readme.encode()
    files["CODEBOOK.md"] = f"# Codebook\n\n{schema.codebook(columns)}".encode()
    return files | _study_files(data.study), key


def _new_ids(people: list[str], earlier: Mapping[str, str], simulated: bool) -> dict[str, str]:
    """Drawn at random: a hash of a known id, or the order of the ids, could be retraced."""
    key, taken = dict(earlier), {*earlier.values(), *people}
    for person in people:
        while person not in key:
            # Consonants only: no short id such as 007 or p1 can turn up inside one by chance.
            name = "simulated-" * simulated + "".join(
                secrets.choice("bcdfghjkmnqrstvwxz") for _ in range(8)
            )
            if name not in taken:
                key[person] = name
                taken.add(name)
    return key


def _anonymous_rows(session: Session, name: str, displays: dict[str, str]) -> list[schema.Row]:
    spelled = {answer.line: answer.condition[0] for answer in session.answers}
    anonymous = []
    for line, row in session.rows.items():
        if line not in spelled and row["practice"] != "1":
            continue  # of another run in the same file
        row = row | {
            "participant": name,
            "session": "",
            "stimulus": spelled.get(line, row["stimulus"]),
        }
        row["simulated"] = str(int(session.simulated))
        # A profile's name is free text, which may be a person's or a room's.
        if row.get("display") and not row["display"].startswith(_STANDARD_DISPLAY):
            row["display"] = displays.setdefault(row["display"], f"display-{len(displays) + 1}")
        anonymous.append(row)
    return anonymous


def _study_files(study: Study) -> dict[str, bytes]:
    """The study with users' own pictures as arrays, so that reading it runs nobody's code."""
    settings: dict[str, Any] = study.settings.model_dump(exclude_none=True, exclude={"columns"})
    settings["display"].pop("profile", None)
    settings["online"] |= {"completion_url": "", "cancellation_url": ""}
    settings["texts"] = "materials/texts.toml"
    files = {settings["texts"]: tomli_w.dumps(study.texts, multiline_strings=True).encode()}
    entries = []
    for number, entry in enumerate(study.settings.stimuli, 1):
        table = entry.model_dump(exclude_defaults=True)
        if entry.has_picture and not entry.builtin:
            stimulus = study.stimulus(entry.name)
            table = entry.model_dump(
                include={"name", "role", "group", "citation"}, exclude_defaults=True
            )
            table["width_deg"] = stimulus.width_deg
            labels = (stimulus.lighter + 2 * stimulus.darker).astype(np.uint8)
            for kind, array in (("image", stimulus.luminance), ("mask", labels)):
                table[kind] = f"materials/{kind}-{number}.npy"
                np.save(content := io.BytesIO(), array)
                files[table[kind]] = content.getvalue()
        entries.append(table)
    return files | {"study.toml": tomli_w.dumps(settings | {"stimuli": entries}).encode()}
