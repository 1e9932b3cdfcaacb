"""MIR against its optimum and brute force, and the comparison models against Murray's figures."""

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE
from hypothesis import given
from hypothesis import strategies as st

import lightness
from lightness import get_model, published
from lightness._util.arrays import enlarge
from lightness.models.mir.belief import message, sweeps
from lightness.models.mir.energy import Energy, Weights

STUDY = lightness.load_study("murray-1")
OPTIMUM = pd.read_csv(REFERENCE / "mir_optimum.csv", index_col=0)


def test_mir_finds_the_optimum_and_beats_belief_propagation():
    for figure in STUDY.stimuli:
        result, expected = (
            get_model("mir").interpret(89 * figure.luminance, 2),
            OPTIMUM.loc[figure.name],
        )
        means = [result.reflectance[mask].mean() for mask in (figure.lighter, figure.darker)]
        assert [*means, result.energy] == pytest.approx(list(expected), abs=1e-3)
        assert result.reflectance * result.illuminance == pytest.approx(
            np.pi * 89 * figure.luminance
        )
        assert result.energy < get_model("mir-bp").interpret(89 * figure.luminance, 2).energy


@given(st.integers(0, 10**6))
def test_the_energy_is_the_appendixs_sum_over_cliques(seed):
    rng = np.random.default_rng(seed)
    luminance, x = rng.choice([10.0, 20, 20.01, 60], (4, 5)), rng.uniform(1.8, 2.6, (4, 5))
    r = np.pi * luminance / 10**x
    prior = (
        np.minimum(1 / (1 + np.exp(-(r - 0.04) / 0.01)), 1 / (1 + np.exp((r - 0.85) / 0.05))) / 0.81
    )
    cells = set(np.ndindex(4, 5))
    pairs = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in cells]
    blocks = [{(i, j), (i + 1, j), (i, j + 1), (i + 1, j + 1)} for i, j in np.ndindex(3, 4)]
    junctions = [
        k for k in blocks if all(luminance[a] != luminance[b] for a, b in pairs if {a, b} <= k)
    ]
    total = 200 * (np.diff(np.diff(x, axis=0), axis=1) ** 2).sum()
    for a, b in pairs:
        edge = luminance[a] != luminance[b]
        w = 0 if any({a, b} <= k for k in junctions) else 20 if edge else 600
        own = sum((x[c] - np.log10(prior[c])) / sum(c in pair for pair in pairs) for c in (a, b))
        total += (own + w * (x[a] - x[b]) ** 2) / (1 if edge else 2)
    assert Energy(luminance, 2, Weights())(x) == pytest.approx(total)


@given(st.integers(0, 10**6), st.integers(0, 3), st.sampled_from([0.1, 3, 100]))
def test_messages_equal_brute_force(seed, corner, spread):
    rng = np.random.default_rng(seed)
    incoming, sides, twist = (
        spread * rng.random((4, 20)),
        rng.choice([0, 0.03, 0.5, 1], 4),
        rng.choice([0, 0.63]),
    )
    a, b, c, d = levels = np.ix_(*[np.arange(20)] * 4)
    pairs = sum(
        w * (p - q) ** 2 for w, (p, q) in zip(sides, [(a, b), (c, d), (a, c), (b, d)], strict=True)
    )
    others = tuple(k for k in range(4) if k != corner)
    table = pairs + twist * (a - b - c + d) ** 2 + sum(incoming[k][levels[k]] for k in others)
    assert message(incoming, corner, sides, twist) == pytest.approx(table.min(axis=others))


def test_belief_propagation_is_seeded_and_takes_only_grids():
    image = 89 * STUDY.stimulus("snake").luminance
    first = get_model("mir-bp", seed=3, runs=2)
    assert np.array_equal(enlarge(first(image, 2), 4), first(enlarge(image, 4), 8))
    assert len(sweeps(16, 16)) == 60
    with pytest.raises(lightness.CannotRun, match="Use mir"):
        first(np.random.default_rng(0).random((64, 64)), 8)


def test_table_1_and_the_printed_outputs():
    scores = lightness.score("murray-1", "mir,odog,highpass,retinex", as_published=True, samples=4)
    paper, table = published.murray_outputs(), published.murray_table1()
    assert (
        scores.table.at["mir", "tests_passed"] == 16 and scores.table.at["mir", "pairs_passed"] == 7
    )
    for model, values, cells, worst in (
        ("highpass", 24, 18, 0.05),
        ("odog", 22, 18, 0.06),
        ("retinex", 22, 16, 0.01),
    ):
        ours = scores.effects.loc[model].loc[paper.index, ["lighter", "darker"]].to_numpy().ravel()
        theirs = paper[[f"{model}_green", f"{model}_red"]].to_numpy().ravel()
        printed = [
            round(a, len(str(b).partition(".")[2]) if model != "retinex" else 2) == b
            for a, b in zip(ours, theirs, strict=True)
        ]
        assert sum(printed) >= values and abs(ours - theirs).max() <= worst
        assert (scores.tests[model] == table[model]).sum() == cells
    shown = scores.phenomena.shown
    assert shown.loc["mir"].all() and shown["glow"].all()
    # Murray reports codetermination for high-pass too, but here its box does not reach that far.
    assert list(shown["codetermination"]) == [1, 1, 0, 0] and list(shown["articulation"]) == [
        1,
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("factor", [4, 16])
def test_enlarging_keeps_effects_and_pair_orders(factor):
    effects = {}
    for figure in STUDY.stimuli:
        output = get_model("mir")(enlarge(89 * figure.luminance, factor), 2 * factor)
        effects[figure.name] = (
            output[enlarge(figure.lighter, factor)].mean()
            - output[enlarge(figure.darker, factor)].mean()
        )
    assert (pd.Series(effects) - (OPTIMUM["green"] - OPTIMUM["red"])).abs().max() < 0.03
    pairs = [test.split(">") for test in published.murray_table1().index if ">" in test]
    assert len(pairs) == 7 and all(effects[a] > effects[b] for a, b in pairs)


@given(st.integers(1, 60), st.integers(1, 60), st.integers(0, 10**6))
def test_mirroring_or_transposing_does_the_same_to_the_output(rows, columns, seed):
    image = (
        enlarge(np.random.default_rng(seed).choice([0.0, 12, 35, 70], (20, 20)), 3)[:rows, :columns]
        + 1
    )
    model = get_model("mir", working_side=24)
    output = model(image, 7)
    for change in (np.fliplr, np.flipud, np.transpose):
        assert model(change(image), 7) == pytest.approx(change(output), abs=1e-6)
