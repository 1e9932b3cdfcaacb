"""How often a model predicts the direction of textbook illusions, at many sizes and contrasts.

    python benchmarks/textbook_figures.py [MODEL ...]

Each figure is drawn by stimupy with a seeded random width (6 to 32 degrees), resolution (256 to
768 pixels) and contrast (0.1 to 1). No one was tested on them: the direction is the textbook's.
"""

import sys
import warnings

import numpy as np
import pandas as pd
from stimupy import stimuli

import lightness
from lightness.stimuli.stimupy_repairs import repair_stimupy

EACH = 12  # figures of each kind
BLACK, GREY, WHITE = 0.0, 0.5, 1.0


def side_by_side(draw):
    """``draw(near, far)`` is one half. The target of the first should look lighter."""
    first, second = draw(WHITE, BLACK), draw(BLACK, WHITE)
    targets = np.hstack([first["target_mask"] > 0, 2 * (second["target_mask"] > 0)])
    return np.hstack([first["img"], second["img"]]), targets


def in_one_picture(figure, lighter_label):
    labels = figure["target_mask"]
    return figure["img"], np.where(labels == lighter_label, 1, 2) * (labels > 0)


# Each is drawn as if 16 degrees wide, at this many pixels a degree, and then given its own width.
def contrast(ppd, share):
    return side_by_side(
        lambda near, far: stimuli.sbcs.basic(
            8, ppd, target_size=8 * share, intensity_background=far
        )
    )


def small_contrast(ppd, rng):
    return contrast(ppd, rng.uniform(0.03, 0.1))


def large_contrast(ppd, rng):
    return contrast(ppd, rng.uniform(0.15, 0.5))


def white(ppd, rng):
    bars = int(rng.choice([8, 16, 32]))
    figure = stimuli.whites.white(
        (8, 16),
        ppd,
        n_bars=bars,
        intensity_bars=(BLACK, WHITE),
        target_indices=(3, bars - 2),
        target_heights=min(4, 16 / bars * rng.uniform(1, 4)),
    )
    return in_one_picture(figure, 2)  # the one on a black bar


def grating_induction(ppd, rng):
    arguments = {"visual_size": (8, 16), "ppd": ppd, "n_bars": int(rng.choice([4, 8, 16]))}
    figure = stimuli.gratings.grating_induction(**arguments, target_width=rng.uniform(0.25, 1))
    strip, inducer = figure["target_mask"] > 0, figure["img"][0]
    return figure["img"], strip * np.select([inducer < GREY, inducer > GREY], [1, 2])


def bullseye(ppd, rng):
    radii = rng.choice([0.125, 0.25, 0.375]) * np.arange(1, rng.integers(5, 8))
    return side_by_side(
        lambda near, far: stimuli.bullseyes.rectangular_generalized(
            8, ppd, radii=radii, intensity_frames=(far, near)
        )
    )


def checkerboard(ppd, rng):
    side = int(rng.choice([16, 32, 64]))
    targets = [(side // 2, side // 4), (side // 2, 3 * side // 4 - 1)]
    figure = stimuli.checkerboards.checkerboard(16, ppd, board_shape=side, target_indices=targets)
    row, column = np.argwhere(figure["target_mask"] == 1)[0]
    return in_one_picture(figure, 1 if figure["img"][row - 1, column] == WHITE else 2)


def dungeon(ppd, rng):
    cells = int(rng.choice([5, 7, 9]))
    return side_by_side(
        lambda near, far: stimuli.dungeons.dungeon(
            ppd=ppd,
            n_cells=cells,
            cell_size=0.5,
            target_radius=1,
            intensity_background=near,
            intensity_grid=far,
        )
    )


def todorovic(ppd, rng):
    size = float(rng.choice([2.5, 3.75, 5]))
    return side_by_side(
        lambda near, far: stimuli.todorovics.equal(
            8,
            ppd,
            cross_size=size,
            cross_thickness=size / 5,
            intensity_background=far,
            intensity_covers=near,
        )
    )


def benary(ppd, rng):
    figure = stimuli.benarys.cross_rectangles(
        (8, 16), ppd, cross_thickness=3, target_size=rng.uniform(1, 2)
    )
    return in_one_picture(figure, 2)


KINDS = (
    small_contrast,
    large_contrast,
    white,
    grating_induction,
    bullseye,
    checkerboard,
    dungeon,
    todorovic,
    benary,
)


def figures():
    rng = np.random.default_rng(0)
    for kind in KINDS:
        for _ in range(EACH):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # stimupy rounds sizes to whole pixels
                image, targets = kind(int(rng.choice([16, 32, 48])), rng)
            width_deg = float(np.exp(rng.uniform(np.log(6), np.log(32))))
            amplitude = float(rng.choice([0.1, 0.25, 0.5, 1]))
            luminance_cd_m2 = 46 + 86 * amplitude * (image - GREY)
            yield kind.__name__, width_deg, amplitude, luminance_cd_m2, targets


if __name__ == "__main__":
    repair_stimupy()
    models = {name: lightness.get_model(name) for name in sys.argv[1:] or ["hybrid", "flodog"]}
    rows = []
    for kind, width_deg, amplitude, luminance, targets in figures():
        row = {"kind": kind, "width_deg": width_deg, "contrast": amplitude}
        for name, model in models.items():
            output = model(luminance, luminance.shape[1] / width_deg)
            row[name] = output[targets == 1].mean() > output[targets == 2].mean()
        rows.append(row)
    table = pd.DataFrame(rows)
    right = table[list(models)]
    print(right.groupby(table["kind"], sort=False).sum(), f"of {EACH} each", sep="\n")
    print(right.groupby(table["contrast"]).mean().round(2))
    print(right.sum().to_string(), f"of {len(table)}", sep="\n")
    print("Wrong:", table[~right.iloc[:, 0]].round(1).to_string(), sep="\n")
