"""``apply``: one model on one image."""

from functools import partial
from pathlib import Path

import numpy as np

from lightness._util.arrays import Array
from lightness._util.errors import InputError
from lightness.report.model_plots import model_output
from lightness.report.style import png
from lightness.scoring.entrants import entrants_for
from lightness.scoring.readings import DefaultReading, View
from lightness.stimuli.image_files import Levels, read_luminance
from lightness.study import load_study
from lightness.study.scoring_settings import ScoringSettings


def apply_model(
    model: str,
    image: str | Path,
    out: str | Path | None = None,
    *,
    width_deg: float = 16.0,
    levels: Levels = "encoded",
) -> Array:
    """A model's output for an image file, shown with black at 3 and white at 89 cd/m2."""
    if not 0 < width_deg <= 180:
        raise InputError(f"width_deg must be above 0 and at most 180, not {width_deg}.")
    entrants = entrants_for([model], DefaultReading(load_study("kobayashi-shapiro-1")))
    if len(entrants) != 1 or not entrants[0].is_model:
        raise InputError(f"{model} is not one model. Give a name, or file.py:function.")
    picture, origin = read_luminance(Path(image), levels)
    luminance = (
        picture if Path(image).suffix.lower() == ".npy" else ScoringSettings().in_cd_m2(picture)
    )
    nowhere = np.zeros(luminance.shape, bool)
    output = entrants[0].run(
        View(luminance, np.atleast_1d(luminance).shape[-1] / width_deg, nowhere, nowhere)
    )
    if out is not None:
        images = {f"{origin}; cd/m²".replace(", ", "\n"): luminance, entrants[0].name: output}
        if hasattr(entrants[0].source, "interpret"):
            images["illuminance (lux)"] = np.pi * luminance / output
        Path(out).mkdir(parents=True, exist_ok=True)
        stem = Path(out) / f"{Path(image).stem}_{entrants[0].name}"
        np.save(f"{stem}.npy", output)
        Path(f"{stem}.png").write_bytes(png(partial(model_output, images)))
    return output
