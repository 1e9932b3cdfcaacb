"""Probe a user's model before a long run, and name the fix for what is wrong."""

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import CannotRun, InputError
from lightness._util.user_code import user_traceback
from lightness.models.interface import Model, checked_output


def run_model(model: Model, luminance: Array, pixels_per_degree: float, name: str) -> Array:
    """Run a model on its own copy of the image, and check what it did."""
    given = luminance.copy()
    try:
        output = model(given, pixels_per_degree)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"Model {name} failed on an image of shape {luminance.shape}.\n"
            f"{user_traceback(error)}\nA model is called as model(luminance, pixels_per_degree), "
            "and raises lightness.CannotRun for an image that it cannot take."
        ) from error
    if not np.array_equal(given, luminance):
        raise InputError(
            f"Model {name} changed its input. Start it with `luminance = luminance.copy()`."
        )
    return checked_output(output, luminance.shape, f"Model {name}")


def check_model(model: Model, name: str = "under test") -> None:
    """Raise ``InputError`` unless the model leaves its input alone and returns a finite map."""
    if isinstance(model, type):
        raise InputError(f"Model {name} is a class. Give an instance of it, as in {name}().")
    probe = np.full((64, 96), 3.0)  # wider than high, to catch swapped axes
    probe[:, 48:] = 89.0
    probe[24:40, 16:32] = probe[24:40, 64:80] = 46.0
    try:
        run_model(model, probe, 8.0, name)
    except CannotRun:
        return  # it may take only the study's images, on which it gets the same checks
