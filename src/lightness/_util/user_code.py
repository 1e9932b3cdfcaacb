"""A function from one of the user's own Python files, named as ``path/to/file.py:function``."""

import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lightness._util.errors import InputError, suggestion


def load_function(reference: str, folder: Path = Path()) -> Callable[..., Any]:
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(f"{reference}: write it as path/to/file.py:function.")
    path = folder / file
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if str(path.resolve().parent) not in sys.path:  # so that it can import its neighbours
        sys.path.append(str(path.resolve().parent))
    try:
        names = runpy.run_path(str(path))
    except Exception as error:
        raise InputError(f"{path} failed to load: {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        functions = [key for key, value in names.items() if callable(value)]
        raise InputError(f"{path} has no function {name!r}. {suggestion(name, functions)}")
    return names[name]
