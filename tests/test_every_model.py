"""What every built-in model does with awkward input."""

import numpy as np
import pytest

from lightness import CannotRun, InputError, get_model
from lightness._util.arrays import enlarge
from lightness.models import MODEL_NAMES, VARIANT_NAMES


@pytest.fixture(params=[*MODEL_NAMES, *VARIANT_NAMES])
def model(request):
    return get_model(request.param)


def test_a_uniform_image_gives_a_uniform_output(model):
    assert np.ptp(model(np.full((8, 8), 35.1), 2)) < 1e-6


def test_black_pixels_give_finite_output(model):
    assert np.isfinite(model(enlarge(np.array([[0.0, 80], [40, 0]]), 4), 2)).all()


@pytest.mark.parametrize(
    "image",
    [
        np.full((1, 1), 5.0),
        np.zeros((4, 4)),
        np.array([[1.0, 2.0]]),
        np.arange(1.0, 8)[None],
        np.arange(1.0, 41)[:, None],
        1 + np.random.default_rng(0).random((7, 13)),
        np.random.default_rng(0).integers(0, 256, (33, 65)),
        np.random.default_rng(0).normal(size=(3, 300)),
    ],
    ids=["pixel", "black", "two pixels", "row", "column", "odd", "integers", "negative strip"],
)
def test_an_awkward_image_gets_a_finite_map_or_a_reason(model, image):
    try:
        output = model(image, 2)
    except CannotRun as reason:
        assert "light" in str(reason) or "grid" in str(reason)
    else:
        assert output.shape == image.shape
        assert np.isfinite(output).all()


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.full((4, 4), np.nan), "NaN"),
        (np.ones((4, 4, 3)), "colour"),
        (np.broadcast_to(1.0, (5000, 5000)), "limit"),
    ],
)
def test_what_is_not_a_grey_image_is_refused_with_the_cause(model, image, cause):
    with pytest.raises(InputError, match=cause):
        model(image, 2)


def test_a_misspelt_parameter_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'twist'"):
        get_model("mir", twsit=100)
