"""Dakin & Bex, BIWaM and Domijan against the implementations that they follow."""

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE

from lightness import CannotRun, get_model
from lightness._util.arrays import enlarge

BETZ_PIXELS_PER_DEGREE = 31.277
BETZ_BARS = {80: 4, 40: 6, 20: 12}


def betz_target_means(model, bar_px):
    """On the noise-free image of Betz et al. (2015): the target in a dark bar, then in a light."""
    image, bars = np.full((512, 512), 0.5), BETZ_BARS[bar_px]
    square = slice(256 - bars * bar_px // 2, 256 + bars * bar_px // 2)
    image[square, square] = np.repeat([0.525, 0.475] * (bars // 2), bar_px)[:, None]
    targets = [
        np.s_[256 - bar_px : 256, 226 - bar_px : 226],
        np.s_[256 : 256 + bar_px, 286 : 286 + bar_px],
    ]
    targets.sort(key=lambda target: image[target].mean())
    for target in targets:
        image[target] = 0.5
    output = model(image, BETZ_PIXELS_PER_DEGREE)
    return [output[target].mean() for target in targets]


def domijan_figure(name):
    """Small figures in the model's own levels: black 1, grey 5, white 9."""
    if name == "contrast":
        image = np.full((60, 120), 1.0)
        image[:, 60:] = 9
        image[20:40, 20:40] = image[20:40, 80:100] = 5
    elif name == "white":
        image = np.tile(np.repeat([1.0, 9.0], 10), (81, 5))
        image[30:51, 20:30] = image[30:51, 70:80] = 5
    else:
        rows, columns = np.indices((9, 11))
        image = enlarge(1.0 + (rows * rows + 3 * rows * columns + 5 * columns) % 9, 9)
    return image


# The figures are those in the model outputs of Betz et al. (2015), rounded to six decimals.
@pytest.mark.parametrize(
    ("bar_px", "expected"),
    [(80, [-0.002303, 0.002303]), (40, [0.016185, -0.016185]), (20, [0.035843, -0.035843])],
)
def test_dakin_bex_gives_the_target_means_of_betz_et_al(bar_px, expected):
    assert betz_target_means(get_model("dakin-bex"), bar_px) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("bar_px", "expected"),
    [(80, [0.499517, 0.500480]), (40, [0.500379, 0.499579]), (20, [0.502331, 0.497849])],
)
def test_biwam_gives_the_target_means_of_betz_et_al(bar_px, expected):
    assert betz_target_means(get_model("biwam"), bar_px) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("figure", ["contrast", "white", "patchwork"])
def test_domijan_equals_the_python_port(figure):
    stored = pd.read_csv(REFERENCE / "domijan_outputs.csv").query("figure == @figure")
    output = get_model("domijan")(domijan_figure(figure), 10)
    assert len(stored) > 30
    assert output[stored["row"], stored["column"]] == pytest.approx(stored["output"], abs=1e-6)


def test_domijan_samples_a_large_image_down_to_its_working_side():
    model, image = get_model("domijan", working_side=120), domijan_figure("contrast")
    assert np.array_equal(model(enlarge(image, 3), 30), enlarge(model(image, 10), 3))


def test_domijan_ignores_the_unit_of_luminance():
    model, image = get_model("domijan"), domijan_figure("white")
    assert model(3 + 10 * image, 10) == pytest.approx(model(image, 10), abs=1e-6)


def test_biwam_answers_in_the_unit_of_its_input():
    model, image = get_model("biwam"), domijan_figure("patchwork")
    assert model(176 * image, 10) == pytest.approx(176 * model(image, 10), rel=1e-5)


def test_biwam_refuses_a_strip_that_it_would_pad_to_a_huge_square():
    with pytest.raises(CannotRun, match="4096 pixels a side"):
        get_model("biwam")(np.arange(10_000.0).reshape(2, -1), 10)


@pytest.mark.parametrize("shape", [(64, 64), (45, 80), (33, 47)])
def test_dakin_bex_treats_rows_and_columns_alike(shape):
    model, image = get_model("dakin-bex"), np.random.default_rng(0).random(shape)
    assert model(image.T, 10) == pytest.approx(model(image, 10).T, abs=1e-9)


def test_dakin_bex_only_scales_a_plain_grating():
    grating = np.tile(np.sin(2 * np.pi * 8 * np.arange(128) / 128), (128, 1))
    output = get_model("dakin-bex")(1 + grating, 10)
    assert output / output.max() == pytest.approx(grating, abs=1e-6)
