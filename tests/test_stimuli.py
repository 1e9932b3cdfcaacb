"""Pictures: built-in ones, users' files and functions, and the ``stimuli`` command."""

import hashlib
import json
import tracemalloc

import numpy as np
import pytest
from helpers import REFERENCE, cli
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import sampled_from
from PIL import Image

import lightness
from lightness import InputError, load_study
from lightness.datasets import DATASETS
from lightness.stimuli.catalogue import STIMUPY_FUNCTIONS
from lightness.stimuli.packing import pack, unpack
from lightness.stimuli.stimupy_bridge import call_stimupy, draw_with_stimupy

FIRST_STUDIES = ["kobayashi-shapiro-1", "kobayashi-shapiro-2", "murray-1", "murray-2"]


def study_with(folder, entry, code=""):
    (folder / "a.py").write_text(f"import numpy as np\n{code}")
    (folder / "study.toml").write_text(f'name = "own"\n[[stimuli]]\nname = "A"\n{entry}')
    return load_study(folder)


def with_surround(folder, surround, keys=""):
    code = f"""
def picture(**arguments):
    labels = np.zeros((300, 600))
    labels[100:200, 100:200], labels[100:200, 400:500] = 1, 2
    return np.where(labels, 0.5, {surround}), labels
"""
    return study_with(folder, f'function = "a.py:picture"\n{keys}', code)


def test_built_in_stimuli_and_hashes_never_change():
    sums = {}
    for study in map(load_study, FIRST_STUDIES):
        sums[study.name] = study.content_hash
        for each in study.stimuli:
            codes = np.rint(255 * each.luminance ** (1 / 2.2)).astype("u1")
            content = codes.tobytes() + each.lighter.tobytes() + each.darker.tobytes()
            sums[study.entries[each.name].builtin] = hashlib.sha256(content).hexdigest()[:12]
    assert sums == json.loads((REFERENCE / "stimuli.json").read_text())


def test_the_stored_pictures_are_those_that_stimupy_draws():
    for function in STIMUPY_FUNCTIONS:
        for stored, drawn in zip(
            call_stimupy(function), draw_with_stimupy(function, {}), strict=True
        ):
            np.testing.assert_array_equal(stored, drawn, function)


def test_murrays_targets_have_his_luminances():
    published = DATASETS["murray-1"].model_outputs["target_cd_m2"]
    for figure in load_study("murray-1").stimuli:
        assert round(89 * figure.luminance[figure.lighter].mean()) == published[figure.name]


@pytest.mark.parametrize("name", FIRST_STUDIES)
def test_a_built_in_figure_has_its_papers_direction_without_a_key(name):
    for entry in load_study(name).entries.values():
        assert entry.model_copy(update={"lighter": None}).lighter_label == (entry.lighter or 1)


def test_sessions_under_the_old_default_direction_are_recognised(tmp_path):
    entry = 'builtin = "robinson/grating_induction"\n'
    old_hash = study_with(tmp_path, entry + "lighter = 1").picture_hash
    study = study_with(tmp_path, entry)
    hashes = (old_hash, study.picture_hash, "000000")
    assert [study.reversed_in(each) for each in hashes] == [["A"], [], None]


@given(
    arrays(
        float, array_shapes(min_dims=2, max_dims=2, max_side=30), elements=sampled_from([0, 0.3, 1])
    )
)
def test_packing_loses_nothing(image):
    np.testing.assert_array_equal(unpack(pack(image)), image)


def own_png(folder, second=186, side=40, levels="encoded", mode="L"):
    image, mask = np.zeros((2, 400, 400), np.uint8)
    for left, code, label in ((50, 186, 100), (250, second, 200)):
        target = np.s_[100 : 100 + side, left : left + side]
        image[target], mask[target] = code, label
    Image.fromarray(image).convert(mode).save(folder / "a.png")
    Image.fromarray(mask).save(folder / "m.png")
    study_with(folder, f'image = "a.png"\nmask = "m.png"\nlevels = "{levels}"')
    return folder


@pytest.mark.parametrize(
    ("levels", "mode", "luminance"),
    [("encoded", "L", 0.4995), ("encoded", "RGBA", 0.4995), ("linear", "P", 186 / 255)],
)
def test_a_png_is_read_as_stated(tmp_path, levels, mode, luminance):
    table = lightness.draw_stimuli(own_png(tmp_path, levels=levels, mode=mode), tmp_path / "out")
    assert table.at[0, "lighter"] == pytest.approx(luminance, abs=1e-4)
    assert f"read as {levels}" in table.at[0, "origin"]


@pytest.mark.parametrize(
    ("pixel", "options", "cause"),
    [
        ((9, 9, 10), {}, "in colour"),
        ((9, 9, 9, 0), {}, "transparent"),
        (9, {"transparency": 9}, "transparent"),
    ],
)
def test_a_picture_that_is_not_plain_grey_is_refused(tmp_path, pixel, options, cause):
    study = own_png(tmp_path)
    Image.fromarray(np.array([[pixel] * 400] * 400, np.uint8)).save(tmp_path / "a.png", **options)
    with pytest.raises(InputError, match=cause):
        load_study(study).stimulus("A")


