"""Calls to stimupy. Its dicts go no further than this module."""

import pkgutil
import warnings
from functools import cache
from importlib.metadata import version
from typing import Any

import joblib
import numpy as np
from platformdirs import user_cache_path

from lightness._util.errors import InputError
from lightness.stimuli.stimulus import Drawing

MURRAY_WHITE_CD_M2 = 89.0  # his white paper, which the display's white stands in for


def call_stimupy(function: str, /, **arguments: Any) -> Drawing:
    """Draw ``stimupy.<function>(**arguments)``. Pictures are kept in the user's cache folder."""
    return _memory().cache(_draw)(function, arguments, version("stimupy"))


@cache
def _memory() -> joblib.Memory:
    return joblib.Memory(user_cache_path("lightness") / "stimuli", compress=1, verbose=0)


def _draw(function: str, arguments: dict[str, Any], release: str) -> Drawing:
    module, _, name = function.rpartition(".")
    if module.split(".")[0] not in ("stimuli", "papers"):
        raise InputError(
            f"{function!r} must start with 'stimuli.' or 'papers.', as in 'stimuli.sbcs.basic'."
        )
    # stimupy warns about every rounded pixel, and its checkerboards change the warning filters.
    with warnings.catch_warnings(record=True):
        warnings.simplefilter("ignore")
        try:
            result = pkgutil.resolve_name(f"stimupy.{module}:{name}")(**arguments)
            luminance, labels = result["img"], result["target_mask"]
            width_deg = float(np.ravel(result["visual_size"])[-1])
        except Exception as error:
            raise InputError(f"stimupy.{function}: {type(error).__name__}: {error}") from error
    if module == "papers.murray2020":
        # stimupy stretches each figure to 0..1, which destroys the ratios between and within them.
        low, high = result["original_range"]
        luminance = (low + (high - low) * luminance) / MURRAY_WHITE_CD_M2
    return Drawing(
        np.asarray(luminance, dtype=float),
        np.asarray(labels, dtype=np.int16),
        width_deg,
        origin=f"stimupy {release}, {function}",
    )
