"""Against R's psych, factor_analyzer and pingouin."""

import json
import os
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine

import lightness
from lightness import InputError, factor_analysis, parallel_analysis
from lightness._util.errors import no_warnings
from lightness.analysis import bootstrap
from lightness.analysis.correlation import adequacy, correlations
from lightness.analysis.descent import fit_draws
from lightness.analysis.descriptives import icc_2k, t_tests
from lightness.analysis.draws import Stream, resample
from lightness.analysis.extraction import extract
from lightness.analysis.retention import (
    factors_found,
    minimum_average_partial,
    very_simple_structure,
)
from lightness.analysis.rotation import aligned

# More sets in the same format can be checked by naming their folder.
FOLDERS = [REFERENCE, *map(Path, filter(None, [os.environ.get("LIGHTNESS_R_SETS")]))]
SETS = {
    path.stem: path
    for folder in FOLDERS[::-1]
    for path in folder.glob("*.json")
    if '"efa"' in path.read_text()
}


@pytest.fixture(params=sorted(SETS))
def case(request):
    path = SETS[request.param]
    r = json.loads(path.read_text())
    if request.param == "wine":
        return pd.DataFrame(load_wine().data, columns=r["columns"]), r
    return pd.read_csv(path.with_suffix(".csv")), r


@pytest.fixture
def table():
    return pd.read_csv(REFERENCE / "sim_219x26.csv")


def test_t_tests(case):
    data, r = case
    for name in ("mean", "t", "p"):
        assert_allclose(t_tests(data)[name], r["t_tests"][name], rtol=1e-7, atol=1e-300)


def test_kmo(case):
    data, r = case
    ours = adequacy(correlations(data.to_numpy()), len(data))
    expected = [r["kmo"]["overall"], *r["kmo"]["per_item"]]
    assert_allclose([ours.kmo, *ours.kmo_items], expected, atol=1e-8)


def test_bartletts_test(case):
    data, r = case
    ours = adequacy(correlations(data.to_numpy()), len(data))
    assert_allclose(ours[2:], [r["bartlett"][name] for name in ("chisq", "df", "p")], rtol=1e-8)


def test_minimum_average_partial(case):
    data, r = case
    ours = minimum_average_partial(correlations(data.to_numpy()))
    assert_allclose(ours, r["vss"]["minres"]["map"], atol=1e-8)


def test_very_simple_structure(case):
    data, r = case
    expected = [r["vss"]["minres"][name][:4] for name in ("complexity1", "complexity2")]
    assert_allclose(very_simple_structure(correlations(data.to_numpy()))[:4].T, expected, atol=1e-4)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_loadings(case, rotation):
    data, r = case
    for efa in r["efa"]:
        ours = factor_analysis(data, efa["k"], rotation)
        assert_allclose(ours.loadings, efa[rotation]["loadings"], atol=1e-4)
        assert_allclose(
            ours.factor_correlations, efa[rotation].get("phi", np.eye(efa["k"])), atol=1e-4
        )
        assert_allclose(ours.uniqueness, efa["uniquenesses"], atol=1e-4)
        assert_allclose(ours.variance, efa[rotation]["proportion_var"], atol=1e-4)


def test_heywood_cases(case):
    data, r = case
    for efa in r["efa"]:
        assert len(factor_analysis(data, efa["k"]).heywood) == np.size(efa["heywood_items"])


def test_fit_statistics(case):
    data, r = case
    for efa in r["efa"]:
        ours, theirs = factor_analysis(data, efa["k"]), efa["fit"]
        names = {
            "chi2": "chisq",
            "df": "dof",
            "tli": "TLI",
            "rmsea": "RMSEA",
            "bic": "BIC",
            "sabic": "SABIC",
        }
        for name in [*names, "p", "rms", "fit", "fit_off"]:
            assert ours.fit[name] == pytest.approx(
                theirs[names.get(name, name)], rel=1e-4, abs=1e-4
            )
        assert_allclose(
            [ours.fit["rmsea_low"], ours.fit["rmsea_high"]], theirs["RMSEA_90"], atol=1e-4
        )


