"""The one reader: from paths to a study and its people."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lightness._util import limits, progress
from lightness._util.errors import InputError, listing
from lightness._util.settings_file import read_toml, validated
from lightness.data.answers import AnswerReader
from lightness.data.columns import missing_columns, task_of
from lightness.data.files import FileRecord, read_tables
from lightness.data.identify import (
    builtin_like,
    find_study_file,
    respell,
    study_for_sessions,
    study_for_table,
)
from lightness.data.sessions import Exclusion, Session
from lightness.data.tables import Table
from lightness.data.trials import read_sessions
from lightness.data.wide import looks_wide, read_wide, simulated_rows, usable_rows
from lightness.study import Study, StudyLike, load_study
from lightness.study.analysis_settings import ColumnMap
from lightness.study.session_settings import DisplaySettings

Paths = str | Path | Sequence[str | Path]


@dataclass
class Data:
    """Either ``sessions`` (all of the study's, complete or not) or a ``wide`` table."""

    study: Study
    files: list[FileRecord]
    simulated: bool
    sessions: list[Session] = field(default_factory=list)
    wide: pd.DataFrame | None = None
    exclusions: list[Exclusion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        """Damage to files. These name the files, so they are for the console and not the report."""
        return [problem for file in self.files if (problem := file.problem)]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def read_data(
    paths: Paths,
    study: StudyLike | None = None,
    columns: str | Path | None = None,
    keep_rows: bool = False,
) -> Data:
    """Read files, folders and zips. ``columns`` is a TOML file with a ``[columns]`` mapping."""
    given = study or find_study_file(as_paths(paths))
    known = load_study(given) if given else None
    mapping = _mapping(columns, known)
    gamma = (known.settings.display if known else DisplaySettings()).gamma
    grey_codes = known is not None and known.settings.analysis.unit == "grey_code"

    files: list[FileRecord] = []
    sessions: list[Session] = []
    wide: list[tuple[FileRecord, Table]] = []
    hint, rows = "", 0
    for file, table in progress.track(read_tables(as_paths(paths)), "Reading the files"):
        files.append(file)
        if table is None:
            continue
        rows += len(table.rows)
        limits.require_at_most(rows, limits.ROWS, "The number of rows in all files")
        task = task_of(table, mapping)
        if task is None and table.find("format_version") is not None:
            task = task_of(table, ColumnMap())
        if task is not None:
            reader = AnswerReader(table, task, mapping, gamma, grey_codes)
            found = read_sessions(reader, file, keep_rows)
            sessions += found
            if not found:
                file.skip("no trials", "no whole row names a stimulus")
        elif not table.rows:
            file.skip("no trials", "it has a header and nothing else")
        else:
            file.skip("no trial columns", f"its columns are {listing(table.header, 6)}")
            if looks_wide(table) and not sessions:
                wide.append((file, table))
            hint = hint or missing_columns(table, mapping)
    if sessions:
        return _from_sessions(sessions, files, known)
    if wide and sum(file.reason == "no trial columns" for file in files) == 1:
        return _from_wide(*wide[0], files, known)
    if wide and not columns:
        hint = f"If one of them is a table of people x illusions, give that file alone.\n{hint}"
    skipped = "".join(f"\n  {f.name}: {f.reason} ({f.problem or f.detail})" for f in files[:5])
    cause = f"No trials in {listing(as_paths(paths))}" + (
        "." if files else ": the folder is empty."
    )
    raise InputError(f"{cause}{skipped}\n{hint}".rstrip())


def _mapping(columns: str | Path | None, study: Study | None) -> ColumnMap:
    mapping = study.settings.columns if study else ColumnMap()
    if columns:
        table = read_toml(Path(columns))
        mapping = validated(ColumnMap, table.get("columns", table), columns)
    try:
        re.compile(mapping.participant_from_file_name or "")
    except re.error as error:
        raise InputError(f"columns.participant_from_file_name is not a pattern: {error}.") from None
    return mapping


def _from_sessions(sessions: list[Session], files: list[FileRecord], known: Study | None) -> Data:
    exclusions: list[Exclusion] = []

    def drop(unwanted: Callable[[Session], bool], reason: str) -> None:
        for session in filter(unwanted, sessions):
            session.file.skip(reason, session.facts["study"])
            exclusions.append(Exclusion(session.participant, reason, session.file.name))
        sessions[:] = [session for session in sessions if not unwanted(session)]

    def real() -> list[Session]:
        return [session for session in sessions if not session.simulated]

    names = Counter(session.facts["study"] for session in real() or sessions)
    every_name = {session.facts["study"] for session in sessions}
    name = _main_study(names, every_name, known)
    drop(lambda session: session.facts["study"] not in ("", name), "another study")
    if real():
        drop(lambda session: session.simulated, "simulated")

    study, notes = (known, []) if known else study_for_sessions(sessions, name)
    if known and name and name != known.name:
        notes.append(f"The files were recorded as {name} and are analysed as {known.name}.")
    drop(set(respell(sessions, study)).__contains__, "another study")
    versions = {session.facts["study_hash"] for session in sessions if not session.pilot} - {""}
    if len(versions) > 1:
        notes.append(
            f"The sessions were run with {len(versions)} versions of the study (their study_hash "
            "differs). Check that the changes allow them to be pooled."
        )
    return Data(study, files, not real(), sessions, exclusions=exclusions, notes=notes)


def _main_study(counts: Counter[str], every_name: set[str], known: Study | None) -> str:
    """The study that was asked for, or else the one with most sessions."""
    if known and known.name in every_name:
        return known.name
    ranked = [(name, count) for name, count in counts.most_common() if name]
    if len(ranked) > 1 and (known or ranked[0][1] == ranked[1][1]):
        raise InputError(
            f"The files are from several studies: {listing(name for name, _ in ranked)}. "
            "Choose one of them with --study."
        )
    return ranked[0][0] if ranked else ""


def _from_wide(
    file: FileRecord, table: Table, files: list[FileRecord], known: Study | None
) -> Data:
    like = known or builtin_like(table.header)
    everyone, left_out = read_wide(table, like.names() if like else [], known is not None)
    study, notes = study_for_table(table.source, list(everyone), left_out, like, known is not None)
    file.used, file.reason, file.detail = True, "", ""
    simulated = simulated_rows(table, everyone.index)
    people, exclusions = usable_rows(everyone[study.names()], simulated)
    if gaps := int(people.isna().sum().sum()):
        notes.append(f"{gaps} cells are empty. Each correlation uses the people who have both.")
    return Data(study, files, bool(simulated.all()), [], people, exclusions, notes)
