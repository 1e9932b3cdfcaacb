"""From one table's rows to its sessions."""

import re
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing
from lightness.data import schema
from lightness.data.ambiguities import refuse_merged_stimuli, refuse_unmarked_practice
from lightness.data.cell_text import as_number
from lightness.data.cells import Cells, is_ours, spelling
from lightness.data.conditions import Conditions, name_conditions
from lightness.data.files import FileRecord
from lightness.data.sessions import SUBMISSION_FACTS, PackedRows, Session
from lightness.tasks import TASKS
from lightness.tasks.results import Results

Run = tuple[str, ...]  # the participant, then whatever tells that person's runs apart

_PILOT_ID = re.compile(r"(pilot|test)[\W_]*\d*", re.IGNORECASE)
_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")
# The columns that hold for a whole session.
FACTS = (
    "session",
    "study",
    "study_hash",
    "format_version",
    "seed",
    "runner",
    "started_at",
    "display",
    "display_source",
    "gamma",
    "black_cd_m2",
    "white_cd_m2",
    "screen_width_px",
    "screen_height_px",
    "pixel_ratio",
    "screen_height_cm",
    "distance_cm",
    "gamma_estimate",
    *SUBMISSION_FACTS,
)


def read_sessions(
    cells: Cells, task: str, file: FileRecord, conditions: Conditions, keep_rows: bool
) -> list[Session]:
    """``conditions`` gains those that the table names."""
    table, results = cells.table, TASKS[task].results
    table.require_aligned()
    cells.require_mapped_columns()
    is_cut_off = table.cut_off(cells.column(results.answer_column))
    if is_cut_off:
        file.problem = f"{table.where(-1)} is cut off in mid-row, and was not read"
        cells = replace(cells, rows=cells.rows[:-1])

    runs, wanted = _runs(cells), _wanted(cells)
    trials = wanted.only(_are_trials(wanted, results))
    if not is_ours(table):
        refuse_unmarked_practice(trials)
    rows_by_run = defaultdict(list)
    for row in trials.rows:
        rows_by_run[runs[row]].append(row)
    sessions = [
        _session(replace(cells, rows=rows), run, task, file, conditions, keep_rows)
        for run, rows in rows_by_run.items()
    ]
    if is_cut_off and sessions:
        sessions[-1].damage += f"; row {table.lines[-1]} is cut off in mid-row"
    return sessions


def _wanted(cells: Cells) -> Cells:
    """The rows that the mapping's ``only`` and ``skip`` let through."""
    for name, values in cells.mapping.only.items():
        allowed = _spellings(values)
        # PsychoPy writes no column for a loop that did not run, which is as good as an empty one.
        column = cells.table.find(name) if "" in allowed else cells.table.require(name)
        cells = cells.only([value in allowed for value in _spelled(cells, column)])
    for name, values in cells.mapping.skip.items():
        skipped, column = _spellings(values), cells.table.find(name)
        cells = cells.only([value not in skipped for value in _spelled(cells, column)])
    return cells


def _spellings(values: object) -> set[str | float]:
    return {spelling(str(v)) for v in (values if isinstance(values, tuple) else [values])}


def _spelled(cells: Cells, column: int | None) -> list[str | float]:
    return cells.each(column, lambda _, text: spelling(text))


def _stimuli(cells: Cells) -> list[str]:
    """Each row's stimulus, without a picture's folder and extension. None is shown as empty."""
    as_written = cells.mapping.stimulus_values
    mapped = {spelling(text): name for text, name in as_written.items()}

    def stimulus(_: int, text: str) -> str:
        if text in as_written:
            return as_written[text]
        if text in ("None", "undefined"):
            return ""
        name = text.replace("\\", "/").rpartition("/")[2]
        stem = name.rpartition(".")[0] if name.lower().endswith(_PICTURES) else text
        for key in map(spelling, (text, name, stem) if mapped else ()):
            if key in mapped:
                return mapped[key]
        return sys.intern(stem)

    return cells.each(cells.column("stimulus"), stimulus)


def _are_trials(cells: Cells, results: Results) -> list[bool]:
    """Instruction screens and fixation crosses may have a "stimulus" too, but ask no question."""
    asked = [bool(text) for text in cells.texts(results.question_column)]
    if not cells.has("stimulus"):
        return asked
    stimuli, answers = _stimuli(cells), cells.texts(results.answer_column)
    pictures = {stimulus for stimulus, asks in zip(stimuli, asked, strict=True) if asks}
    # An answer to one of the pictures is a trial even so, and its empty cell is then an error.
    return [
        bool(stimulus) and (asks or (stimulus in pictures and bool(answer)))
        for stimulus, asks, answer in zip(stimuli, asked, answers, strict=True)
    ]


