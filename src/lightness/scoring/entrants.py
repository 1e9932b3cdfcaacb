"""What can be scored: a model, a folder of its saved outputs, or a rule of thumb."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError, listing, suggestion
from lightness._util.user_code import load_function
from lightness.models import MODEL_NAMES, Model, check_model
from lightness.models.checker import run_model
from lightness.models.interface import checked_output
from lightness.models.saved_maps import SavedMaps
from lightness.scoring.readings import DefaultReading, View, on_canvas

Models: TypeAlias = str | Sequence[str] | Mapping[str, Model]

BASELINES = {"always-contrast": -1, "always-assimilation": 1}


@dataclass(frozen=True)
class Entrant:
    """``source`` is a model, its saved maps, or the sign of a baseline."""

    name: str
    source: Model | SavedMaps | int

    @property
    def is_model(self) -> bool:
        """Whether it can take images that are not the study's own."""
        return callable(self.source)

    def shown(self, bare: View) -> View:
        """A model with ``reads_grids = True`` takes Murray's figures a pixel a cell."""
        return bare if getattr(self.source, "reads_grids", False) else on_canvas(bare)

    def run(self, view: View, stimulus: str = "") -> Array:
        if isinstance(self.source, SavedMaps):
            where = f"The map of {stimulus} in {self.source.folder}"
            return checked_output(self.source.load(stimulus), view.luminance.shape, where)
        if isinstance(self.source, int):
            return self.source * _surrounds(view)
        return run_model(self.source, view.luminance, view.pixels_per_degree, self.name)


def _surrounds(view: View) -> Array:
    """Each target painted with the mean luminance that touches it."""
    from scipy.ndimage import binary_dilation

    painted = np.array(view.luminance)
    for target in (view.lighter, view.darker):
        painted[target] = view.luminance[binary_dilation(target) & ~target].mean()
    return painted


def entrants_for(models: Models, reading: DefaultReading) -> list[Entrant]:
    """From names, ``all``, ``none``, ``file.py:function`` or folders; or a dict of callables."""
    if isinstance(models, Mapping):
        for name, model in models.items():
            check_model(model, name)
        return [Entrant(name, model) for name, model in models.items()]
    words = [word.strip() for word in models.split(",")] if isinstance(models, str) else models
    found: dict[str, Entrant] = {}
    for word in dict.fromkeys(n for w in words for n in (MODEL_NAMES if w == "all" else [str(w)])):
        if word not in ("", "none"):
            entrant = _entrant(word, reading)
            if entrant.name in found:
                raise InputError(f"Two models are named {entrant.name!r}. Rename one of them.")
            found[entrant.name] = entrant
    return list(found.values())


def _entrant(word: str, reading: DefaultReading) -> Entrant:
    if word.lower() in (*MODEL_NAMES, "odog-murray"):
        return Entrant(word.lower(), reading.model(word.lower()))
    if word in BASELINES:
        return Entrant(word, BASELINES[word])
    if Path(word).is_dir():
        maps, names = SavedMaps(Path(word)), reading.study.names()
        if not any(map(maps.files, names)):
            raise InputError(
                f"{word} has no .npy or .mat file named after any of {listing(names)}."
            )
        return Entrant(Path(word).resolve().name, maps)
    if ".py" in word:
        model, name = load_function(word), word.rpartition(":")[2]
        check_model(model, name)
        return Entrant(name, model)
    raise InputError(
        f"Unknown model {word!r}. {suggestion(word, MODEL_NAMES)} Your own is given as "
        "file.py:function, or as a folder of saved maps."
    )
