"""MIR against its optimum and brute force, and the comparison models against Murray's figures."""

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

import lightness
from lightness import get_model
from lightness._util.arrays import enlarge
from lightness.datasets import DATASETS
from lightness.models.mir.belief import message, sweeps
from lightness.models.mir.energy import Energy, Weights
from lightness.models.mir.multigrid import Multigrid

STUDY = lightness.load_study("murray-1")
PAPER = DATASETS["murray-1"]
OPTIMUM = pd.read_csv(REFERENCE / "mir_optimum.csv", index_col=0)
SEEDS = st.integers(0, 10**6)
quick = settings(max_examples=30, deadline=None, derandomize=True)


def in_cd_m2(name):
    return 89 * STUDY.stimulus(name).luminance


def target_means(output, name, factor=1):
    figure = STUDY.stimulus(name)
    return [output[enlarge(mask, factor)].mean() for mask in (figure.lighter, figure.darker)]


def patchwork(shape, cell_px, seed):
    cells = np.random.default_rng(seed).choice([1.0, 13, 36, 71], (20, 20))
    return enlarge(cells, cell_px)[: shape[0], : shape[1]]


@pytest.mark.parametrize("name", OPTIMUM.index)
def test_mir_finds_the_optimum(name):
    result = get_model("mir").interpret(in_cd_m2(name), 2)
    found = [*target_means(result.reflectance, name), result.energy]
    assert found == pytest.approx(list(OPTIMUM.loc[name]), abs=1e-3)


def test_reflectance_and_illuminance_explain_the_luminance():
    result = get_model("mir").interpret(in_cd_m2("snake"), 2)
    assert result.reflectance * result.illuminance == pytest.approx(np.pi * in_cd_m2("snake"))


@pytest.mark.parametrize("name", ["argyle", "checkassim", "snake"])
def test_belief_propagation_comes_near_the_optimum_from_above(name):
    energy = get_model("mir-bp").interpret(in_cd_m2(name), 2).energy
    assert 1 < energy / OPTIMUM.at[name, "energy"] < 1.1


def test_mir_finds_the_optimum_at_every_pixel_of_a_fine_image():
    """With an oblique edge, a gradient and a thin line, which a coarser grid would get wrong."""
    y, x = np.indices((131, 150))
    image = np.where(y > 0.6 * x + 20, 10 + x / 2, 60.0)
    image[30] = 5
    result = get_model("mir").interpret(image, 16)
    energy, found = Energy(image, 16, Weights()), np.log10(result.illuminance)

    def value_and_gradient(flat):
        x = flat.reshape(image.shape)
        return energy(x), (energy.pixel_derivatives(x)[0] + energy.coupling_gradient(x)).ravel()

    options = {"maxiter": 200, "ftol": 0, "gtol": 0}
    polished = minimize(
        value_and_gradient, found.ravel(), jac=True, method="L-BFGS-B", options=options
    )
    assert energy(found) - polished.fun < 1e-4


@quick
@given(SEEDS)
def test_the_gradient_is_the_energys(seed):
    rng = np.random.default_rng(seed)
    energy = Energy(patchwork((7, 9), 2, seed), 7, Weights())
    x, nudge = rng.uniform(2, 2.6, (7, 9)), 1e-6 * rng.normal(size=(7, 9))
    gradient = energy.pixel_derivatives(x)[0] + energy.coupling_gradient(x)
    change = (energy(x + nudge) - energy(x - nudge)) / 2
    assert (gradient * nudge).sum() == pytest.approx(change, rel=1e-4)


@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (16, 16), (37, 22)])
def test_repeated_multigrid_cycles_solve_the_hessians_equations(shape):
    energy = Energy(patchwork(shape, 8, seed=0), 4, Weights())
    wanted, curvature = np.random.default_rng(0).random(shape), 10 * energy.pixel
    multigrid, x = Multigrid(energy, curvature), np.zeros(shape)
    for _ in range(40):
        x += multigrid.solve(energy.coupling_gradient(wanted - x) + curvature * (wanted - x))
    assert x == pytest.approx(wanted, abs=1e-6)


def energy_by_cliques(luminance, x):
    """Murray's appendix, term by term."""
    reflectance = np.pi * luminance / 10**x
    rising = 1 / (1 + np.exp(-(reflectance - 0.04) / 0.01))
    falling = 1 / (1 + np.exp((reflectance - 0.85) / 0.05))
    cell_cost = x - np.log10(np.minimum(rising, falling) / 0.81)

    cells = set(np.ndindex(x.shape))
    pairs = [((i, j), b) for i, j in cells for b in ((i + 1, j), (i, j + 1)) if b in cells]
    blocks = [{(i, j), (i + 1, j), (i, j + 1), (i + 1, j + 1)} for i, j in cells]
    junctions = [
        block
        for block in blocks
        if block <= cells and all(luminance[a] != luminance[b] for a, b in pairs if {a, b} <= block)
    ]
    total = 200 * (np.diff(np.diff(x, axis=0), axis=1) ** 2).sum()
    for a, b in pairs:
        if any({a, b} <= junction for junction in junctions):
            weight, share = 0, 1
        elif luminance[a] != luminance[b]:
            weight, share = 20, 1
        else:
            weight, share = 600, 1 / 2
        own = sum(cell_cost[cell] / sum(cell in pair for pair in pairs) for cell in (a, b))
        total += share * (own + weight * (x[a] - x[b]) ** 2)
    return total