def test_unequal_targets_are_refused(tmp_path):
    with pytest.raises(InputError, match="same luminance"):
        lightness.draw_stimuli(own_png(tmp_path, second=187), tmp_path / "out")


def test_targets_that_are_too_thin_fail_the_command(tmp_path):
    result = cli("stimuli", own_png(tmp_path, side=2), "--out", tmp_path / "out")
    assert result.returncode == 2
    assert "too small" in result.stderr


def test_stimuli_replaces_its_own_files_but_not_a_users(tmp_path):
    study, out = own_png(tmp_path), tmp_path / "out"
    lightness.draw_stimuli(study, out)
    lightness.draw_stimuli(study, out)
    (out / "images" / "A.png").write_text("mine")
    with pytest.raises(InputError, match="is kept"):
        lightness.draw_stimuli(study, out)
    assert (out / "images" / "A.png").read_text() == "mine"


def test_a_function_that_differs_from_call_to_call_is_refused(tmp_path):
    with pytest.raises(InputError, match="different picture on each call"):
        with_surround(tmp_path, "np.random.default_rng().random(labels.shape)").stimulus("A")


def test_an_error_in_a_function_is_shown_as_it_is(tmp_path):
    with pytest.raises(InputError, match=r"(?s)a.py\", line 6.*KeyError: 'grey'"):
        with_surround(tmp_path, "arguments['grey']").stimulus("A")


def test_noise_may_lie_on_the_targets(tmp_path):
    noise = "0 if seed is None else np.random.default_rng(seed).uniform(-0.1, 0.1, (8, 8))"
    code = f"def picture(seed):\n    return np.full((8, 8), 0.5) + ({noise}), np.eye(8) + 1"
    study = study_with(tmp_path, 'function = "a.py:picture"\nnoise = true', code)
    np.testing.assert_array_equal(
        study.stimulus("A").luminance, study.noisy_stimulus("A", 0).luminance
    )
    assert np.ptp(study.noisy_stimulus("A", None).luminance) == 0


def test_memory_does_not_grow_with_the_number_of_pictures(tmp_path):
    surround = "np.random.default_rng(arguments['seed']).random(labels.shape)"
    study = with_surround(tmp_path, surround, f"vary = {{ seed = {list(range(80))} }}")
    tracemalloc.start()
    corners = [stimulus.luminance[0, 0] for stimulus in study.stimuli]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 20e6  # the arrays take 144 MB
    assert [stimulus.luminance[0, 0] for stimulus in study.stimuli] == corners


def test_an_oversized_stimupy_picture_is_refused_before_it_is_drawn(tmp_path):
    arguments = "arguments = { visual_size = 100, ppd = 1000, target_size = 2 }"
    study = study_with(tmp_path, f'stimupy = "stimuli.sbcs.basic"\n{arguments}')
    with pytest.raises(InputError, match="100,000 x 100,000 pixels is over the limit"):
        study.stimulus("A")


def test_an_unwritable_cache_only_costs_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(
        "lightness.stimuli.stimupy_bridge.user_cache_path", lambda _: tmp_path / "file"
    )
    assert call_stimupy("papers.murray2020.snake").luminance.shape == (16, 16)


def test_a_stimulus_prints_briefly():
    expected = "<Stimulus 'snake': illusion, 16 x 16 pixels, 8 degrees wide>"
    assert repr(load_study("murray-2").stimulus("snake")) == expected


def test_a_stimulus_shows_as_html_in_which_its_name_stays_text(tmp_path):
    (tmp_path / "study.toml").write_text(
        'name = "own"\n[[stimuli]]\nname = "<b>$_"\nbuiltin = "murray/snake"'
    )
    html = load_study(tmp_path).stimuli[0]._repr_html_()
    assert "data:image/png" in html
    assert "<b>" not in html


def test_a_saved_stimulus_can_be_an_image_and_its_mask(tmp_path):
    snake = load_study("murray-2").stimulus("snake")
    snake.save(tmp_path)
    again = study_with(tmp_path, 'image = "snake.npz"\nmask = "snake.npz"').stimulus("A")
    np.testing.assert_array_equal(again.luminance, snake.luminance)
    np.testing.assert_array_equal(again.labels, snake.labels)


def test_a_function_of_ones_own_can_draw_with_stimupy(tmp_path):
    code = (
        "from stimupy.papers import RHS2007\n"
        "def draw():\n"
        "    figure = RHS2007.bullseye_thin()\n"
        "    return figure['img'], figure['target_mask']\n"
    )
    study = study_with(tmp_path, 'function = "a.py:draw"', code)
    done = cli("stimuli", study.path, "--out", tmp_path / "pictures")  # not yet repaired there
    assert done.returncode == 0, done.stderr


def test_without_stimupy_the_message_gives_the_install_command(monkeypatch):
    monkeypatch.setattr("lightness.stimuli.stimupy_bridge.distributions", lambda name: [])
    with pytest.raises(InputError, match="pip install --no-deps stimupy=="):
        draw_with_stimupy("papers.murray2020.snake", {})
