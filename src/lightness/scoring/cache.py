"""Results of built-in models, kept between runs under a key that holds all they depend on.

A user's model may depend on any file, library or variable, so its results are never kept.
"""

import hashlib
import json
import pickle
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from lightness.scoring.named_models import NamedModel
from lightness.scoring.presentation import View


def default_folder() -> Path:
    return user_cache_path("lightness") / "models"


def model_key(model: NamedModel) -> str | None:
    """None for a model of which we cannot tell that it is the same next time."""
    source, kind = model.source, type(model.source)
    if not model.is_ours or not is_dataclass(source):
        return None
    try:
        parameters = json.dumps(asdict(source), sort_keys=True)
    except TypeError:  # saved maps, or a parameter that is no plain value
        return None
    return f"{_code()} {kind.__module__}.{kind.__name__} {parameters} {model.size_factor}"


def view_key(view: View) -> str:
    digest = hashlib.sha256(f"{view.luminance.shape} {float(view.pixels_per_degree)!r}".encode())
    for array in (view.luminance, np.packbits(view.lighter), np.packbits(view.darker)):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def file_for(folder: Path, *keys: object) -> Path:
    name = hashlib.sha256(repr(keys).encode()).hexdigest()[:40]
    return folder / name[:2] / name[2:]


def read(path: Path) -> Any:
    """None unless the file is there and whole."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, result = content[:32], content[32:]
    return pickle.loads(result) if checksum == hashlib.sha256(result).digest() else None


def write(path: Path, result: object) -> None:
    content = pickle.dumps(result)
    with suppress(OSError):  # it only costs time
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(content).digest() + content)


@cache
def _code() -> str:
    """Every file that a result passes through, and the libraries beneath them."""
    digest = hashlib.sha256()
    for part in ("models", "scoring", "_util"):
        for path in sorted((Path(__file__).parents[1] / part).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    libraries = [version(name) for name in ("numpy", "scipy", "numba", "pillow")]
    return f"{digest.hexdigest()} {libraries}"
