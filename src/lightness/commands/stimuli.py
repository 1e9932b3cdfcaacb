"""``stimuli``: draw and check a study's pictures."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.io import savemat

from lightness._util import progress
from lightness._util.errors import InputError
from lightness._util.text import name_key
from lightness.data.spreadsheet import write_csv
from lightness.experiments.display import assumed_display
from lightness.experiments.layout import THINNEST_TARGET_PX, Layout
from lightness.report import contact_sheet
from lightness.report.style import png
from lightness.scoring.readings import DefaultReading
from lightness.study import StudyLike, load_study

SMALL_SCREEN_PX = 768


def draw_stimuli(study: StudyLike, out: str | Path = "lightness-stimuli") -> pd.DataFrame:
    """Check the stimuli, and write images, masks, the models' inputs and a contact sheet.

    Returns stimuli.csv, which says how each was made and how thin its targets get.
    """
    study, folder = load_study(study), Path(out)
    for entry in study.settings.stimuli:
        for file in filter(None, (entry.image, entry.mask)):
            if (study.folder / file).resolve().parent in (
                (folder / kind).resolve() for kind in ("images", "masks")
            ):
                raise InputError(f"{folder} holds the study's own {file}. Choose another --out.")
    layout, reading, rows = Layout(study, assumed_display(study)), DefaultReading(study), []
    for name in progress.track(study.names(), "Drawing the stimuli"):
        study.stimulus(name)
    for kind in ("images", "masks", "model-inputs"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for stimulus in study.stimuli:
        stem = (
            stimulus.name
            if stimulus.name.replace("-", "_").isidentifier()
            else name_key(stimulus.name)
        )
        Image.fromarray(layout.images[stimulus.name]).save(folder / "images" / f"{stem}.png")
        Image.fromarray((128 * stimulus.lighter + 255 * stimulus.darker).astype(np.uint8)).save(
            folder / "masks" / f"{stem}.png"
        )
        view = reading.view(stimulus)
        inputs = {"luminance": view.luminance, "pixels_per_degree": view.pixels_per_degree}
        savemat(folder / "model-inputs" / f"{stem}.mat", inputs, do_compression=True)
        rows.append(
            {
                "stimulus": stimulus.name,
                "role": stimulus.role,
                "width_deg": stimulus.width_deg,
                "lighter": stimulus.luminance[stimulus.lighter].mean(),
                "darker": stimulus.luminance[stimulus.darker].mean(),
                "thinnest_px": layout.thickness(stimulus) * SMALL_SCREEN_PX,
                "origin": stimulus.origin,
                "citation": stimulus.citation,
            }
        )
    table = pd.DataFrame(rows)
    table["large_enough"] = table["thinnest_px"] >= THINNEST_TARGET_PX
    write_csv(table, folder / "stimuli.csv")
    (folder / "contact_sheet.png").write_bytes(png(partial(contact_sheet.contact_sheet, layout)))
    layout.check_display()
    return table
