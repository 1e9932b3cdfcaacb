"""Calls to stimupy. Its dicts go no further than this module.

stimupy takes seconds to import and to draw. So the large built-in figures come with the package, as
``stimuli.store_builtins`` saved them, and other pictures are kept in the user's cache folder.
"""

import hashlib
import io
import pkgutil
import warnings
import zipfile
import zlib
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from lightness._util import limits
from lightness._util.errors import InputError
from lightness._util.writing import replace_file
from lightness.stimuli.packing import Packed, pack, unpack
from lightness.stimuli.stimulus import Drawing, require_size
from lightness.stimuli.stimupy_repairs import repair_stimupy

MURRAY_WHITE_CD_M2 = 89.0  # his white paper, which the display's white stands in for
STIMUPY_VERSION = "1.2.0"  # its pictures must not change under a running study
STORED = Path(__file__).with_name("stored")


def call_stimupy(function: str, /, **arguments: Any) -> Drawing:
    """The picture of ``stimupy.<function>(**arguments)``."""
    stored = STORED / f"{function}.npz"
    if not arguments and stored.is_file():
        return _from_file(stored)
    call = repr((function, sorted(arguments.items()), STIMUPY_VERSION))
    name = hashlib.sha256(call.encode()).hexdigest()[:24]
    cached = user_cache_path("lightness") / "stimuli" / f"{name}.npz"
    with suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error):
        return _from_file(cached)
    drawing = draw_with_stimupy(function, arguments)
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        replace_file(cached, as_bytes(drawing))
    return drawing


def as_bytes(drawing: Drawing) -> bytes:
    arrays: dict[str, Any] = {
        f"{image}_{part}": array
        for image in ("luminance", "labels")
        for part, array in pack(getattr(drawing, image))._asdict().items()
    }
    content = io.BytesIO()
    np.savez_compressed(content, width_deg=drawing.width_deg, origin=drawing.origin, **arrays)
    return content.getvalue()


def _from_file(path: Path) -> Drawing:
    with path.open("rb") as file, np.load(file) as arrays:
        luminance, labels = (
            unpack(Packed(*(arrays[f"{image}_{part}"] for part in Packed._fields)))
            for image in ("luminance", "labels")
        )
        return Drawing(luminance, labels, float(arrays["width_deg"]), origin=str(arrays["origin"]))


def draw_with_stimupy(function: str, arguments: dict[str, Any]) -> Drawing:
    module, _, name = function.rpartition(".")
    if module.split(".")[0] not in ("stimuli", "papers"):
        raise InputError(
            f"{function!r} must start with 'stimuli.' or 'papers.', as in 'stimuli.sbcs.basic'."
        )
    if STIMUPY_VERSION not in (found.version for found in distributions(name="stimupy")):
        raise InputError(
            f"This picture needs stimupy {STIMUPY_VERSION}. Install it with\n"
            f"  pip install --no-deps stimupy=={STIMUPY_VERSION}"
        )
    # stimupy warns about every rounded pixel, and its checkerboards change the warning filters.
    with warnings.catch_warnings(record=True):
        warnings.simplefilter("ignore")
        repair_stimupy()
        try:
            result = _within_limit(pkgutil.resolve_name(f"stimupy.{module}:{name}"), arguments)
            luminance, labels = np.asarray(result["img"], dtype=float), result["target_mask"]
            width_deg = float(np.ravel(result["visual_size"])[-1])
        except limits.OverLimit:
            raise
        except Exception as error:
            raise InputError(f"stimupy.{function}: {type(error).__name__}: {error}") from error
    if module == "papers.murray2020":
        # stimupy stretches each figure to 0..1, which destroys the ratios between and within them.
        low, high = result["original_range"]
        luminance = (low + (high - low) * luminance) / MURRAY_WHITE_CD_M2
    origin = f"stimupy {STIMUPY_VERSION}, {function}"
    return Drawing(luminance, np.asarray(labels, dtype=np.int16), width_deg, origin=origin)


def _within_limit(draw: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    """Stop stimupy as soon as it has worked out a size that is too large, before it draws."""
    from unittest.mock import patch

    from stimupy.utils import resolution

    validate_shape = resolution.validate_shape

    def checked(shape: Any) -> Any:
        valid = validate_shape(shape)
        require_size(valid.height or 1, valid.width or 1, "Lower ppd or visual_size.")
        return valid

    with patch.object(resolution, "validate_shape", checked):
        return draw(**arguments)
