import numpy as np
import pytest
from scipy import ndimage

from lightness import CannotRun, InputError, get_model
from lightness.models import hybrid as module
from lightness.scoring.effects import model_effects

HYBRID = get_model("hybrid")
PPD = 32


def contrast_figure(target_px, contrast=1.0):
    y, x = np.indices((128, 256)) + 0.5
    target = np.maximum(abs(x % 128 - 64), abs(y - 64)) < target_px / 2
    left = x < 128
    return 46 + 43 * contrast * np.where(left, -1, 1) * ~target, target & left, target & ~left


def whites_figure(contrast=1.0):
    y, x = np.indices((128, 256))
    bar, row = x // 16, abs(y - 63.5) < 16
    on_black, on_white = row & (bar == 4), row & (bar == 11)
    return 46 + 43 * contrast * (bar % 2 * 2 - 1) * ~(on_black | on_white), on_black, on_white


def effect(image, lighter, darker, pixels_per_degree=PPD):
    output = HYBRID(image, pixels_per_degree)
    return output[lighter].mean() - output[darker].mean()


@pytest.mark.parametrize("contrast", [0.1, 1])
@pytest.mark.parametrize("target_px", [4, 16, 48])
def test_simultaneous_contrast_holds_at_any_size_and_contrast(target_px, contrast):
    assert effect(*contrast_figure(target_px, contrast)) > 0


@pytest.mark.parametrize("contrast", [0.1, 1])
def test_whites_illusion_holds_at_any_contrast(contrast):
    assert effect(*whites_figure(contrast)) > 0


def test_the_gate_is_shut_on_a_target_with_a_plain_surround():
    image, lighter, _ = contrast_figure(16)
    assert HYBRID.parts(image, PPD).gate[lighter].max() < 0.01


def test_the_gate_is_open_on_a_grey_between_black_and_white():
    image, lighter, _ = whites_figure()
    assert HYBRID.parts(image, PPD).gate[lighter].mean() > 0.9


def test_a_target_that_is_made_lighter_looks_lighter():
    image, target, _ = whites_figure()
    outputs = [HYBRID(image + step * target, PPD)[target].mean() for step in (-20, -5, 0, 5, 20)]
    assert (np.diff(outputs) > 0).all()


def test_the_resolution_hardly_matters():
    figure = whites_figure()
    doubled = [each.repeat(2, axis=0).repeat(2, axis=1) for each in figure]
    assert effect(*doubled, 2 * PPD) == pytest.approx(effect(*figure), rel=0.05)


def test_the_unit_of_luminance_does_not_matter():
    image = whites_figure()[0]
    np.testing.assert_allclose(HYBRID(image / 89, PPD), HYBRID(image, PPD), atol=1e-3)


def test_turning_the_image_turns_the_output():
    image = whites_figure()[0]
    np.testing.assert_allclose(
        HYBRID(np.rot90(image), PPD), np.rot90(HYBRID(image, PPD)), atol=1e-3
    )


@pytest.mark.parametrize(
    ("shape", "ppd"), [((1, 1), 1), ((1, 9), 100), ((40, 30), 1e4), ((9, 9), 8)]
)
def test_a_uniform_image_gives_a_uniform_output(shape, ppd):
    assert np.ptp(HYBRID(np.full(shape, 20.0), ppd)) < 1e-3


def test_an_image_without_light_is_declined():
    with pytest.raises(CannotRun):
        HYBRID(np.zeros((8, 8)), PPD)


def test_a_negative_size_is_refused():
    with pytest.raises(InputError, match="must be positive"):
        get_model("hybrid", blur_deg=-1)


def test_the_local_maximum_is_scipys_within_an_octagon():
    y, x = abs(np.indices((21, 21)) - 10)
    image = np.random.default_rng(0).random((60, 70))
    expected = ndimage.maximum_filter(image, footprint=x + y <= 14)
    inside = np.s_[10:-10, 10:-10]
    np.testing.assert_array_equal(module._local_maximum(image, 10)[inside], expected[inside])


def test_with_even_gain_the_divergence_is_scipys_laplacian():
    image = np.random.default_rng(0).random((9, 7))
    np.testing.assert_allclose(module._divergence(image, np.ones((9, 7))), ndimage.laplace(image))


def test_noise_at_three_cycles_a_degree_masks_whites_illusion():
    names = [f"White (grating_cpd=0.4, noise_cpd={noise})" for noise in (0.58, 3)]
    coarse, middle = model_effects("hybrid", "betz-2015", names)
    assert middle < coarse / 2