def _runs(cells: Cells) -> list[Run]:
    """Whose row each is. PsychoPy leaves these cells empty on some rows."""
    ids, starts = cells.as_typed("participant"), cells.texts("started_at")
    if len(set(starts)) > max(len(starts) / 2, 2):  # the time of each trial, not of its session
        first_times: dict[str, str] = {}
        times = zip(_filled(ids), _filled(starts), strict=True)
        starts = [first_times.setdefault(name, start) for name, start in times]
    if pattern := cells.mapping.participant_from_file_name:
        match = re.search(pattern, PurePosixPath(cells.table.source).stem)
        if match is None:
            raise InputError(f"{cells.table.source}: its name does not match {pattern!r}.")
        ids = [match[1] if match.lastindex else match[0]] * len(ids)
    labels = map(_filled, (cells.texts("session"), starts, cells.texts("visit")))
    runs: list[Run] = []
    for label, rows in groupby(zip(*labels, strict=True)):
        own_ids = ids[len(runs) : len(runs) + len(list(rows))]  # never from another session
        runs += [(name, *label) for name in _filled(own_ids)]
    return runs


def _filled(cells: list[str]) -> list[str]:
    """Empty cells take the value above them, or else the first below."""
    last = next(filter(None, cells), "")
    return [last := cell or last for cell in cells]


def _session(
    cells: Cells, run: Run, task: str, file: FileRecord, conditions: Conditions, keep_rows: bool
) -> Session:
    table, results = cells.table, TASKS[task].results
    participant, label, started_at, visit = run
    first_row = replace(cells, rows=cells.rows[:1])
    facts = {name: sys.intern(table.text(cells.rows[0], cells.column(name))) for name in FACTS}
    # Someone who resumes through a new submission is paid through that one.
    facts |= {name: table.text(cells.rows[-1], cells.column(name)) for name in SUBMISSION_FACTS}
    _check_start(first_row, participant, facts["format_version"])

    answered = [bool(text) for text in cells.texts(results.answer_column)]
    unanswered = cells.only([not flag for flag in answered]).rows
    cells = cells.only(answered)
    is_practice = cells.flags("practice")
    real = cells.only([not practice for practice in is_practice])
    session = Session(
        participant,
        task,
        [file],
        facts | {"session": label, "started_at": started_at},
        _trials(real, results, conditions),
        is_ours(table),
        pilot=first_row.flags("pilot")[0] or bool(_PILOT_ID.fullmatch(participant)),
        simulated=first_row.flags("simulated")[0] or participant.startswith("simulated-"),
        finished=any(cells.flags("finished")) or not cells.has("finished"),
        visit_label=visit,
        damage=f"; row {table.lines[unanswered[0]]} has no answer" if unanswered else "",
    )
    if session.ours:
        session.picture_hash = facts["study_hash"].casefold().rpartition("-")[0]
        session.planned_trials = int(_whole_numbers(first_row, "n_trials")[0])
        practice_numbers = _whole_numbers(cells.only(is_practice), "trial")
        session.practice_numbers = tuple(set(practice_numbers.tolist()))
        # A resumed session uploads its earlier trials again.
        places = dict(zip(session.answers(), range(len(session.trials)), strict=True))
        session.trials = session.trials[list(places.values())]
        if keep_rows:
            session.rows = [PackedRows.pack({name: _ours(cells, name) for name in schema.NAMES})]
    else:
        refuse_merged_stimuli(real, session.trials, results)
    return session


def _check_start(first_row: Cells, participant: str, version: str) -> None:
    table, row = first_row.table, first_row.rows[0]
    if not participant:
        raise InputError(
            f"{table.where(row)} has no participant id in a column "
            f"{first_row.mapping.participant!r}. Its columns are: {listing(table.header, 60)}. "
            "Under [columns], name the right one, or set participant_from_file_name = '^([^_]+)_'."
        )
    if is_ours(table) and as_number(version) > schema.FORMAT_VERSION:
        raise InputError(
            f"{table.where(row)}: format version {version} is from a later release of lightness. "
            "Upgrade to read it."
        )


def _trials(cells: Cells, results: Results, conditions: Conditions) -> Array:
    stimuli = _stimuli(cells)
    columns = {
        "stimulus": np.array(name_conditions(cells, stimuli, conditions), object),
        **results.read(cells, stimuli),
        "response_time_s": cells.measurements("response_time_s"),
        "image_height_deg": cells.measurements("image_height_deg").astype(np.float32),
        "trial": _whole_numbers(cells, "trial"),
        "line": np.array([cells.table.lines[row] for row in cells.rows], np.int32),
    }
    trials = np.empty(len(stimuli), [(name, values.dtype) for name, values in columns.items()])
    for name, values in columns.items():
        trials[name] = values
    return trials


def _whole_numbers(cells: Cells, name: str) -> Array:
    """Zero where there is none."""
    return np.nan_to_num(cells.measurements(name)).astype(np.int32)


def _ours(cells: Cells, name: str) -> list[str]:
    """A column as our runners wrote it, even if a spreadsheet has put in decimal commas."""
    if name in schema.FREE_TEXT:
        return cells.as_typed(name)
    return cells.each(cells.column(name), lambda _, text: text.replace(",", "."))
