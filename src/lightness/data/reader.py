"""The one reader: from paths to a study and its people."""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, Literal, Protocol, TypeAlias, runtime_checkable

import pandas as pd

from lightness._util import limits, progress
from lightness._util.errors import InputError, listing
from lightness._util.settings_file import read_toml, validated
from lightness.data.cells import Cells
from lightness.data.columns import missing_columns, task_of
from lightness.data.conditions import Conditions
from lightness.data.files import RESULTS_MARK, File, FileRecord, find_files
from lightness.data.identify import (
    design_from_data,
    find_study_file,
    types_in,
    usual_stimulus_sets,
    with_conditions,
)
from lightness.data.recorded_viewing import add_luminances
from lightness.data.selection import Selection, select
from lightness.data.sessions import Design, Exclusion, Repeats, Session
from lightness.data.stimulus_names import (
    recognise_pictures,
    require_known_directions,
    respell,
    restore_directions,
)
from lightness.data.tables import SUFFIXES, Table, as_table, parse_table
from lightness.data.trials import read_sessions
from lightness.data.visits import number_visits
from lightness.data.wide import could_be_wide
from lightness.data.wide_study import wide_study
from lightness.study import BUILTIN_STUDIES, Study, StudyLike, load_study
from lightness.study.analysis_settings import ColumnMap
from lightness.study.session_settings import DisplaySettings

_PROFILE = re.compile(r"display-(.+)\.toml")


@runtime_checkable
class HasFiles(Protocol):
    """Such as what ``simulate`` returns."""

    @property
    def files(self) -> list[Path]: ...


Source: TypeAlias = str | Path | Sequence[str | Path] | pd.DataFrame | HasFiles
Missing: TypeAlias = Sequence[float | Literal["none"]]  # "none": no other value is a code
Columns: TypeAlias = str | Path | Mapping[str, Any]


