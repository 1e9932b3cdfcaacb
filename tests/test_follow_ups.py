"""Visits, conditions, factor scores and confirmatory models, against R."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE
from numpy.testing import assert_allclose

from lightness import InputError, factor_analysis, parallel_analysis
from lightness._util.errors import no_warnings
from lightness.analysis.confirmatory import confirmatory_analysis
from lightness.analysis.factor_scores import factor_scores, omega
from lightness.analysis.retest import icc_a1, retest
from lightness.analysis.sweeps import sweeps
from lightness.report.follow_ups.parts import Parts
from lightness.report.follow_ups.sweeps import add_sweeps
from lightness.report.style import drawn

R = json.loads((REFERENCE / "follow_ups.json").read_text())
ICC_CASES = json.loads((REFERENCE / "icc_cases.json").read_text())["cases"]


@pytest.fixture
def table():
    return pd.read_csv(REFERENCE / "sim_219x26.csv")


def visits(values):
    """People x visits of one illusion, as the analysis holds them."""
    wide = pd.DataFrame(values, columns=range(1, np.shape(values)[1] + 1), dtype=float)
    long = wide.rename_axis("participant").reset_index().melt("participant", var_name="visit")
    return long.rename(columns={"value": "magnitude"}).assign(illusion="White").dropna()


def retest_of(values):
    return retest(visits(values), ["White"]).table.loc["White"]


@pytest.mark.parametrize("name", ICC_CASES)
def test_retest_icc_is_rs(name):
    ratings = np.array(ICC_CASES[name]["data"], float)
    ratings = ratings[~np.isnan(ratings).any(axis=1)]
    expected = next(row for row in ICC_CASES[name]["anova"] if row["type"] == "ICC2")
    assert_allclose(
        icc_a1(ratings), [expected[key] for key in ("icc", "lower", "upper")], atol=1e-8
    )


def test_the_change_is_the_last_visit_minus_the_first():
    assert retest_of([[1, 9, 2], [5, 0, 7], [9, 3, 12]])["mean_change"] == pytest.approx(2)


def test_one_third_visit_does_not_cost_everyone_else():
    values = np.random.default_rng(0).normal(size=(20, 3))
    values[4:, 2] = np.nan
    assert tuple(retest_of(values)[["n", "visits"]]) == (20, 2)


@pytest.mark.parametrize(
    "values", [[[1, 2], [3, 5]], [[4, 4]] * 5, [[1, 9], [9, 1], [5, 5.1]], [[1, 2], [3, np.nan]]]
)
def test_an_icc_that_cannot_be_estimated_is_empty_with_a_reason(values):
    row = retest_of(values)
    assert np.isnan(row["icc"])
    assert "ICC" in row["note"]


def test_single_visits_have_no_retest():
    assert retest(visits([[1], [2], [3]]), ["White"]) is None


def sweep_of(variables, people=6, change=lambda table: table, effects=None):
    long = pd.read_csv(REFERENCE / "sim_sweep.csv").query(f"person < {people}")
    wide = change(long).pivot_table("magnitude", "person", variables)
    conditions = wide.columns.to_frame(index=False).assign(stimulus="White")
    names = pd.Index([f"White {i}" for i in range(len(conditions))])
    shuffled = conditions.set_axis(names).sample(frac=1, random_state=0)
    return sweeps(wide.set_axis(names, axis=1), None, shuffled, effects)[0]


@pytest.mark.parametrize("case", R["anova"], ids=lambda c: f"{c['people']} x {c['variables']}")
def test_anova_is_rs(case):
    ours = sweep_of(case["variables"], case["people"]).anova.set_index("effect")
    expected = pd.DataFrame(case["effects"]).set_index("effect")
    assert list(ours.index) == [name.replace(":", " × ") for name in expected.index]
    assert_allclose(ours[expected.columns], expected, rtol=1e-7)


def test_anova_effect_sizes_are_those_of_pingouins_own_two_way_design():
    import pingouin

    long = pd.read_csv(REFERENCE / "sim_sweep.csv")
    with no_warnings():
        theirs = pingouin.rm_anova(
            long, "magnitude", ["width", "contrast"], "person", effsize="ng2"
        )
    assert_allclose(sweep_of(["width", "contrast"]).anova["generalized_eta_squared"], theirs["ng2"])


def test_two_observers_have_contrasts_and_no_anova():
    sweep = sweep_of(["contrast"], people=2)
    assert (len(sweep.anova), sweep.contrasts["p"].count()) == (0, 3)


def test_contrasts_are_rs():
    contrasts = sweep_of(["width", "contrast"]).contrasts
    assert_allclose(contrasts.query("variable == 'width'")["p"], R["holm"], rtol=1e-7)


def test_a_contrast_is_the_second_level_minus_the_first():
    sweep = sweep_of(["width"])
    means = sweep.curve["mean"].groupby(sweep.design["width"]).mean()
    row = sweep.contrasts.iloc[0]
    assert row["difference"] == pytest.approx(means[row["second"]] - means[row["first"]])


def test_an_observer_with_an_empty_cell_is_left_out_of_the_anova_alone():
    gappy = sweep_of(["width"], change=lambda long: long.query("person < 5 or width < 4"))
    assert_allclose(gappy.anova["f"], sweep_of(["width"], 5).anova["f"])
    assert sorted(gappy.curve["n"]) == [5, 6, 6, 6]


def test_conditions_that_are_not_crossed_are_levels_of_one_variable():
    sweep = sweep_of(["width", "contrast"], change=lambda t: t.query("width < 4 or contrast < 0.9"))
    assert sweep.anova[["effect", "df1"]].to_numpy().tolist() == [["condition", 10]]


def test_observers_who_agree_exactly_give_no_test():
    sweep = sweep_of(["width"], change=lambda long: long.assign(magnitude=0.1 * long["width"]))
    assert pd.concat([sweep.anova["p"], sweep.contrasts["p"]]).isna().all()


def test_scaling_does_not_turn_a_wrong_model_over():
    means = sweep_of(["width"]).curve["mean"]
    sweep = sweep_of(["width"], effects=pd.DataFrame({"wrong": -0.01 * means}))
    assert_allclose(sweep.predictions["wrong"], -means)


def figures_of(sweep):
    parts = Parts()
    add_sweeps(parts, [sweep], "Magnitude")
    return {
        part.name: drawn(part.draw) for part in parts.sections[0].parts if hasattr(part, "draw")
    }


def test_a_level_of_zero_stands_apart_on_a_logarithmic_axis():
    sweep = sweep_of(["width"], change=lambda long: long.replace({"width": {0.5: 0}}))
    ax = figures_of(sweep)["curves"].axes[0]
    steps = np.diff(ax.get_xticks())
    assert [label.get_text() for label in ax.get_xticklabels()] == ["0", "1", "2", "4"]
    assert steps[0] > steps[1] == pytest.approx(steps[2])


@pytest.mark.parametrize(
    ("variables", "people", "panels"),
    [(["surround"], 2, 1), (["width", "contrast", "surround"], 3, 6), (["width"], 1, 1)],
)
def test_each_combination_of_the_other_variables_has_a_panel(variables, people, panels):
    figures = figures_of(sweep_of(variables, people))
    assert (len(figures["curves"].axes), len(figures["observer_curves"].axes)) == (panels, people)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_factor_scores_are_psychs(table, rotation):
    scores = factor_scores(table, factor_analysis(table, 3, rotation))
    assert_allclose(scores.head(10), R["scores"][rotation]["scores"], atol=2e-4)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin"])
def test_determinacy_is_psychs(table, rotation):
    ours = omega(table, factor_analysis(table, 3, rotation))["determinacy"]
    assert_allclose(ours[:3], R["scores"][rotation]["determinacy"], atol=1e-4)


def test_a_person_with_an_empty_cell_is_scored_from_the_rest(table):
    gappy = table.mask(np.random.default_rng(0).random(table.shape) < 0.05)
    whole, scores = (factor_scores(t, factor_analysis(t, 3)) for t in (table, gappy))
    assert np.diag(np.corrcoef(whole.T, scores.T), 3).min() > 0.98


def test_omega_and_alpha_are_psychs(table):
    ours = omega(table, factor_analysis(table, 3))
    assert_allclose(ours[["omega", "alpha"]], pd.DataFrame(R["omega"]), atol=1e-4)


def confirmed(name):
    case = R["cfa"][name]
    table = pd.read_csv(REFERENCE / case["file"]).head(case["people"])
    return confirmatory_analysis(table, case["groups"]), case


# With 20 people there are several minima, and lavaan stops at a higher one than we do.
ONE_MINIMUM = [name for name in R["cfa"] if name != "few_people"]


def test_of_several_minima_ours_is_no_worse_than_lavaans():
    ours, case = confirmed("few_people")
    assert ours.fit["chi2"] <= case["fit"]["chisq"] + 1e-4


@pytest.mark.parametrize("name", ONE_MINIMUM)
def test_confirmatory_fit_is_lavaans(name):
    ours, case = confirmed(name)
    names = {"chisq": "chi2", "pvalue": "p", "rmsea.ci.lower": "rmsea_low"}
    names["rmsea.ci.upper"] = "rmsea_high"
    expected = {names.get(key, key): value for key, value in case["fit"].items()}
    if expected["df"] == 0:  # lavaan gives an interval from 0 to 0
        expected = {key: expected[key] for key in ("chi2", "df", "cfi", "tli", "rmsea", "srmr")}
    assert {key: ours.fit[key] for key in expected} == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("name", ONE_MINIMUM)
def test_confirmatory_loadings_and_intervals_are_lavaans(name):
    ours, case = confirmed(name)
    expected = pd.DataFrame(case["standard"])
    loadings = expected[expected["op"] == "=~"].set_index("rhs").loc[ours.loadings.index]
    columns = ["est.std", "ci.lower", "ci.upper"]
    assert_allclose(ours.loadings[["loading", "low", "high"]], loadings[columns], atol=1e-3)
    pairs = expected.loc[expected["op"] == "~~", columns]
    assert_allclose(np.sort(ours.factor_correlations, axis=0), np.sort(pairs, axis=0), atol=1e-3)


@pytest.mark.parametrize("name", R["cfa"])
def test_a_solution_is_called_improper_when_lavaan_does(name):
    ours, case = confirmed(name)
    assert (not ours.problems) == case["proper"]


def test_confirmatory_scores_are_lavaans():
    ours, case = confirmed("three_groups")
    names = list(dict.fromkeys(case["groups"].values()))
    assert_allclose(ours.scores[names].head(5), case["scores"], atol=1e-4)


def with_correlations(matrix, people):
    noise = np.random.default_rng(0).normal(size=(people, len(matrix)))
    uncorrelated = np.linalg.qr(noise - noise.mean(axis=0))[0]
    return pd.DataFrame(uncorrelated @ np.linalg.cholesky(matrix).T).rename(
        columns="abcdef".__getitem__
    )


def test_a_negative_residual_variance_is_named():
    table = with_correlations([[1, 0.7, 0.7], [0.7, 1, 0.3], [0.7, 0.3, 1]], 100)
    model = confirmatory_analysis(table, dict.fromkeys("abc", "g"))
    assert model.problems == ["the residual variance of a is negative"]


def test_a_negative_factor_variance_is_named():
    assert "the variance of factor g2 is negative" in confirmed("few_people")[0].problems


def test_a_correlation_beyond_one_is_named():
    assert confirmed("split_again")[0].problems == [
        "the correlation of factors g2 and g3 is beyond 1"
    ]


def test_groups_are_confirmed_where_exploring_finds_nothing():
    loadings = 0.5 * np.repeat(np.eye(2), 3, axis=0)
    table = with_correlations(loadings @ loadings.T + 0.75 * np.eye(6), 120)
    assert parallel_analysis(table).factors == 0
    model = confirmatory_analysis(table, dict(zip("abcdef", "xxxyyy", strict=True)))
    assert_allclose(model.loadings["loading"], 0.5, atol=1e-4)


@pytest.mark.parametrize(
    ("groups", "people", "cause"),
    [("", 219, "needs groups"), ("xx", 219, "too few"), ("xxxyyy", 7, "7 people")],
)
def test_a_model_that_cannot_be_fitted_is_refused(table, groups, people, cause):
    with pytest.raises(InputError, match=cause):
        confirmatory_analysis(table.head(people), dict(zip(table, groups, strict=False)))
