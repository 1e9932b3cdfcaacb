"""From the paths that a user gives to the files in them. A zip is read as the folder it holds."""

import io
import json
import os
import posixpath
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lightness._util import limits
from lightness._util.errors import InputError

RESULTS_MARK = "results.json"
SHARED_MARK = "dataset_description.json"
_MOST_NESTED_ZIPS = 3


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

    def use(self) -> None:
        self.used, self.reason, self.detail = True, "", ""


class File(NamedTuple):
    """``name`` starts at the path that was given, so it does not show where that lies."""

    name: str
    size_bytes: int
    read: Callable[[], bytes]
    not_data: str = ""  # why, if the file's place already shows that it is no data


def find_files(paths: Sequence[Path]) -> Iterator[File]:
    """Every file under the paths."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder.")
    places = list(dict.fromkeys(path.resolve() for path in paths))
    listings = [_list(place, name) for place, name in zip(places, _names(places), strict=True)]
    limits.require_at_most(sum(map(len, listings)), limits.FILES, "The number of files")
    for files in listings:
        yield from _with_zips_opened(_marked(files), depth=0)


def _names(places: list[Path]) -> list[str]:
    """Each path's last part or, where two would be the same, as much more as tells them apart."""
    names = [place.name for place in places]
    if max(Counter(names).values(), default=0) <= 1:
        return names
    common = os.path.commonpath(places)
    return [place.relative_to(common).as_posix() for place in places]


def _list(place: Path, name: str) -> list[File]:
    if not place.is_dir():
        return [File(name, place.stat().st_size, place.read_bytes)]
    files: list[File] = []
    for folder, subfolders, names in os.walk(place):
        subfolders[:] = [subfolder for subfolder in subfolders if not _is_hidden(subfolder)]
        limits.require_at_most(len(files) + len(names), limits.FILES, "The number of files")
        within = PurePosixPath(name, *Path(folder).relative_to(place).parts)
        for path in (Path(folder, file) for file in names if not _is_hidden(file)):
            if path.is_file():
                files.append(File(str(within / path.name), path.stat().st_size, path.read_bytes))
    return files


def _is_hidden(name: str) -> bool:
    """What git, macOS and Excel keep for themselves."""
    return name.startswith((".", "~$", "__MACOSX"))


def top_folder(files: Sequence[File]) -> PurePosixPath:
    """The deepest folder that holds all of these."""
    folders = {file.name.rpartition("/")[0] for file in files}
    return PurePosixPath(posixpath.commonpath(list(folders)) if folders else "")


def _marked(files: list[File]) -> list[File]:
    """The files in order, with earlier results and shared copies of the data marked as such."""
    top = top_folder(files)
    results, shared = set(), []
    for file in files:
        folder, _, name = file.name.rpartition("/")
        if name == RESULTS_MARK and file.size_bytes <= limits.FILE_BYTES:
            results |= {f"{folder}/{written}" for written in _written(file)}
        # The same people under new ids. They are read only if there is nothing else.
        if name == SHARED_MARK and PurePosixPath(folder) != top:
            shared.append(f"{folder}/")

    def marked(file: File) -> File:
        if file.name in results:
            return file._replace(not_data="results of an earlier run")
        if file.name.startswith(tuple(shared)):
            return file._replace(not_data="within a shared data set")
        return file

    return sorted(map(marked, files), key=lambda file: file.name.split("/"))


def _written(results: File) -> list[str]:
    try:
        return [RESULTS_MARK, *json.loads(results.read())["written"]]
    except (ValueError, KeyError, TypeError):
        return []  # another program's file of that name


def _with_zips_opened(files: list[File], depth: int) -> Iterator[File]:
    for file in files:
        if file.not_data or not file.name.lower().endswith(".zip"):
            yield file
            continue
        limits.require_at_most(depth + 1, _MOST_NESTED_ZIPS, f"{file.name}, zips within zips")
        yield from _with_zips_opened(_marked(zip_members(file)), depth + 1)


def zip_members(zipped: File) -> list[File]:
    limits.require_at_most(zipped.size_bytes, limits.UNPACKED_BYTES, f"{zipped.name}, bytes")
    try:
        archive = zipfile.ZipFile(io.BytesIO(zipped.read()))
    except zipfile.BadZipFile:
        raise InputError(f"{zipped.name} is not a whole zip file. Download it again.") from None
    members = archive.infolist()
    limits.require_at_most(len(members), limits.FILES, f"{zipped.name}, number of files")
    unpacked = sum(member.file_size for member in members)
    limits.require_at_most(unpacked, limits.UNPACKED_BYTES, f"{zipped.name}, unpacked bytes")

    def unpack(member: zipfile.ZipInfo) -> bytes:
        try:
            return archive.read(member)
        except (zipfile.BadZipFile, RuntimeError, zlib.error, EOFError) as error:
            raise InputError(
                f"{zipped.name}/{member.filename} cannot be unpacked: {error}"
            ) from None

    files = []
    for member in members:
        parts = PurePosixPath(member.filename.replace("\\", "/").lstrip("/")).parts
        if not member.is_dir() and not any(map(_is_hidden, parts)):
            name = "/".join([zipped.name, *parts])
            files.append(File(name, member.file_size, partial(unpack, member)))
    return files