def test_parallel_analysis(case):
    data, r = case
    ours, null = parallel_analysis(data), r["parallel"]["simulated_normal"]["fa"]
    assert ours.factors == r["parallel"]["nfact"]
    assert_allclose(ours.observed, r["parallel"]["observed_fa"], atol=1e-4)
    # Ours has as many draws as R's, and so the same standard error.
    assert (abs(ours.thresholds - null["q95"]) < 4 * np.sqrt(2) * np.array(null["q95_mc_se"])).all()


def test_icc_against_r_and_pingouin():
    import pingouin

    cases = [
        (np.array(c["data"], float), c)
        for c in json.loads((REFERENCE / "icc_cases.json").read_text())["cases"].values()
    ]
    for name in ("sim_219x26", "sim_118x14_heywood"):
        replicates = pd.read_csv(REFERENCE / f"{name}_replicates.csv")
        tables = json.loads((REFERENCE / f"{name}.json").read_text())["icc"]["tables"]
        cases += [(replicates[t["columns"]].to_numpy(), t) for t in tables]
    for ratings, r in cases:
        expected = next(row for row in r["anova"] if row["type"] == "ICC2k")
        if expected["icc"] < -1:  # R prints what the formula gives
            assert np.isnan(icc_2k(ratings)[0])
            continue
        assert_allclose(
            icc_2k(ratings)[:3], [expected[name] for name in ("icc", "lower", "upper")], atol=1e-8
        )
    long = pd.DataFrame(ratings).reset_index().melt("index")
    with no_warnings():
        theirs = pingouin.intraclass_corr(long, "index", "variable", "value").set_index("Type")
    assert icc_2k(ratings)[0] == pytest.approx(theirs.at["ICC(A,k)", "ICC"])


def test_ml_with_varimax_against_factor_analyzer(table, monkeypatch):
    from factor_analyzer import FactorAnalyzer, factor_analyzer

    # It gives scikit-learn's check of the input a keyword that has since been renamed.
    monkeypatch.setattr(factor_analyzer, "check_array", lambda data, **_: np.array(data))
    with no_warnings():
        theirs = FactorAnalyzer(3, rotation="varimax", method="ml").fit(table).loadings_
    ours = factor_analysis(table, 3).loadings.to_numpy()
    assert_allclose(aligned(theirs[None], ours)[0], ours, atol=1e-3)


def test_empty_cells_do_not_look_like_factors():
    """Against complete noise, about half of these samples of pure noise would show a factor."""
    rng = np.random.default_rng(0)
    samples = (pd.DataFrame(rng.normal(size=(180, 14))) for _ in range(40))
    found = [parallel_analysis(s.mask(rng.random(s.shape) < 0.25), 200).factors for s in samples]
    assert np.count_nonzero(found) <= 6  # 2 are expected, and more than 6 once in 300 seeds


def test_correlations_with_gaps_are_pairwise(table):
    gappy = table.mask(np.random.default_rng(0).random(table.shape) < 0.1)
    assert_allclose(correlations(gappy.to_numpy()), gappy.corr(), atol=1e-12)


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_order_and_scale_do_not_change_a_solution(seed):
    data, rng = pd.read_csv(REFERENCE / "sim_118x14_heywood.csv"), np.random.default_rng(seed)
    other = (data * rng.uniform(0.01, 100, 14) + 5).iloc[rng.permutation(118), rng.permutation(14)]
    assert_allclose(
        factor_analysis(other, 2).loadings.loc[data.columns],
        factor_analysis(data, 2).loadings,
        atol=1e-5,
    )


def test_a_better_start_is_taken_and_reported(table):
    assert any(factor_analysis(table, k).improved_by_restart > 0 for k in range(4, 9))