@dataclass(repr=False)
class Data:
    """Either ``sessions`` (all of the study's, complete or not) or a ``wide`` table."""

    study: Study
    files: list[FileRecord]
    simulated: bool
    sessions: list[Session] = field(default_factory=list)
    design: Design | None = None
    wide: pd.DataFrame | None = None
    already_cleaned: bool = False
    exclusions: list[Exclusion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Data of {self.study.name}: {len(self.files)} files>"

    @property
    def design_is_stated(self) -> bool:
        return self.design is not None and self.design.stated

    @property
    def problems(self) -> list[str]:
        """Damage to files. These name the files, so they are for the console and not the report."""
        return [problem for file in self.files if (problem := file.problem)]

    def select(self, repeats: Repeats | None = None, needed: Sequence[str] = ()) -> Selection:
        """The complete sessions, and a reason for every other. If only some stimuli are ``needed``,
        a session may lack the others."""
        selection = Selection(repeats or "first")
        has_repeats = any(exclusion.reason == "repeated" for exclusion in self.exclusions)
        if has_repeats and selection.repeats != "first":
            raise InputError(
                f"--repeats {repeats} needs trial files. In a table, give each person one row."
            )
        if self.design:
            ignored = set(self.study.names()) - set(needed or self.study.names())
            design = replace(self.design, optional=self.design.optional | ignored)
            selection = select(self.sessions, design, repeats)
            require_known_directions(selection.sessions, self.study)
        return replace(
            selection,
            exclusions=self.exclusions + selection.exclusions,
            notes=self.notes + selection.notes,
        )


def as_paths(source: Source) -> list[Path]:
    """Empty for a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return []
    if isinstance(source, str | Path):
        return [Path(source)]
    paths = source.files if isinstance(source, HasFiles) else source
    if not isinstance(paths, Sequence | Iterator) or not (paths := list(paths)):
        raise InputError("Give trial files, a folder, a zip, a table's file or a DataFrame.")
    return [Path(path) for path in paths]


def read_data(
    source: Source,
    study: StudyLike | None = None,
    columns: Columns | None = None,
    *,
    illusions: str | Sequence[str] | None = None,
    missing: Missing = (),
    keep_rows: bool = False,
) -> Data:
    """Read files, folders, zips or a DataFrame. ``columns`` is a ``[columns]`` mapping."""
    paths = as_paths(source)
    given = study or (find_study_file(paths) if paths else None)
    known = load_study(given) if given else None
    mapping = _mapping(columns, known)
    gamma = (known.settings.display if known else DisplaySettings()).gamma

    codes = [math.nan if code == "none" else float(code) for code in missing]

    found = _Found(mapping, gamma, codes, keep_rows)
    if isinstance(source, pd.DataFrame):
        found.files.append(FileRecord("The DataFrame"))
        found.add(found.files[0], as_table(source, "The DataFrame"))
    for file in progress.track(find_files(paths), "Reading the files"):
        record, table = found.open(file)
        if table is not None:
            found.add(record, table)

    if found.sessions:
        if illusions:
            raise InputError(
                "--illusions picks columns of a wide table, but these are trial files. Leave "
                "stimuli out with --ignore."
            )
        add_luminances(found.sessions, found.profiles)
        return _from_sessions(found, known)
    hint = ""
    if found.other_table:
        record, table = found.other_table
        alone = sum(file.reason == "no trial columns" for file in found.files) == 1
        if alone and (illusions or (not columns and could_be_wide(table))):
            record.use()
            wide = wide_study(table, known, illusions, codes, _was_cleaned(source, paths))
            return Data(
                wide.study,
                found.files,
                wide.simulated,
                wide=wide.magnitudes,
                already_cleaned=wide.already_cleaned,
                exclusions=wide.exclusions,
                notes=wide.notes,
            )
        hint = missing_columns(table, mapping)
        if not columns and could_be_wide(table):
            hint = f"If one of them is a table of people x illusions, give that file alone.\n{hint}"
    skipped = [f"  {f.name}: {f.reason} ({f.problem or f.detail})" for f in found.files[:5]]
    cause = f"No trials in {listing(paths) or 'the DataFrame'}"
    cause += "." if found.files else ": the folder is empty."
    raise InputError("\n".join([cause, *skipped, hint]).rstrip())


@dataclass
class _Found:
    """What the files held, so far."""

    mapping: ColumnMap
    gamma: float
    missing: list[float]
    keep_rows: bool
    files: list[FileRecord] = field(default_factory=list)
    sessions: list[Session] = field(default_factory=list)
    conditions: Conditions = field(default_factory=dict)
    other_table: tuple[FileRecord, Table] | None = None  # the first that holds no trials
    profiles: dict[str, bytes] = field(default_factory=dict)  # by the name that trials give them
    first_with: dict[bytes, str] = field(default_factory=dict)  # by checksum
    rows: int = 0

    def open(self, file: File) -> tuple[FileRecord, Table | None]:
        record, name = FileRecord(file.name), PurePosixPath(file.name)
        self.files.append(record)
        limits.require_at_most(len(self.files), limits.FILES, "The number of files")
        if (profile := _PROFILE.fullmatch(name.name)) and file.size_bytes <= limits.SETTINGS_BYTES:
            self.profiles[profile[1]] = file.read()
        if file.not_data:
            record.skip(file.not_data)
            return record, None
        if name.suffix.lower() not in SUFFIXES:
            record.skip("not a table", f"only {listing(SUFFIXES)} are read")
            return record, None
        limits.require_at_most(file.size_bytes, limits.FILE_BYTES, f"{file.name}, size in bytes")
        content = file.read()
        checksum = hashlib.sha256(content).digest()
        # Where only its name says whose a file is, two people may have answered alike.
        if checksum in self.first_with and not self.mapping.participant_from_file_name:
            record.skip("identical copy", f"of {self.first_with[checksum]}")
            return record, None
        self.first_with[checksum] = file.name
        try:
            table = parse_table(content, file.name)
        except limits.OverLimit:
            raise
        except InputError as error:
            record.problem = str(error)
            record.skip("unreadable")
            return record, None
        self.rows += len(table.rows)
        limits.require_at_most(self.rows, limits.ROWS, "The number of rows in all files")
        return record, table

    def add(self, record: FileRecord, table: Table) -> None:
        cells = Cells.of(table, self.mapping, self.gamma, self.missing)
        if task := task_of(cells):
            sessions = read_sessions(cells, task, record, self.conditions, self.keep_rows)
            self.sessions += sessions
            if not sessions and (self.mapping.only or self.mapping.skip):
                record.skip("no wanted trials", "the mapping's only or skip leaves none")
            elif not sessions:
                record.skip("no trials", "no whole row names a stimulus")
        elif not table.rows:
            record.skip("no trials", "it has a header and nothing else")
        else:
            record.skip("no trial columns", f"its columns are {listing(table.header, 6)}")
            self.other_table = self.other_table or (record, table)


def _was_cleaned(source: Source, paths: list[Path]) -> bool | None:
    """Whether our exclusion rules have been through this table, if its origin tells."""
    if isinstance(source, pd.DataFrame):
        return source.attrs.get("already_cleaned")
    with suppress(OSError, ValueError, KeyError, TypeError):
        results = json.loads(paths[0].with_name(RESULTS_MARK).read_bytes())
        if paths[0].name in results["written"]:
            return bool(results["settings"]["exclusions"])
    return None


def _mapping(columns: Columns | None, study: Study | None) -> ColumnMap:
    if not columns:
        return study.settings.columns if study else ColumnMap()
    if isinstance(columns, Mapping):
        return validated(ColumnMap, dict(columns), "columns")
    table = read_toml(Path(columns))
    return validated(ColumnMap, table.get("columns", table), columns)


def _from_sessions(found: _Found, known: Study | None) -> Data:
    sessions, exclusions, notes = found.sessions, [], []

    def drop(unwanted: Callable[[Session], bool], reason: str) -> None:
        for session in filter(unwanted, sessions):
            session.files[0].skip(reason, session.facts["study"])
            exclusions.append(Exclusion(session.participant, reason, session.source))
        sessions[:] = [session for session in sessions if not unwanted(session)]

    name = _main_study(sessions, known)
    drop(lambda session: session.facts["study"] not in ("", name), "another study")
    if not all(session.simulated for session in sessions):
        drop(lambda session: session.simulated, "simulated")
    study = known or (load_study(name) if name in BUILTIN_STUDIES else None)
    task = _main_task(sessions, study)
    drop(lambda session: session.task != task, "another study")

    number_visits(sessions, found.mapping.visit_values)
    optional: frozenset[str] = frozenset()
    stated = study is not None
    if study is None:
        guess, note = design_from_data(sessions, name, found.conditions)
        study, optional = guess.study, guess.optional
        notes.append(note)
        if any(session.facts["format_version"] == "1" and session.ours for session in sessions):
            notes.append(
                "These sessions are from lightness 0.1, which reversed the targets of most "
                "built-in figures that had no `lighter` key. Give --study to have that corrected."
            )
    elif name and name != study.name:
        notes.append(f"The files were recorded as {name} and are analysed as {study.name}.")
    study = with_conditions(study, found.conditions)
    drop(set(respell(sessions, study, found.conditions)).__contains__, "another study")
    if stated:
        notes += restore_directions(sessions, study)
        recognise_pictures(sessions, study)

    simulated = all(session.simulated for session in sessions)
    usual_sets = frozenset() if stated else usual_stimulus_sets(sessions)
    design = Design(study, stated, types_in(sessions), optional, usual_sets)
    return Data(study, found.files, simulated, sessions, design, exclusions=exclusions, notes=notes)


def _main_study(sessions: list[Session], known: Study | None) -> str:
    """The study that was asked for, or else the one with most real sessions."""
    if known and any(session.facts["study"] == known.name for session in sessions):
        return known.name
    real = [session for session in sessions if not session.simulated]
    counts = Counter(session.facts["study"] for session in real or sessions)
    ranked = [(name, count) for name, count in counts.most_common() if name]
    if len(ranked) > 1 and (known or ranked[0][1] == ranked[1][1]):
        raise InputError(
            f"The files are from several studies: {listing(name for name, _ in ranked)}. "
            "Choose one of them with --study."
        )
    return ranked[0][0] if ranked else ""


def _main_task(sessions: list[Session], study: Study | None) -> str:
    tasks = sorted({session.task for session in sessions})
    if study and study.task not in tasks:
        raise InputError(
            f"The task of {study.name} is {study.task}, but the files hold {listing(tasks)} "
            "trials. Give the right study with --study."
        )
    if not study and len(tasks) > 1:
        raise InputError(f"The files hold several tasks: {listing(tasks)}. Choose with --study.")
    return study.task if study else tasks[0]
