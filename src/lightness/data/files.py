"""From the paths that a user gives to the files in them, with each one accounted for."""

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from lightness._util import limits
from lightness._util.errors import InputError
from lightness.data.tables import SUFFIXES, Table, parse_table

RESULTS_MARK = "results.json"


@dataclass
class FileRecord:
    """What became of a file. ``reason`` never names a person; ``name`` and ``detail`` may."""

    name: str
    used: bool = False
    reason: str = ""
    detail: str = ""
    problem: str = ""  # damage, which is reported whether the file is used or not

    def skip(self, reason: str, detail: str = "") -> None:
        self.used, self.reason, self.detail = False, reason, detail


def read_tables(paths: Iterable[Path]) -> Iterator[tuple[FileRecord, Table | None]]:
    """Every file under the paths, one at a time, with its table if it has one."""
    first_with: dict[bytes, str] = {}
    for count, (name, size, read, reason) in enumerate(_find(paths), 1):
        limits.require_at_most(count, limits.FILES, "The number of files")
        record, table = FileRecord(name), None
        if reason or PurePosixPath(name).suffix.lower() not in SUFFIXES:
            record.skip(reason or "not a table", "only .csv, .tsv, .txt, .dlm and .xlsx are read")
        else:
            limits.require_at_most(size, limits.FILE_BYTES, f"{name}, size in bytes")
            try:
                content = read()
            except (zipfile.BadZipFile, RuntimeError, zlib.error, EOFError) as error:
                raise InputError(f"{name} cannot be unpacked: {error}") from None
            digest = hashlib.sha256(content).digest()
            if digest in first_with:
                record.skip("identical copy", f"of {first_with[digest]}")
            else:
                first_with[digest] = name
                try:
                    table = parse_table(content, name)
                except limits.OverLimit:
                    raise
                except InputError as error:
                    record.problem = str(error)
                    record.skip("unreadable")
        yield record, table


def _find(paths: Iterable[Path]) -> Iterator[tuple[str, int, Callable[[], bytes], str]]:
    seen = set()
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder.")
        for file, reason in _walk(path) if path.is_dir() else [(path, "")]:
            if file.resolve() in seen:
                continue
            seen.add(file.resolve())
            if file.suffix.lower() == ".zip" and not reason:
                yield from _members(file)
            else:
                yield file.as_posix(), file.stat().st_size, file.read_bytes, reason


def earlier_results(out: Path) -> list[str]:
    """The files that an earlier run says it wrote to this folder."""
    try:
        names = json.loads((out / RESULTS_MARK).read_text("utf-8"))["written"]
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [
        RESULTS_MARK,
        *(n for n in names if re.fullmatch(r"((tables|figures)/)?\w+\.\w+", str(n))),
    ]


def _walk(folder: Path, reason: str = "") -> Iterator[tuple[Path, str]]:
    results = earlier_results(folder)
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name):
            continue
        if path.is_file():
            yield path, "results of an earlier run" if path.name in results else reason
        elif path.is_dir() and not path.is_symlink():
            # The same people under new ids. Such a folder is read only when it is named itself.
            shared = (path / "dataset_description.json").exists()
            yield from _walk(path, "within a shared data set" if shared else reason)


def _is_hidden(name: str) -> bool:
    """What git, macOS and Excel keep for themselves."""
    return name.startswith((".", "~$", "__MACOSX"))


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], bytes], str]]:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError(f"{path} is not a whole zip file. Download it again.") from None
    with archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        limits.require_at_most(len(members), limits.FILES, f"{path}, number of files")
        unpacked = sum(member.file_size for member in members)
        limits.require_at_most(unpacked, limits.UNPACKED_BYTES, f"{path}, unpacked bytes")
        for member in members:
            if not member.is_dir() and not any(
                map(_is_hidden, PurePosixPath(member.filename).parts)
            ):
                name = f"{path.as_posix()}/{member.filename}"
                yield name, member.file_size, partial(archive.read, member), ""
