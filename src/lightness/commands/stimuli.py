"""``stimuli``: draw and check a study's pictures."""

from functools import partial
from pathlib import Path

import pandas as pd
from PIL import Image
from scipy.io import savemat

from lightness._util import progress
from lightness._util.text import stimulus_stem
from lightness._util.writing import Output
from lightness.data.spreadsheet import write_csv
from lightness.experiments.display import assumed_display
from lightness.experiments.layout import THINNEST_TARGET_PX, Layout
from lightness.report.contact_sheet import contact_sheet, thumbnail
from lightness.report.style import png
from lightness.scoring.presentation import Presentation
from lightness.stimuli.showing import mask_codes
from lightness.study import StudyLike, load_study

SMALL_SCREEN_PX = 768


def draw_stimuli(study: StudyLike, out: str | Path = "lightness-stimuli") -> pd.DataFrame:
    """Check the stimuli, and write images, masks, the models' inputs and a contact sheet.

    Returns stimuli.csv, which says how each was made and how thin its targets get.
    """
    study, output = load_study(study), Output(out, "stimuli")
    files = {name: _file_names(name) for name in study.names()}
    own_pictures = [
        study.source_folder / file
        for entry in study.entries.values()
        for file in (entry.image, entry.mask)
        if file
    ]
    names = ["stimuli.csv", "contact_sheet.png", *(n for three in files.values() for n in three)]
    output.check(names, own_pictures)

    layout, presentation = Layout(study, assumed_display(study)), Presentation(study)
    rows, thumbnails = [], []
    with output:
        for name in progress.track(study.names(), "Drawing the stimuli"):
            stimulus, (image, mask, model_input) = study.stimulus(name), files[name]
            codes = layout.display.codes(stimulus.luminance)
            Image.fromarray(codes).save(output.path(image), compress_level=3)
            Image.fromarray(mask_codes(stimulus)).save(output.path(mask), compress_level=3)
            view = presentation.on_canvas(stimulus)
            inputs = {"luminance": view.luminance, "pixels_per_degree": view.pixels_per_degree}
            savemat(output.path(model_input), inputs, do_compression=True)
            thumbnails.append(thumbnail(stimulus, codes, study.label(name)))
            plain = study.noisy_stimulus(name, None) if study.entries[name].noise else stimulus
            rows.append(
                {
                    "stimulus": name,
                    "role": stimulus.role,
                    "width_deg": stimulus.width_deg,
                    "lighter": plain.luminance[plain.lighter].mean(),
                    "darker": plain.luminance[plain.darker].mean(),
                    "origin": stimulus.origin,
                    "citation": stimulus.citation,
                }
            )
        table = pd.DataFrame(rows)
        table.insert(
            5, "thinnest_px", table["stimulus"].map(layout.design.thickness) * SMALL_SCREEN_PX
        )
        table["large_enough"] = table["thinnest_px"] >= THINNEST_TARGET_PX
        write_csv(table, output.path("stimuli.csv"))
        output.write("contact_sheet.png", png(partial(contact_sheet, thumbnails)))
    layout.check_display()  # last, so that the pictures are there to be looked at
    return table


def _file_names(stimulus: str) -> tuple[str, str, str]:
    stem = stimulus_stem(stimulus)
    return f"images/{stem}.png", f"masks/{stem}.png", f"model-inputs/{stem}.mat"
