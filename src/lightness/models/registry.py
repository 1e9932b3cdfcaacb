"""Models by name."""

import inspect
import pkgutil
from typing import Any

from lightness._util.errors import InputError, suggestion
from lightness.models.interface import Model

# To add a model, write its module and name its class here. A class is imported when it is asked
# for, so that nobody waits for a model that they do not use.
_MODELS = {
    "odog": "odog.family:Odog",
    "lodog": "odog.family:Lodog",
    "flodog": "odog.family:Flodog",
    "dakin-bex": "dakin_bex:DakinBex",
    "biwam": "biwam:Biwam",
    "domijan": "domijan:Domijan",
    "highpass": "highpass:HighPass",
    "retinex": "retinex:Retinex",
    "mir": "mir.optimum:Mir",
    "mir-bp": "mir.belief:MirBp",
    "hybrid": "hybrid:Hybrid",
}
# One paper's own version of a model. It can be asked for by name, but is not among "all".
_VARIANTS = {"odog-murray": "odog.murray:MurrayOdog"}

MODEL_NAMES = tuple(_MODELS)
VARIANT_NAMES = tuple(_VARIANTS)


def get_model(name: str, **parameters: Any) -> Model:
    """A built-in model: one of ``MODEL_NAMES``, or ``odog-murray`` for his variant of ODOG."""
    classes = _MODELS | _VARIANTS
    if name not in classes:
        raise InputError(f"Unknown model {name!r}. {suggestion(name, classes)}")
    model_class = pkgutil.resolve_name(f"lightness.models.{classes[name]}")
    known = inspect.signature(model_class).parameters
    unknown = [key for key in parameters if key not in known]
    if unknown:
        advice = suggestion(unknown[0], known) if known else "It has none."
        raise InputError(f"{name} has no parameter {unknown[0]!r}. {advice}")
    return model_class(**parameters)
