"""Draw each part of hybrid for three figures, into results/hybrid-parts.png."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import lightness

FIGURES = {  # and the rows and columns to show
    "WE_thin_wide": np.s_[290:734, 230:794],
    "Checkerboard_21": np.s_[330:694, 280:744],
    "Sbc_large": np.s_[110:914, :],
}
REACH = 0.25  # of the mean luminance, at full red or blue

model = lightness.get_model("hybrid")
study = lightness.load_study("kobayashi-shapiro-1")
figure, rows = plt.subplots(len(FIGURES), 7, figsize=(11, 4.1), layout="constrained")
for row, (name, crop) in zip(rows, FIGURES.items(), strict=True):
    stimulus = study.stimulus(name)
    luminance = study.settings.scoring.in_cd_m2(stimulus.luminance)
    parts = model.parts(luminance, stimulus.pixels_per_degree)
    signed = {"cmap": "RdBu_r", "vmin": -REACH, "vmax": REACH}
    panels = {
        "Luminance": (parts.luminance, {"cmap": "gray", "vmin": 0, "vmax": 2.2}),
        "Reflectance": (parts.reflectance, {"cmap": "gray", "vmin": 0, "vmax": 1}),
        "Gate": (parts.gate, {"cmap": "viridis", "vmin": 0, "vmax": 1}),
        "Blur": (model.blur_weight * parts.blur, signed),
        "Spread": (model.spread_weight * parts.spread, signed),
        "Contrast × 10": (10 * model.contrast_weight * parts.contrast, signed),
        "Output": (
            model(luminance, stimulus.pixels_per_degree),
            {"cmap": "gray", "vmin": 0, "vmax": 2.2},
        ),
    }
    for ax, (values, colours) in zip(row, panels.values(), strict=True):
        ax.imshow(values[crop], **colours)
        ax.set(xticks=[], yticks=[])
    row[0].set_ylabel(name, size=8)
for ax, title in zip(rows[0], panels, strict=True):
    ax.set_title(title, size=10)
Path("results").mkdir(exist_ok=True)
figure.savefig("results/hybrid-parts.png", dpi=100)