@quick
@given(SEEDS)
def test_the_energy_is_the_appendixs_sum_over_cliques(seed):
    rng = np.random.default_rng(seed)
    luminance, x = rng.choice([10.0, 20, 20.01, 60], (4, 5)), rng.uniform(1.8, 2.6, (4, 5))
    assert Energy(luminance, 2, Weights())(x) == pytest.approx(energy_by_cliques(luminance, x))


@settings(quick, max_examples=100)
@given(SEEDS, st.integers(0, 3), st.sampled_from([0.1, 3, 100]))
def test_messages_equal_brute_force(seed, corner, spread):
    rng = np.random.default_rng(seed)
    incoming = spread * rng.random((4, 20))
    sides, twist = rng.choice([0, 0.03, 0.5, 1], 4), rng.choice([0, 0.63])
    a, b, c, d = levels = np.ix_(*[np.arange(20)] * 4)
    table = twist * (a - b - c + d) ** 2
    for weight, difference in zip(sides, (a - b, c - d, a - c, b - d), strict=True):
        table = table + weight * difference**2
    others = tuple(k for k in range(4) if k != corner)
    table = table + sum(incoming[k][levels[k]] for k in others)
    assert message(incoming, corner, sides, twist) == pytest.approx(table.min(axis=others))


def test_belief_propagation_sweeps_murrays_60_trees():
    assert len(sweeps(16, 16)) == 60


def test_belief_propagation_gives_an_enlarged_grid_the_same_answer():
    model, image = get_model("mir-bp", seed=3, runs=2), in_cd_m2("snake")
    assert np.array_equal(model(enlarge(image, 4), 8), enlarge(model(image, 2), 4))


def test_belief_propagation_takes_only_grids():
    with pytest.raises(lightness.CannotRun, match="Use mir"):
        get_model("mir-bp")(np.random.default_rng(0).random((64, 64)), 8)


@pytest.fixture(scope="module")
def as_published(tmp_path_factory):
    models, cache = "mir,odog,highpass,retinex", tmp_path_factory.mktemp("cache")
    return lightness.score("murray-1", models, as_published=True, samples=4, cache=cache, workers=1)


def test_mir_passes_16_tests_with_all_7_pairs(as_published):
    assert as_published.table.loc["mir", ["tests_passed", "pairs_passed"]].tolist() == [16, 7]


@pytest.mark.parametrize(("name", "cells"), [("highpass", 18), ("odog", 18), ("retinex", 16)])
def test_the_comparison_models_reproduce_table_1(as_published, name, cells):
    printed = PAPER.model_tests[name]
    assert (as_published.tests.loc[printed.index, name] == printed).sum() == cells


def ours_and_printed(scores, name):
    printed = PAPER.model_outputs[[f"{name}_green", f"{name}_red"]]
    ours = scores.effects.loc[name].loc[printed.index, ["lighter", "darker"]]
    return ours.to_numpy().ravel(), printed.to_numpy().ravel()


@pytest.mark.parametrize(("name", "worst"), [("highpass", 0.05), ("odog", 0.06), ("retinex", 0.01)])
def test_the_comparison_models_come_close_to_every_printed_output(as_published, name, worst):
    ours, printed = ours_and_printed(as_published, name)
    assert ours == pytest.approx(printed, abs=worst)


@pytest.mark.parametrize(("name", "count"), [("highpass", 24), ("odog", 22), ("retinex", 22)])
def test_most_outputs_agree_to_the_printed_digit(as_published, name, count):
    def decimals(number):
        return 2 if name == "retinex" else len(str(number).partition(".")[2])

    pairs = zip(*ours_and_printed(as_published, name), strict=True)
    assert sum(round(ours, decimals(printed)) == printed for ours, printed in pairs) >= count


@pytest.mark.parametrize(
    ("phenomenon", "models"),
    [
        ("glow", {"mir", "odog", "highpass", "retinex"}),
        # Murray reports it for high-pass too, but here its box does not reach that far.
        ("codetermination", {"mir", "odog"}),
        ("articulation", {"mir", "retinex"}),
    ],
)
def test_which_models_show_each_phenomenon(as_published, phenomenon, models):
    shown = as_published.phenomena.shown[phenomenon]
    assert set(shown.index[shown == 1]) == models


@pytest.fixture(scope="module", params=[4, 16])
def enlarged_effects(request):
    factor, effects = request.param, {}
    for name in OPTIMUM.index:
        output = get_model("mir")(enlarge(in_cd_m2(name), factor), 2 * factor)
        lighter, darker = target_means(output, name, factor)
        effects[name] = lighter - darker
    return pd.Series(effects)


def test_enlarging_keeps_the_effects(enlarged_effects):
    assert (enlarged_effects - (OPTIMUM["green"] - OPTIMUM["red"])).abs().max() < 0.03


def test_enlarging_keeps_the_order_of_each_pair(enlarged_effects):
    pairs = [test.split(">") for test in PAPER.model_tests.index if ">" in test]
    assert sum(enlarged_effects[first] > enlarged_effects[second] for first, second in pairs) == 7


@quick
@given(
    st.tuples(st.integers(1, 60), st.integers(1, 60)),
    SEEDS,
    st.sampled_from([np.fliplr, np.flipud, np.transpose]),
)
def test_mirroring_or_transposing_does_the_same_to_the_output(shape, seed, change):
    model, image = get_model("mir", working_side=24), patchwork(shape, 3, seed)
    assert model(change(image), 7) == pytest.approx(change(model(image, 7)), abs=1e-5)
