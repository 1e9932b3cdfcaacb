"""The published studies, each against what its paper or its authors' files say."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import fft

import lightness
from lightness.datasets import DATASETS
from lightness.scoring.effects import model_effects
from lightness.scoring.human_data import human_data
from lightness.scoring.presentation import Presentation


def white(grating_cpd, noise_cpd):
    return f"White (grating_cpd={grating_cpd}, noise_cpd={noise_cpd})"


@pytest.fixture(scope="module")
def betz():
    return lightness.load_study("betz-2015")


@pytest.mark.parametrize("name", DATASETS)
def test_peoples_numbers_name_the_studys_stimuli(name):
    dataset = DATASETS[name]
    numbers = dataset.means if dataset.proportions is None else dataset.proportions
    named = {figure for condition in numbers.index for figure in condition.split(">")}
    assert named == set(lightness.load_study(name).names())


@pytest.mark.parametrize(
    ("name", "count"), [("kobayashi-shapiro-1", 26), ("kobayashi-shapiro-2", 14)]
)
def test_every_published_direction_is_established(name, count):
    assert list(human_data(lightness.load_study(name)).directions) == [1] * count


def test_published_means_are_not_used_for_a_changed_picture():
    study = lightness.load_study("kobayashi-shapiro-2")
    first, *others = study.settings.stimuli
    stimuli = (first.model_copy(update={"builtin": "robinson/WE_thin_wide"}), *others)
    changed = replace(study, settings=study.settings.model_copy(update={"stimuli": stimuli}))
    assert human_data(changed).means is None


def test_robinsons_strengths_run_against_experiment_1_as_its_caution_says():
    ours, theirs = (DATASETS[n].means["mean"] for n in ("robinson-2007", "kobayashi-shapiro-1"))
    tau = f"{ours.corr(theirs, method='kendall'):.2f}".replace("-", "−")
    assert f"τ = {tau}" in DATASETS["robinson-2007"].description.caution


def test_betz_is_scored_on_the_sizes_of_its_noisy_conditions(betz):
    assert list(human_data(betz).directions) == [0] * 18


@pytest.mark.parametrize(
    ("grating_cpd", "effect"), [(0.2, -0.004606), (0.4, 0.032370), (0.8, 0.071686)]
)
def test_betzs_plain_pictures_give_the_authors_model_outputs(betz, grating_cpd, effect):
    stimulus = betz.stimulus(white(grating_cpd, 0))
    output = lightness.get_model("dakin-bex")(stimulus.luminance, stimulus.pixels_per_degree)
    ours = output[stimulus.lighter].mean() - output[stimulus.darker].mean()
    assert ours == pytest.approx(effect, abs=2e-6)


@pytest.mark.parametrize("noise_cpd", [0.58, 3, 9])
def test_betzs_noise_has_its_contrast_and_frequency(betz, noise_cpd):
    name = white(0.4, noise_cpd)
    noise = betz.noisy_stimulus(name, 5).luminance - betz.noisy_stimulus(name, None).luminance
    peak = np.unravel_index(abs(fft.fft2(noise)).argmax(), noise.shape)
    frequency = np.hypot(*fft.fftfreq(512, 1 / 31.277)[list(peak)])
    assert (noise.std(), frequency) == pytest.approx((0.05, noise_cpd), rel=0.02)


def test_a_linear_model_is_not_moved_by_noise_and_its_negative(betz):
    effects = model_effects("highpass", betz, [white(0.4, 0), white(0.4, 1)])
    assert effects.iloc[1] == pytest.approx(effects.iloc[0], abs=1e-9)


def test_another_seed_gives_other_fields(betz):
    first, second = (
        {view.luminance.tobytes() for view in Presentation(betz, seed).views(white(0.4, 3))}
        for seed in (0, 1)
    )
    assert len(first | second) == 4 * betz.settings.scoring.noise_fields


def test_dakin_bex_in_noise_follows_the_authors_run(betz):
    names = [white(0.8, noise) for noise in (3, 9)]
    theirs = DATASETS["betz-2015"].model_outputs.loc[names, "dakin-bex_diff"]
    ours = model_effects(
        lambda image, ppd: lightness.get_model("dakin-bex")(image / 88, ppd), betz, names
    )
    assert list(ours) == pytest.approx(list(theirs), rel=0.1)
