"""Models by name."""

import inspect
import pkgutil
from typing import Any

from lightness._util.errors import InputError, suggestion
from lightness.models.interface import Model

# Imported when asked for, so that nobody waits for a model that they do not use.
_CLASSES = {
    "odog": "odog.family:Odog",
    "lodog": "odog.family:Lodog",
    "flodog": "odog.family:Flodog",
    "highpass": "highpass:HighPass",
    "retinex": "retinex:Retinex",
    "mir": "mir.optimum:Mir",
    "mir-bp": "mir.belief:MirBp",
    "odog-murray": "odog.murray:MurrayOdog",
}
MODEL_NAMES = ("odog", "lodog", "flodog", "highpass", "retinex", "mir", "mir-bp")


def get_model(name: str, **parameters: Any) -> Model:
    """A built-in model: one of ``MODEL_NAMES``, or ``odog-murray`` for his variant of ODOG."""
    if name not in _CLASSES:
        raise InputError(f"Unknown model {name!r}. {suggestion(name, _CLASSES)}")
    kind = pkgutil.resolve_name(f"lightness.models.{_CLASSES[name]}")
    known = inspect.signature(kind).parameters
    for key in parameters.keys() - known:
        raise InputError(f"{name} has no parameter {key!r}. {suggestion(key, known)}")
    return kind(**parameters)
