"""The one way in which commands write files, so that none of them can lose a user's.

    with Output(folder, "analyze") as output:
        output.write("summary.csv", text)
        output.write("magnitudes.csv", text, private=True)

Files are first written to a hidden folder, and are moved into place only once all are whole. The
folder's ``.lightness-files.json`` says which command wrote each file and with what checksum. A file
is replaced or removed only if the same command wrote it and nobody has edited it since.

Trials are the exception: they are appended one by one, by ``data.writer``.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from filelock import FileLock
from typing_extensions import Self

from lightness._util.errors import InputError

RECORD = ".lightness-files.json"
_STAGING = ".lightness-unfinished"
_LOCK = ".lightness-lock"

# By command, then by file: the checksums that the file may have. It has two while it is replaced.
Record = dict[str, dict[str, list[str]]]


class Output:
    """The files of one run of a command. With no ``command`` nothing is recorded, so the files
    become the user's own, and no existing file is ever replaced."""

    def __init__(self, folder: str | Path, command: str | None = None) -> None:
        self.folder, self.command = Path(folder), command
        self._staging = self.folder / _STAGING
        self._names: dict[str, bool] = {}  # whether each holds participant ids
        self._adopted: dict[str, list[str]] = {}

    def adopt(self, names: Iterable[str]) -> None:
        """Take unrecorded files as this command's own. The caller has made sure that they are."""
        self._adopted |= {name: [checksum(self.folder / name)] for name in names}

    def _earlier(self, record: Record) -> dict[str, list[str]]:
        return self._adopted | record.get(self.command or "", {})

    def is_empty(self) -> bool:
        """Whether the folder holds nothing, but perhaps what a killed run left."""
        return not self.folder.exists() or all(
            path.name in (_STAGING, _LOCK) for path in self.folder.iterdir()
        )

    def check(self, names: Iterable[str] = (), inputs: Iterable[Path] = ()) -> None:
        """Refuse now what would be refused at the end, so that nobody waits in vain.

        ``names`` are files that the run will write, and ``inputs`` those that it reads.
        """
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file. --out takes a folder.")
        record = read_record(self.folder)
        earlier = self._earlier(record)
        replaced = {self.folder.resolve() / name for name in earlier}
        for path in inputs:
            if path.resolve() in replaced or path.resolve() == self.folder.resolve():
                raise InputError(
                    f"Results in {self.folder} would replace or mix with {path}. "
                    "Choose another --out."
                )
        for name in dict.fromkeys([*names, *earlier]):
            path = self.folder / name
            if not os.path.lexists(path) or (name in earlier and checksum(path) in earlier[name]):
                continue
            writers = [command for command, files in record.items() if name in files]
            if name in earlier:
                cause = "has been edited"
            elif writers:
                cause = f"was written by lightness {writers[0]}"
            elif self.command:
                cause = f"exists already, and no record says that lightness {self.command} wrote it"
            else:
                cause = "exists already"
            raise InputError(
                f"{path} {cause}, so it is kept and nothing was written. Move it away, or choose "
                "another folder."
            )

    def __enter__(self) -> Self:
        self.check()
        self._is_new = not self.folder.exists()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.folder / _LOCK)  # a second run waits for the first
        self._lock.acquire()
        try:
            shutil.rmtree(self._staging, ignore_errors=True)  # what a killed run left
            (self._staging / "files").mkdir(parents=True)
            (self._staging / ".gitignore").write_text("*\n")
        except OSError:
            self._clean_up()
            raise
        return self

    def path(self, name: str, private: bool = False) -> Path:
        """Where to write the file ``name``, for a library that takes a path.

        git is told to ignore a ``private`` file before it is moved into place.
        """
        self._names[name] = private
        path = self._staging / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name: str, content: bytes | str, private: bool = False) -> None:
        data = content.encode() if isinstance(content, str) else content
        self.path(name, private).write_bytes(data)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        try:
            if error is None:
                self._move_into_place()
        finally:
            self._clean_up()
        if isinstance(error, OSError):
            raise InputError(
                f"Nothing was written to {self.folder}, and what it held is unchanged: {error}"
            ) from error

    def _move_into_place(self) -> None:
        staged = {name: self._staging / "files" / name for name in self._names}
        self.check(staged)
        for name in staged:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        private = [name for name, is_private in self._names.items() if is_private]
        keep_out_of_git(self.folder, map(git_pattern, private))

        record = read_record(self.folder)
        old = self._earlier(record)
        new = {name: [checksum(path)] for name, path in staged.items()}
        # Were the run killed from here on, the next one would know both versions as its own.
        self._save(record, {name: old.get(name, []) + new.get(name, []) for name in old | new})
        for name in old.keys() - new.keys():
            (self.folder / name).unlink(missing_ok=True)
        for name, path in staged.items():
            path.replace(self.folder / name)
        self._save(record, new)

    def _save(self, record: Record, files: dict[str, list[str]]) -> None:
        if self.command:
            others = {
                command: {name: sums for name, sums in theirs.items() if name not in files}
                for command, theirs in record.items()
            }
            text = json.dumps(others | {self.command: files}, indent=1, sort_keys=True)
            replace_file(self.folder / RECORD, text.encode())

    def _clean_up(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._lock.release()
        (self.folder / _LOCK).unlink(missing_ok=True)
        if self._is_new and not any(self.folder.iterdir()):
            self.folder.rmdir()


def read_record(folder: Path) -> Record:
    """What commands have written to a folder. A damaged record vouches for nothing."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {
            command: {name: list(sums) for name, sums in files.items() if _is_within(folder, name)}
            for command, files in record.items()
        }
    except (OSError, ValueError, AttributeError, TypeError):
        return {}


def _is_within(folder: Path, name: str) -> bool:
    return (folder / name).is_relative_to(folder) and ".." not in (folder / name).parts


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16] if path.is_file() else ""


def replace_file(path: Path, content: bytes) -> None:
    """Give one file new content, whole or not at all."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def git_pattern(name: str) -> str:
    """The pattern that matches this file alone."""
    return re.sub(r"[\\*?\[\] ]", r"\\\g<0>", str(PurePosixPath(name)))


def keep_out_of_git(folder: Path, patterns: Iterable[str]) -> None:
    """Add to the folder's .gitignore. It is only appended to, so its encoding does not matter."""
    path = folder / ".gitignore"
    present = path.read_bytes().splitlines() if path.exists() else []
    lines = [line for pattern in patterns if (line := f"/{pattern}".encode()) not in present]
    if lines:
        with path.open("ab") as file:
            file.write(b"\n".join([b"", b"# These hold participant ids.", *lines, b""]))
