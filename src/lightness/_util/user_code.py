"""A function from one of the user's own Python files, named as ``path/to/file.py:function``.

The file's folder is imported as a package of its own, in which ``import utils`` means the
``utils.py`` beside it. So two folders never share a helper, as they would on ``sys.path``.
"""

import builtins
import hashlib
import importlib.util
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import update_wrapper
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from platformdirs import user_cache_path

from lightness._util.errors import InputError, suggestion

_PREFIX = "_lightness_user_"
_loading = threading.RLock()


class UserFunction:
    """Calls the function, and has its signature and attributes. It is pickled as its file's path,
    so that a worker process loads it in the same way."""

    def __init__(self, function: Callable[..., Any], path: Path, name: str) -> None:
        update_wrapper(self, function, updated=())
        self.function, self.path, self.__name__ = function, path, name

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.function, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_function, (f"{self.path}:{self.__name__}",)

    def __repr__(self) -> str:
        return f"{self.path.name}:{self.__name__}"


def load_function(reference: str, folder: Path = Path(), *, afresh: bool = False) -> UserFunction:
    """The file runs again once a Python file of its folder is edited, or always if ``afresh``."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(f"{reference}: write it as path/to/file.py:function.")
    path = folder / file
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        with _loading:
            names = vars(_module(path.resolve(), afresh))
    except Exception as error:
        raise InputError(f"{path} failed to load.\n{user_traceback(error)}") from error
    if not callable(names.get(name)):
        functions = [key for key, value in names.items() if callable(value)]
        raise InputError(f"{path} has no function {name!r}. {suggestion(name, functions)}")
    return UserFunction(names[name], path.resolve(), name)


def user_traceback(error: BaseException) -> str:
    """The error as Python shows it, without the frames that are ours."""
    ours = (str(Path(__file__).parents[1]), str(Path(importlib.__file__).parent), "<frozen")
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    return "".join(traceback.format_list(frames) + traceback.format_exception_only(error)).rstrip()


def _module(path: Path, afresh: bool) -> ModuleType:
    package = _package_name(path.parent)
    if afresh:
        for name in [name for name in sys.modules if name.startswith(package)]:
            del sys.modules[name]
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    if package not in sys.modules:
        sys.modules[package] = module_from_spec(ModuleSpec(package, None, is_package=True))
        sys.modules[package].__path__ = [str(path.parent)]
    name = f"{package}.{path.stem.replace('.', '_')}"
    if name not in sys.modules:
        loader: Any = _Loader(name, str(path))
        spec = spec_from_file_location(name, path, loader=loader)
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _package_name(folder: Path) -> str:
    """The same in every process, as numba's cache needs, until a file is edited."""
    stamps = [(str(f), f.stat().st_mtime_ns, f.stat().st_size) for f in python_files(folder)]
    return _PREFIX + hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


def imported_files(folder: Path) -> set[Path]:
    """The folder's Python files that its functions have imported so far."""
    package = _package_name(folder.resolve())
    modules = [module for name, module in sys.modules.items() if name.startswith(package)]
    return {Path(file) for module in modules if (file := getattr(module, "__file__", None))}


@contextmanager
def watching_data_files(folder: Path) -> Iterator[set[Path]]:
    """A set that gains, at the end, the folder's files other than code that were opened meanwhile.

    Python does not see what a compiled library opens for itself.
    """
    opened: list[str | Path] = []
    is_watching = True

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if is_watching and event == "open" and isinstance(arguments[0], str | Path):
            opened.append(arguments[0])

    files: set[Path] = set()
    sys.addaudithook(note)  # it cannot be removed, only silenced
    try:
        yield files
    finally:
        is_watching = False
    files.update(path for name in opened if _is_data_in(folder, path := Path(name).resolve()))


def _is_data_in(folder: Path, path: Path) -> bool:
    """The folder may also hold Python itself, and hidden caches."""
    if not path.is_relative_to(folder.resolve()) or path.is_relative_to(sys.prefix):
        return False
    parts = path.relative_to(folder.resolve()).parts
    is_hidden = any(part.startswith((".", "__pycache__")) for part in parts)
    return path.is_file() and path.suffix != ".py" and not is_hidden


def python_files(folder: Path) -> list[Path]:
    """Those in the folder, in the folders just below it, and in its packages."""

    def found() -> Iterator[Path]:
        yield from folder.glob("*.py")
        yield from folder.glob("*/*.py")
        for package in folder.glob("*/__init__.py"):
            yield from package.parent.rglob("*.py")

    return sorted({path for path in found() if path.is_file()})


class _Finder:
    """Has ``_Loader`` load every module of a user's package."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (name.startswith(_PREFIX) and path):
            return None
        return FileFinder(path[0], (_Loader, [".py"])).find_spec(name)


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """From the source, since a .pyc file misses an edit within the same second."""
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        package = self.name.partition(".")[0]
        vars(module)["__builtins__"] = vars(builtins) | {
            "__import__": _importer(package, self.name)
        }
        uses_numba = b"numba" in self.get_data(self.path)
        with _numba_cache_of(package) if uses_numba else nullcontext():
            super().exec_module(module)


def _importer(package: str, importing: str) -> Callable[..., ModuleType]:
    """An ``import`` statement that looks in the user's folder first."""
    folder = Path(sys.modules[package].__path__[0])

    def is_neighbour(name: str) -> bool:
        if name in sys.stdlib_module_names or f"{package}.{name}" == importing:
            return False
        if (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file():
            return True
        # A plain folder such as stimuli/ must not hide a library of the same name.
        return (folder / name).is_dir() and not getattr(
            importlib.util.find_spec(name), "origin", None
        )

    def import_(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        first = name.partition(".")[0]
        if level or not is_neighbour(first):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{package}.{first}"]

    if str(folder) not in sys.path:  # for what is imported by name, such as a pickled class
        sys.path.append(str(folder))
    return import_


def _numba_cache_of(package: str) -> AbstractContextManager[object]:
    """numba's cache names its module, so ours would break the user's own ``import`` of the file."""
    from unittest.mock import patch

    import numba

    return patch.object(numba.config, "CACHE_DIR", str(user_cache_path("lightness") / package))
