"""The ODOG family against multyscale's stored outputs and a direct convolution."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE
from scipy.signal import fftconvolve

import lightness
from lightness import get_model
from lightness._util.arrays import enlarge
from lightness.stimuli.catalogue import CATALOGUE

FAMILY = ("odog", "lodog", "flodog")


@pytest.fixture(scope="module")
def as_published(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    return lightness.score("kobayashi-shapiro-1", FAMILY, as_published=True, cache=cache, workers=1)


def map_error(ours, theirs):
    return np.sqrt(np.mean((ours - theirs) ** 2)) / theirs.std()


def patchwork(shape, seed=1):
    cells = np.random.default_rng(seed).random((40, 40))
    return 89 * enlarge(cells, 31)[: shape[0], : shape[1]]


@pytest.mark.parametrize("case", ["a", "b"])
@pytest.mark.parametrize(
    ("preset", "name"),
    [*product(["robinson2007", "multyscale"], ["lodog", "flodog"]), ("multyscale", "odog")],
)
def test_maps_equal_multyscales(case, preset, name):
    with np.load(REFERENCE / "small_maps.npz") as stored:
        image = stored[f"{case}_image"] / stored[f"{case}_divisor"]
        model = get_model(name, preset=preset, surround=0.5)
        ours = model(image, float(stored[f"{case}_pixels_per_degree"]))
        assert map_error(ours, stored[f"{case}_{preset}_{name}"]) < 1e-6


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-6), (False, 1e-3)])
def test_target_effects_equal_multyscales(exact, tolerance):
    table = pd.read_csv(REFERENCE / "target_means.csv")
    if exact:  # it is slow, so one figure at each size must do
        table = table[table["stimulus"].isin(["WE_thick", "checkerboard_094"])]
    cases = table.groupby(["pixels_per_degree", "stimulus", "gain", "preset", "model"])
    for (pixels_per_degree, stimulus, gain, preset, name), rows in cases:
        drawing = CATALOGUE[f"robinson/{stimulus}"]()
        model = get_model(name, preset=preset, surround=0.5, exact=exact)
        output = model(gain * drawing.luminance, pixels_per_degree)
        ours = [output[drawing.labels == label].mean() for label in rows["label"]]
        assert np.diff(ours) == pytest.approx(np.diff(rows["mean"]), rel=tolerance)


def odog_by_direct_convolution(contrast, pixels_per_degree):
    rows, columns = contrast.shape
    y = (np.arange(rows)[:, None] - (rows - 1) / 2) / pixels_per_degree
    x = (np.arange(columns) - (columns - 1) / 2) / pixels_per_degree
    output = 0
    for angle in np.radians(range(0, 180, 30)):
        u, v = x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle)
        total = 0
        for scale in range(7):
            twice_variance = 9 * 4.0 ** (scale - 6)
            centre = np.exp(-(u**2 + v**2) / twice_variance)
            surround = np.exp(-(u**2 + v**2 / 4) / twice_variance)
            full = fftconvolve(contrast, centre / centre.sum() - surround / surround.sum())
            response = full[rows // 2 :, columns // 2 :][:rows, :columns]
            total += round(2 ** (-0.1 * (scale - 3)), 5) * response
        output += total / np.sqrt(np.mean(total**2))
    return output


@pytest.mark.parametrize("shape", [(33, 47), (32, 45)])
def test_odd_sizes_equal_a_direct_convolution(shape):
    image = np.random.default_rng(0).random(shape)
    expected = odog_by_direct_convolution(image - 0.5, 4)
    assert map_error(get_model("odog", surround=0.5)(image, 4), expected) < 1e-9


@pytest.mark.parametrize(
    ("image", "pixels_per_degree"),
    [
        (patchwork((515, 600)), 32),
        (patchwork((300, 257)), 60),
        (patchwork((512, 512)), 12),
        (patchwork((301, 400)), 64),  # the finest scale is thinned
        (np.indices((300, 300))[1] // 2 % 2, 64),  # bars too fine for that
    ],
)
def test_the_fast_path_stays_close_to_the_exact_one(image, pixels_per_degree):
    exact = [get_model(name, exact=True)(image, pixels_per_degree) for name in FAMILY]
    for name, expected in zip(FAMILY, exact, strict=True):
        assert 0 < map_error(get_model(name)(image, pixels_per_degree), expected) < 0.003


def test_a_small_field_takes_the_exact_path_unasked():
    image = np.random.default_rng(0).random((256, 256))
    exact = get_model("flodog", exact=True)(image, 128)
    assert np.array_equal(get_model("flodog")(image, 128), exact)


@pytest.mark.parametrize("name", FAMILY)
def test_shared_responses_give_what_a_model_gives_alone(name):
    image = patchwork((280, 280))
    get_model(name)(patchwork((280, 280), seed=2), 64)
    alone = get_model(name)(image, 64)
    for other in FAMILY:
        get_model(other)(image, 64)[:] = 0  # what a caller does with an output is its own affair
    assert np.array_equal(get_model(name)(image, 64), alone)


@pytest.mark.parametrize("name", ["odog", "mir"])
def test_an_image_changed_in_place_is_not_taken_for_the_last_one(name):
    model, image = get_model(name), 1 + patchwork((40, 40))
    before = model(image, 8)
    image[20, 20] += 1
    assert not np.array_equal(model(image, 8), before)


def test_as_published_gives_kobayashi_and_shapiros_counts(as_published):
    assert as_published.table.loc[list(FAMILY), "count"].tolist() == [15, 18, 24]


def test_as_published_gives_multyscales_effects(as_published):
    ours = as_published.effects["effect"].unstack("model").rename(index=str.lower)
    theirs = pd.read_csv(REFERENCE / "experiment1_effects.csv", index_col=0).rename(index=str.lower)
    allowed = 0.005 + 1e-3 * theirs.abs()  # they are stored to 0.01
    assert ((ours.reindex_like(theirs) - theirs).abs() <= allowed).all(axis=None)


def test_as_published_gives_the_taus_of_multyscales_effects(as_published):
    assert as_published.table.loc[list(FAMILY), "tau"].round(3).tolist() == [0.077, -0.015, 0.022]
