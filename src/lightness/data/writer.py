"""Append trials to a session's file, so that each is on disk before the next begins."""

import csv
import hashlib
import io
import os
import tempfile
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from lightness._util.errors import InputError
from lightness._util.text import file_stem
from lightness._util.writing import keep_out_of_git
from lightness.data.schema import COLUMNS, FREE_TEXT, NAMES, Row
from lightness.data.spreadsheet import protect, unprotect

_SESSION_FILES = "*-????????_*.csv"  # as session_path names them
_FIRST_NAMES = {column.name for column in COLUMNS if column.since == 1}


def session_path(folder: Path, participant: str, tag: str, visit: int = 1) -> Path:
    """A file inside the folder, whatever the id. The hash keeps ``a/b`` and ``a_b`` apart."""
    digest = hashlib.sha256(participant.encode()).hexdigest()[:8]
    ending = ".csv" if visit == 1 else f".visit{visit}.csv"
    return folder / f"{file_stem(participant)}-{digest}_{file_stem(tag)}{ending}"


def require_one_spelling(folder: Path, participant: str) -> None:
    """Refuse a new id that differs only in case from one that has a session in the folder."""
    known = {_participant_in(path) for path in folder.glob(_SESSION_FILES)}
    alike = sorted(name for name in known if _caseless(name) == _caseless(participant))
    if alike and participant not in alike:
        raise InputError(
            f"{folder} has a session of {alike[0]!r}, which differs from {participant!r} only in "
            f"case. For the same person, use {alike[0]!r}. For another, choose another id."
        )


def _participant_in(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        first_row: Row = next(csv.DictReader(file), {})
    return unprotect(first_row.get("participant") or "")


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def prepare_folder(folder: Path) -> None:
    """Make sure that trials can be saved there, and that git will not pick them up."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(bytes(4096))
            os.fsync(probe.fileno())
        keep_out_of_git(folder, [_SESSION_FILES, "*.torn"])
    except OSError as error:
        raise InputError(
            f"Trials cannot be saved in {folder}: {error.strerror}. Free some space or choose "
            "another folder with --out."
        ) from None


def csv_lines(rows: Iterable[Row], names: Iterable[str] = NAMES, header: bool = False) -> bytes:
    text, empty = io.StringIO(), dict.fromkeys(names, "")
    writer = csv.writer(text, lineterminator="\n")
    if header:
        writer.writerow(empty)
    for row in rows:
        cells = empty | row | {name: protect(row[name]) for name in FREE_TEXT if name in row}
        writer.writerow(map(cells.get, empty))
    return text.getvalue().encode()


class TrialFile:
    """``rows`` are the trials on disk. A whole row is never changed or removed.

    ``names`` are its columns. A file that an earlier version began keeps those that it has.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        content = path.read_bytes() if path.exists() else b""
        self._size = len(content)
        self._whole = content.rfind(b"\n") + 1
        self._torn = content[self._whole :]  # what a power cut left of a row
        reader = csv.DictReader(io.StringIO(content[: self._whole].decode(errors="replace")))
        self.rows: list[Row] = list(reader)
        self.names = tuple(reader.fieldnames or NAMES)
        is_ragged = any(None in row or None in row.values() for row in self.rows)
        if is_ragged or not _FIRST_NAMES <= set(self.names) <= set(NAMES):
            raise InputError(
                f"{path} was changed by another program, so the session cannot go on in it. "
                "Move it away to start afresh."
            )
        for row in self.rows:
            row.update({name: unprotect(row[name]) for name in FREE_TEXT})

    def append(self, rows: list[Row]) -> None:
        data = csv_lines(rows, self.names, header=self._whole == 0)
        try:
            with self.path.open("ab", buffering=0) as file:
                if file.seek(0, os.SEEK_END) != self._size:
                    raise InputError(
                        f"{self.path} changed during the session. Is it running twice? "
                        "Close the other program and run the same command again."
                    )
                if self._torn:
                    with self.path.with_suffix(".torn").open("ab") as scraps:
                        scraps.write(self._torn + b"\n")
                    file.truncate(self._whole)
                    self._size, self._torn = self._whole, b""
                self._write(file, data)
        except OSError as error:
            raise InputError(
                f"A trial could not be saved to {self.path}: {error.strerror}. The "
                f"{len(self.rows)} earlier trials are safe. Free some space or make the folder "
                "writable, and run the same command again to go on."
            ) from None
        self._size = self._whole = self._whole + len(data)
        self.rows.extend(rows)

    def _write(self, file: io.FileIO, data: bytes) -> None:
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(self._whole)  # leave no half row behind
            raise