@pytest.mark.parametrize("seed", range(4))
def test_rounding_error_is_not_called_a_better_fit(seed):
    """Rounded means of the other columns make the correlations all but singular."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        np.repeat(rng.normal(size=(120, 2)), 4, axis=1) + rng.normal(size=(120, 8))
    )
    table = (3 * table).round(2)
    table[8], table[9] = (table.iloc[:, i : i + 4].mean(axis=1).round(2) for i in (0, 4))
    assert factor_analysis(table, 2).improved_by_restart == 0


@pytest.mark.parametrize("factors", [1, 3])
def test_descent_finds_newtons_solution_in_bootstrap_draws(table, factors):
    _, matrices = resample(table.to_numpy(), [Stream(np.random.default_rng(0), 30)])
    exact = extract(matrices, factors).loadings
    assert_allclose(abs(fit_draws(matrices, factors)[0]), abs(exact), atol=2e-3)


@pytest.mark.parametrize("gaps", [0, 0.05])
def test_a_draw_has_the_means_and_correlations_of_its_people(table, gaps):
    table = (table + 1e4).mask(np.random.default_rng(1).random(table.shape) < gaps)
    means, matrices = resample(table.to_numpy(), [Stream(np.random.default_rng(0), 1)])
    drawn = table.iloc[np.random.default_rng(0).integers(len(table), size=len(table))]
    assert_allclose([means[0], *matrices[0]], [drawn.mean(), *drawn.corr().to_numpy()], atol=1e-9)


@pytest.mark.parametrize("strength", np.linspace(0, 0.7, 8))
def test_the_quick_count_of_factors_is_that_of_parallel_analysis(strength):
    rng = np.random.default_rng(round(10 * strength))
    common = np.repeat(rng.normal(size=(80, 2)), 4, axis=1)
    table = pd.DataFrame(strength * common + rng.normal(size=(80, 8)))
    assert factors_found(table) == parallel_analysis(table).factors


def test_draws_on_threads_leave_the_users_warnings_on(table):
    with_gaps = table.mask(np.random.default_rng(0).random(table.shape) < 0.05)
    before = list(warnings.filters)
    for seed in range(3):
        bootstrap.bootstrap_factor_counts(with_gaps, 250, seed, workers=2)
    assert warnings.filters == before


def test_too_few_people_get_no_intervals(table):
    few = lightness.analyze(table.head(60), models="none", factors=2)
    assert few.structure.bootstrap is None
    assert any("Too few people for intervals" in note for note in few.notes)


def test_failed_draws_are_left_out_and_counted(table, monkeypatch):
    def five_fail(*arguments):
        loadings, converged = fit_draws(*arguments)
        return loadings, converged & (np.arange(len(converged)) >= 5)

    monkeypatch.setattr(bootstrap, "fit_draws", five_fail)
    result = lightness.analyze(table, models="none", bootstrap=250)
    assert len(result.structure.bootstrap.loadings) == 240
    assert any("10 of 250" in note for note in result.notes)


def test_results_print_briefly(table):
    assert max(len(repr(factor_analysis(table, 3))), len(repr(parallel_analysis(table, 20)))) < 200


def test_only_a_clear_match_names_a_factor(table):
    groups = lightness.load_study("kobayashi-shapiro-1").groups
    assert factor_analysis(table, 3, groups=groups).names["factor_1"] == "assimilation"
    shuffled = dict(
        zip(groups, np.random.default_rng(0).permutation(list(groups.values())), strict=True)
    )
    assert factor_analysis(table, 3, groups=shuffled).names == {}


@pytest.mark.parametrize(
    ("change", "factors", "cause"),
    [
        (lambda t: t.head(20), 3, "Too few people"),
        (lambda t: t.assign(WE_dual=0.1), 3, "Constant column.*WE_dual"),
        (lambda t: t.assign(both=t.WE_dual + t.Sbc_small), 3, "singular.*WE_dual, Sbc_small, both"),
        (lambda t: t, 20, "Too many factors"),
        (lambda t: t.iloc[:, :2], 1, "Too few illusions"),
    ],
)
def test_unfit_tables_name_the_cause(table, change, factors, cause):
    with pytest.raises(InputError, match=cause):
        factor_analysis(change(table), factors)
