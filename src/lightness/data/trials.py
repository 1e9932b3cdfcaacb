"""From one table's rows to its sessions."""

import re
from itertools import groupby
from pathlib import PurePosixPath

from lightness._util.errors import InputError, listing
from lightness.data import schema
from lightness.data.answers import AnswerReader
from lightness.data.files import FileRecord
from lightness.data.sessions import Session

Key = tuple[str, str, str]  # participant, session, start

_PILOT_ID = re.compile(r"(pilot|test)[\W_]*\d*", re.IGNORECASE)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def read_sessions(reader: AnswerReader, file: FileRecord, keep_rows: bool) -> list[Session]:
    table = reader.table
    table.require_aligned()
    cut = table.cut_off(reader.at["match_luminance"])
    found: dict[Key, Session] = {}
    seen = set()
    for row, key in enumerate(_keys(reader, len(table.rows) - cut)):
        if not (stimulus := reader.stimulus(row)):
            continue
        if key not in found:
            found[key] = _begin(reader, row, key, file)
        session, answer = found[key], reader.answer(row, stimulus)
        if answer is None:
            session.damage = session.damage or f"; row {table.lines[row]} has no answer"
            continue
        if answer.trial and (key, answer[:3]) in seen:
            continue  # a resumed session uploads its earlier trials again
        seen.add((key, answer[:3]))
        if not reader.flag(row, "practice"):
            session.answers.append(answer)
        if keep_rows:
            session.rows[answer.line] = reader.columns(row, answer)
    if cut:
        file.problem = f"{table.where(-1)} is cut off in mid-row, and was not read"
        for session in list(found.values())[-1:]:
            session.damage += f"; row {table.lines[-1]} is cut off in mid-row"
    return list(found.values())


def _keys(reader: AnswerReader, count: int) -> list[Key]:
    """Whose row each is. PsychoPy leaves these cells empty on some rows."""
    ids, sessions, starts = (
        [reader.cell(row, name) for row in range(count)]
        for name in ("participant", "session", "started_at")
    )
    if len(set(starts)) > max(count / 2, 2):  # the time of each trial, not of its session
        starts = [starts[0]] * count
    if pattern := reader.map.participant_from_file_name:
        match = re.search(pattern, PurePosixPath(reader.table.source).stem)
        if match is None:
            raise InputError(f"{reader.table.source}: its name does not match {pattern!r}.")
        ids = [match[1] if match.lastindex else match[0]] * count
    keys: list[Key] = []
    # An id never carries over into another session.
    for run, rows in groupby(zip(_filled(sessions), _filled(starts), strict=True)):
        own = ids[len(keys) : len(keys) + len(list(rows))]
        keys += [(name, *run) for name in _filled(own)]
    return keys


def _filled(cells: list[str]) -> list[str]:
    """Empty cells take the value above them, or else the first below."""
    last = next(filter(None, cells), "")
    return [last := cell or last for cell in cells]


def _begin(reader: AnswerReader, row: int, key: Key, file: FileRecord) -> Session:
    table, (participant, session, started) = reader.table, key
    if not participant:
        raise InputError(
            f"{table.where(row)} has no participant id in a column {reader.map.participant!r}. "
            f"Its columns are: {listing(table.header, 60)}. Under [columns], name the right one, "
            "or set participant_from_file_name = '^([^_]+)_'."
        )
    facts = {name: reader.cell(row, name) for name in schema.NAMES} | {"session": session}
    if (column := reader.at["format_version"]) is not None and (
        table.number(row, column) > schema.FORMAT_VERSION
    ):
        raise InputError(
            f"{table.where(row)}: format version {facts['format_version']} is from a later "
            "release of lightness. Upgrade to read it."
        )
    return Session(
        participant,
        file,
        facts,
        pilot=reader.flag(row, "pilot") or bool(_PILOT_ID.fullmatch(participant)),
        simulated=reader.flag(row, "simulated"),
        order=(_sortable(started), file.name, f"{table.lines[row]:09}"),
    )


def _sortable(started: str) -> str:
    """A start time as digits. One that does not begin with the year gives way to the file name."""
    for number, month in enumerate(_MONTHS, 1):  # PsychoPy wrote 2021_Aug_18_1645 until 2022
        started = re.sub(f"_{month}_", f"{number:02}", started, flags=re.IGNORECASE)
    return re.sub(r"\D", "", started).ljust(17, "0") if re.match(r"\d{4}", started) else ""
