"""What each model predicts for each figure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lightness._util import progress
from lightness._util.arrays import Array
from lightness._util.errors import CannotRun
from lightness.scoring.entrants import Entrant
from lightness.scoring.readings import DefaultReading, View

TIE = 1e-5  # of the output's SD: above single-precision rounding, far below any real effect
MARGINAL = 0.01  # of the model's largest effect
_THUMBNAIL_PX = 128


class Effect(NamedTuple):
    """``effect`` is the mean output on the target that should look lighter, minus the other's."""

    effect: float
    lighter: float
    darker: float
    tie_within: float


class Predictions(NamedTuple):
    """``effects`` is by model and figure, with NaN and a ``note`` where a model cannot run."""

    effects: pd.DataFrame
    maps: dict[tuple[str, str], Array]  # small copies of the outputs, to look at


def effect_in(output: Array, view: View) -> Effect:
    lighter, darker = float(output[view.lighter].mean()), float(output[view.darker].mean())
    within = TIE * float(output.std()) + 1e-12 * abs(lighter)
    return Effect(
        lighter - darker if abs(lighter - darker) > within else 0.0, lighter, darker, within
    )


def thumbnail(image: Array) -> Array:
    step = max(1, min(image.shape) // _THUMBNAIL_PX)
    return image[step // 2 :: step, step // 2 :: step].copy()


def predict(
    entrants: Sequence[Entrant], reading: DefaultReading, names: Sequence[str]
) -> Predictions:
    rows, maps = {}, {}
    for name in progress.track(names, f"Running the models on {reading.study.name}"):
        bare = reading.bare(reading.study.stimulus(name))
        for entrant in entrants:
            view = entrant.shown(bare)
            try:
                output = entrant.run(view, name)
            except CannotRun as error:
                rows[entrant.name, name] = (*[np.nan] * 4, f"cannot run: {error}")
            else:
                rows[entrant.name, name] = (*effect_in(output, view), "")
                maps[entrant.name, name] = thumbnail(output[view.figure])
                if hasattr(entrant.source, "interpret"):  # reflectance implies the light
                    light = np.pi * view.luminance / output
                    maps[f"{entrant.name} illuminance", name] = thumbnail(light[view.figure])
    index = pd.MultiIndex.from_product(
        [[e.name for e in entrants], names], names=["model", "illusion"]
    )
    effects = pd.DataFrame([rows[key] for key in index], index, [*Effect._fields, "note"])
    size = effects["effect"].abs()
    effects["marginal"] = (size > 0) & (
        size < MARGINAL * size.groupby(level="model").transform("max")
    )
    return Predictions(effects, maps)


def by_model(effects: pd.DataFrame, column: str = "effect") -> pd.DataFrame:
    """One column of the effects as illusions x models, both in their own order."""
    models, illusions = (effects.index.unique(level) for level in ("model", "illusion"))
    return effects[column].unstack("model").loc[illusions, models]
