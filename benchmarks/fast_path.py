"""How far the ODOG family's fast path is from the exact one.

    uv run python benchmarks/fast_path.py

Map error is the RMS difference over the exact map's SD. Effect error is the change in a target
effect over the model's median absolute effect in that set. The allowances are 1% and 0.5%.
"""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib import cbook, image
from scipy import ndimage

from lightness.models import get_model
from lightness.scoring.presentation import Presentation
from lightness.study import load_study

MODELS = list(product(("robinson2007", "multyscale"), ("odog", "lodog", "flodog")))


def built_in(name):
    study = load_study(name)
    for stimulus in study.stimuli:
        view = Presentation(study).on_canvas(stimulus)
        yield view.luminance, view.pixels_per_degree, view.lighter, view.darker


def white_noise(shape, rng):
    return rng.random(shape)


def smooth_noise(shape, rng):
    return ndimage.gaussian_filter(rng.normal(size=shape), 12) * 8 + 0.5


def patchwork(shape, rng, patches=60):
    picture = np.full(shape, 0.5)
    for _ in range(patches):
        top, left, high, wide = rng.integers(3, np.r_[shape, shape // 4])
        picture[top : top + high, left : left + wide] = rng.random()
    return picture


def two_patches(shape, rng):
    return patchwork(shape, rng, patches=2)


def oblique_grating(shape, rng):
    y, x = np.indices(shape)
    return 0.5 + 0.5 * np.sign(np.sin((0.8 * x + 0.6 * y) / rng.uniform(1, 20)))


def photograph(shape, rng):
    photo = image.imread(cbook.get_sample_data("grace_hopper.jpg")).mean(axis=2) / 255
    return ndimage.zoom(photo, shape / photo.shape, order=1)


def unrelated(seed=2027):
    """Pictures in odd and even sizes, 4 to 60 degrees high, with two discs as targets."""
    rng = np.random.default_rng(seed)
    kinds = white_noise, smooth_noise, patchwork, two_patches, oblique_grating, photograph
    for draw, field_deg in product(kinds, (4, 7, 16, 60)):
        shape = rng.integers(256, 1100, 2)
        luminance = draw(shape, rng) * rng.choice([1, 89, 255])
        y, x = np.indices(shape)
        targets = [np.hypot(y - shape[0] / 2, x - shape[1] * at) < 20 for at in (0.3, 0.7)]
        yield luminance, min(shape) / field_deg, *targets


def compare(images):
    rows = []
    for luminance, pixels_per_degree, first, second in images:
        exact_maps, fast_maps = (
            [
                get_model(name, preset=preset, exact=exact)(luminance, pixels_per_degree)
                for preset, name in MODELS
            ]
            for exact in (True, False)
        )
        for model, exact, fast in zip(MODELS, exact_maps, fast_maps, strict=True):
            effects = [output[first].mean() - output[second].mean() for output in (exact, fast)]
            rows.append((model, np.sqrt(np.mean((exact - fast) ** 2)) / exact.std(), *effects))
    table = pd.DataFrame(rows, columns=["model", "map_error", "exact", "fast"])
    typical = table["exact"].abs().groupby(table["model"]).transform("median")
    effect_error = (table["exact"] - table["fast"]).abs() / typical
    reversals = table["exact"] * table["fast"] < 0
    return (
        f"{len(table) // len(MODELS)} images; worst map error {table['map_error'].max():.3%}; "
        f"worst effect error {effect_error.max():.3%}; {reversals.sum()} directions changed"
    )


if __name__ == "__main__":
    for study in ("kobayashi-shapiro-1", "kobayashi-shapiro-2", "murray-1"):
        print(f"{study}: {compare(built_in(study))}", flush=True)
    print(f"unrelated pictures: {compare(unrelated())}")
