"""A report says only what its tables support."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE, SMALL_STUDY, rows_of, write_rows
from numpy.testing import assert_allclose
from report_helpers import factored_table, saved_without_plots, trials_of
from scipy import stats

import lightness
from lightness.analysis.choices import against_chance
from lightness.analysis.descriptives import NO_RELIABLE_VARIANCE, icc_2k, summarise, t_tests
from lightness.datasets import DATASETS
from lightness.experiments.schedule import design_for
from lightness.report.factor_plots import NO_FACTOR, main_factors


def analyze(data, study=None, **options):
    return lightness.analyze(data, study, **{"models": "none", "factors": 0} | options)


def stated(pattern, text):
    """The number that a sentence gives, or 0 if there is no such sentence."""
    match = re.search(pattern, text)
    return float(match[1].replace("−", "-")) if match else 0


def odd_cohort(rng):
    """A few people, and illusions that are absent, reversed, constant, tiny or unreliable."""
    people, illusions = rng.choice([1, 2, 3, 4, 5, 8, 13]), rng.integers(1, 7)
    means = rng.choice([-12, 0, 0, 0.01, 3, 15], (illusions, 1))
    between, within = rng.choice([0, 0.002, 1, 6], (2, illusions, 1))
    values = means + between * rng.normal(size=(people, illusions, 1))
    trials = trials_of(values + within * rng.normal(size=(people, illusions, rng.integers(1, 3))))
    quitters = [trials.head(1).assign(participant=f"quit{i}") for i in range(rng.integers(3))]
    return pd.concat([trials, *quitters], ignore_index=True)


@pytest.fixture(scope="module", params=range(24))
def cohort(request, tmp_path_factory):
    """The findings as one text, the methods, and a reader of the tables."""
    folder = tmp_path_factory.mktemp("cohort")
    results = saved_without_plots(analyze(odd_cohort(np.random.default_rng(request.param))), folder)
    text, methods = " ".join(results["findings"]), (folder / "methods.txt").read_text("utf-8")
    return text, methods, lambda name: pd.read_csv(folder / f"{name}.csv")


def test_counts_of_people_follow_from_the_tables(cohort):
    text, methods, table = cohort
    kept, left_out = len(table("magnitudes")), len(table("exclusions"))
    assert text.startswith(f"{kept} of {kept + left_out} session")
    assert stated(r"(\d+) participants? took part", methods) == kept + left_out
    for reason, count in Counter(table("exclusions")["reason"]).items():
        assert f"{count} {reason}" in text


def test_directions_follow_from_peoples_magnitudes(cohort):
    text, _, table = cohort
    values = table("magnitudes").drop(columns="participant")
    if len(values) == 1:
        assert "no interval" in text
        return
    margin = stats.t.ppf(0.975, len(values) - 1) * values.sem() + 1e-9
    expected, opposite = values.mean() > margin, values.mean() < -margin
    assert stated(r"(\d+) of \d+ illusions? go(?:es)? the expected way", text) == expected.sum()
    assert stated(r"(\d+) go(?:es)? the other way", text) == opposite.sum()
    assert stated(r"For (\d+) the direction is undetermined", text) == (~expected & ~opposite).sum()
    assert list(table("summary")["reversed"]) == list(opposite)


def test_an_icc_is_possible_or_has_a_reason(cohort):
    text, _, table = cohort
    summary = table("summary")
    icc = summary["icc"]
    assert list(icc.isna()) == list(summary["icc_note"].notna())
    assert icc.dropna().between(-1, 1).all()
    assert not ((summary["icc_low"] > icc + 1e-9) | (summary["icc_high"] < icc - 1e-9)).any()
    median = icc.median() if icc.notna().any() else 0
    assert stated(r"median ICC is (\S+\d)", text) == pytest.approx(median, abs=0.00501)


def test_no_sentence_shows_a_missing_number(cohort):
    assert not re.search(r"\b(nan|inf|None)\b|[ \[]–[ ,.\]]", " ".join(cohort[:2]))


def test_an_icc_whose_formula_gives_more_than_one_is_left_empty():
    ratings = np.array([[10, 14], [15, 9], [12, 13], [8, 15], [14, 11.0]])
    assert icc_2k(ratings).note == NO_RELIABLE_VARIANCE
    assert np.isnan(icc_2k(ratings)[:3]).all()


def test_a_negative_mean_within_its_interval_is_not_reversed():
    table = pd.DataFrame({"open": [-3, 2, -1, 1.5], "clear": [-5, -6, -4, -5.5]})
    summary = summarise(table.assign(control=table["clear"]), None, ["open", "clear"])
    assert list(summary["direction"]) == [0, -1, -1]
    assert list(summary["reversed"]) == [False, True, False]


def test_t_tests_against_scipy_with_missing_cells():
    table = factored_table(["a", "b"], 1, people=9) - 8
    table.iloc[:3, 1] = np.nan
    for name, ours in t_tests(table).iterrows():
        values = table[name].dropna()
        theirs = stats.ttest_1samp(values, 0)
        expected = [theirs.statistic, theirs.df, theirs.pvalue, *theirs.confidence_interval()]
        assert_allclose(ours[["t", "df", "p", "low", "high"]], expected)
        assert ours["cohen_d"] == pytest.approx(values.mean() / values.std())


def shares_of(columns, answers_each):
    table = pd.DataFrame(columns)
    return against_chance(table, table.count() * answers_each)


@pytest.mark.parametrize("answers_each", [2, 4, 40])
@pytest.mark.parametrize("people", [2, 3, 5, 20])
def test_no_share_is_further_above_chance_than_a_unanimous_one(people, answers_each):
    rng = np.random.default_rng(people)
    others = rng.binomial(answers_each, 0.9, (people, 200)) / answers_each
    table = shares_of(np.c_[np.ones(people), others], answers_each)
    assert table["low"].max() == table["low"][0]


def test_with_one_answer_each_the_interval_is_clopper_and_pearsons():
    exact = stats.binomtest(20, 20).proportion_ci()
    assert_allclose(shares_of({"all": np.ones(20)}, 1).loc["all", ["low", "high"]], exact)


@pytest.mark.parametrize(("people", "answers_each"), [(5, 2), (5, 40), (20, 2), (20, 40)])
@pytest.mark.parametrize("share", [0.5, 0.8])
def test_the_interval_of_a_share_covers_when_people_differ(people, answers_each, share):
    rng = np.random.default_rng(0)
    chances = rng.beta(6 * share, 6 * (1 - share), (people, 1000))
    table = shares_of(rng.binomial(answers_each, chances) / answers_each, answers_each)
    assert ((table["low"] <= share) & (share <= table["high"])).mean() > 0.93


@pytest.mark.parametrize("people", [1, 2, 5, 12])
def test_the_headline_of_forced_choice_follows_from_its_table(people, tmp_path):
    lightness.simulate("murray-2", people, tmp_path / "data", seed=people)
    text = " ".join(saved_without_plots(analyze(tmp_path / "data"), tmp_path / "out")["findings"])
    table = pd.read_csv(tmp_path / "out" / "proportions.csv")
    assert stated(r"above chance for (\d+)", text) == (table["low"] > 0.5).sum()
    assert stated(r"below chance for (\d+)", text) == (table["high"] < 0.5).sum()


def test_forced_choice_against_a_direct_count(tmp_path):
    files = lightness.simulate("murray-1", 30, tmp_path).files
    trials = pd.concat(map(pd.read_csv, files)).query("practice == 0 and stimulus == 'white'")
    answers = (trials["response"] == trials["expected_side"]) + 0.5 * (trials["response"] == "same")
    shares = answers.groupby(trials["participant"]).mean()
    signs = stats.binomtest((shares > 0.5).sum(), (shares != 0.5).sum())
    expected = [shares.mean(), len(trials), stats.ttest_1samp(shares, 0.5).statistic, signs.pvalue]
    ours = analyze(tmp_path).choices.proportions.loc["white"]
    assert_allclose(ours[["proportion", "answers", "t", "sign_p"]], expected)


def test_people_who_always_answer_left_show_a_side_bias_and_no_illusion(tmp_path):
    for file in lightness.simulate("murray-2", 5, tmp_path).files:
        write_rows(file, [row | {"response": "left"} for row in rows_of(file)])
    findings = analyze(tmp_path).findings
    assert "above chance for 0 of" in findings[1]
    assert findings[2].startswith("People favoured the left")


@pytest.fixture
def sessions(small_study, tmp_path):
    """Rewrites six simulated sessions as real ones. Each keyword is a function of the place."""
    files = lightness.simulate(small_study, 6, tmp_path / "simulated", seed=3).files
    (tmp_path / "data").mkdir()

    def rewrite(trials=lambda place: None, **columns):
        for place, file in enumerate(files):
            own = {"participant": f"p{place}", "simulated": "0", "runner": "lab"}
            own |= {"started_at": f"2026-03-0{place + 1}T10:00:00Z"}
            own |= {name: value(place) for name, value in columns.items()}
            rows = [row | own for row in rows_of(file)][: trials(place)]
            write_rows(tmp_path / "data" / f"{place}.csv", rows)
        return tmp_path / "data"

    return rewrite


def methods_of(data, study, **options):
    return analyze(data, study, exclusions=False, **options).document().methods


def test_methods_gives_each_reason_for_leaving_out(sessions, small_study):
    data = sessions(trials={0: 9, 1: 12}.get, pilot=lambda place: str(int(place == 2)))
    methods = methods_of(data, small_study)
    assert "5 participants took part" in methods
    assert "2 for being incomplete" in methods
    assert "1 for being marked as a pilot" in methods
    assert "repeat" not in methods.partition("Stimuli.")[0]


def test_reasons_come_in_the_order_in_which_they_apply(sessions, small_study):
    data = sessions(trials={0: 9}.get, pilot=lambda place: str(int(place == 5)))
    finding = analyze(data, small_study, exclusions=False).findings[0]
    assert "1 pilot, 1 incomplete" in finding


@pytest.mark.parametrize(("repeats", "analysed"), [("separate", 6), ("pool", 6), ("first", 2)])
def test_people_who_came_three_times_are_counted_once(sessions, small_study, repeats, analysed):
    data = sessions(participant=lambda place: f"p{place % 2}")
    document = analyze(data, small_study, exclusions=False, repeats=repeats).document()
    assert "2 participants took part" in document.methods
    assert document.findings[0].startswith(f"{analysed} of 6 sessions")


def test_methods_gives_the_display_that_sessions_recorded(sessions, small_study):
    data = sessions(
        distance_cm=lambda place: str(50 + 2 * place),
        image_height_deg=lambda place: "23.7",
        black_cd_m2=lambda place: "0.3",
        white_cd_m2=lambda place: "160",
        gamma=lambda place: "2.14",
        display_source=lambda place: "measured",
    )
    methods = methods_of(data, small_study)
    for fact in (
        "a median of 55 cm (range 50 to 60)",
        "23.7° of visual angle",
        "black was 0.3 cd/m² and its white 160 cd/m²",
        "measured with a photometer to be 2.14",
        "28 analysed trials",
        "in steps of 0.01",
    ):
        assert fact in methods


def test_magnitudes_are_related_to_screens_that_differ(sessions, small_study, tmp_path):
    white = analyze(sessions(), small_study, exclusions=False).magnitudes["White"]
    data = sessions(
        image_height_deg=lambda place: f"{20 + white[f'p{place}'] / 10:.6f}",
        gamma_estimate=lambda place: "2.2",
    )
    analyze(data, small_study, exclusions=False).save(tmp_path / "out")
    table = pd.read_csv(tmp_path / "out" / "viewing.csv", index_col=0)
    assert table.at["White", "rho"] > 0.98
    assert set(table["condition"]) == {"image_height_deg"}


def test_settings_at_the_end_of_the_range_are_counted(sessions, small_study, tmp_path):
    file = sessions() / "0.csv"
    top = {"match_luminance": str(design_for(small_study).levels[-1])}
    before = analyze(file.parent, small_study, exclusions=False).range_ends.sum()
    rows = rows_of(file)
    write_rows(file, [*rows[:-1], rows[-1] | top])
    results = saved_without_plots(
        analyze(file.parent, small_study, exclusions=False), tmp_path / "o"
    )
    assert pd.read_csv(tmp_path / "o" / "summary.csv")["at_range_end"].sum() == before + 1
    assert f"range: {before + 1} of {6 * 28}" in " ".join(results["notes"])


def test_a_heywood_case_and_a_reversal_are_named_as_text(tmp_path):
    table = pd.read_csv(REFERENCE / "sim_118x14_heywood.csv").add_prefix("x")
    table["<b>$x_$=1"] = -table.pop("xSnake")
    options = {"factors": 3, "rotation": "oblimin", "bootstrap": 0, "exclusions": False}
    saved_without_plots(analyze(table, illusions="all", **options), tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Heywood case: the uniqueness of xReversed" in page
    assert "wholly below zero: &lt;b&gt;" in page
    assert "<b>" not in page


def test_methods_gives_no_setting_of_a_study_file_that_has_changed(sessions, tmp_path):
    (tmp_path / "study.toml").write_text(SMALL_STUDY + "[adjustment]\nstep = 0.02\n")
    assert "in steps of" not in methods_of(sessions(), tmp_path / "study.toml")


def test_methods_invents_nothing_about_another_programs_trials():
    methods = methods_of(trials_of(np.random.default_rng(0).normal(9, 3, (4, 2, 2))), None)
    assert "do not record the viewing distance" in methods
    assert not re.search(r"PsychoPy|practice|checkerboard|assumed", methods)


def test_every_citation_in_the_methods_has_its_reference():
    result = analyze(factored_table(list("abcdef"), 2, 80), factors=2, bootstrap=0).document()
    cited = set(re.findall(r"([A-Z]\w+)(?: et al\.| & \w+)?,? \(?(\d{4})\b", result.methods))
    listed = {(full.split(",")[0], re.search(r"\((\d{4})", full)[1]) for full in result.references}
    assert cited == listed


def test_a_changed_study_loses_the_papers_title_and_its_changed_figures_means(tmp_path):
    paper = DATASETS["kobayashi-shapiro-2"]
    text = paper.study_file.read_text("utf-8")
    changed = next(e for e in lightness.load_study(paper.name).entries.values() if e.builtin)
    (tmp_path / "study.toml").write_text(
        text.replace(f'"{changed.builtin}"', '"robinson/WE_zigzag"'), "utf-8"
    )
    lightness.simulate(tmp_path, 3, tmp_path / "data")
    document = analyze(tmp_path / "data", tmp_path, exclusions=False).document()
    published = next(table for table in document.tables if table.name == "published_means")
    assert document.title == f"Results: {paper.name}"
    assert set(paper.means.index) - set(published.data.index) == {changed.name}


def test_an_illusion_with_no_sizeable_loading_belongs_to_no_factor():
    values = np.array([[0.7, 0.1], [0.1, -0.6], [0.11, 0.08]])
    assert list(main_factors(values)) == [0, 1, NO_FACTOR]


@pytest.fixture(scope="module")
def three_factors():
    table = factored_table(list("abcdefghijkl"), 3, 150)
    return analyze(table, factors=3, bootstrap=0, exclusions=False)


def test_compare_names_the_factor_that_has_no_counterpart(three_factors):
    loadings = three_factors.solution.loadings
    comparison = lightness.compare(loadings.iloc[:, :2], loadings)
    assert list(comparison.matches["verdict"]) == ["equal", "equal", "unmatched"]
    assert comparison.findings[0].startswith("The solutions differ")
    assert comparison.findings[-1] == "Factor 3 of the second has no counterpart."


def test_compare_takes_results_tables_and_folders_alike(three_factors, tmp_path):
    saved_without_plots(three_factors, tmp_path)
    solution = three_factors.solution
    for other in (solution, solution.loadings, tmp_path, pd.read_csv(tmp_path / "loadings.csv")):
        assert_allclose(lightness.compare(three_factors, other).matches["congruence"], [1, 1, 1])


def test_compare_matches_reordered_and_reflected_factors(three_factors, tmp_path):
    other = three_factors.solution.loadings.iloc[:10, ::-1] * [1, -1, 1]
    other.set_axis(["A", "B", "C"], axis=1).rename(index=str.upper).to_csv(tmp_path / "theirs.csv")
    matches = lightness.compare(three_factors, tmp_path / "theirs.csv", tmp_path / "out").matches
    assert list(matches["second"].str.upper()) == ["C", "B", "A"]
    assert list(matches["reflected"]) == [False, True, False]
    assert_allclose(matches["congruence"], 1)
    assert "Only the first has k, l" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_compare_refuses_an_analysis_without_factors(three_factors):
    with pytest.raises(lightness.InputError, match="has no factors"):
        lightness.compare(three_factors, analyze(factored_table(list("abcd"), 1, 30)))


def test_the_simulators_record_is_not_counted_as_an_unused_data_file(small_study, tmp_path):
    lightness.simulate(small_study, 3, tmp_path)
    result = lightness.analyze(tmp_path, small_study, models="none")
    assert "Data files used: 3 of 3" in result.document().sections[0].parts[0]
