"""The main job from end to end, on simulated observers."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import rows_of, write_rows

import lightness
from lightness.analysis.magnitudes import exclude
from lightness.analysis.rotation import aligned


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("results")


@pytest.fixture(scope="module")
def result(experiment1, out):
    return lightness.analyze(
        experiment1.files[0].parent, out=out, models="highpass,always-contrast", workers=1
    )


def test_scoring_from_the_saved_loadings_gives_the_same_scores(result, out):
    again = lightness.score(result.study, "highpass,always-contrast", loadings=out / "loadings.csv")
    pd.testing.assert_frame_equal(again.table, result.scores.table)


def test_the_exclusion_rules_and_their_order(small_study):
    table = pd.DataFrame({"White": [-1.0, 1] * 20, "Filler": 40.0})
    table.loc[0] = 100, -5  # an outlier who also fails the filler
    table.loc[1] = 8, 40  # hidden by the first, as there is one pass
    table.loc[2, "Filler"], table.loc[3, "Filler"], table.loc[4, "Filler"] = -0.1, 0, 900
    assert [e[:2] for e in exclude(table, small_study)[1]] == [(0, "outlier"), (2, "filler")]
    assert [e[:2] for e in exclude(table, small_study, "filler first")[1]] == [
        (1, "outlier"),
        (0, "filler"),
        (2, "filler"),
    ]


def test_it_recovers_the_planted_factors(experiment1, result):
    truth = experiment1.loadings.to_numpy()
    found = aligned(result.solution.loadings.to_numpy()[None], truth)[0]
    assert result.structure.parallel.factors == 3
    assert np.sqrt(np.mean((found - truth) ** 2)) < 0.08
    assert set(result.solution.names.values()) == {"assimilation", "contrast", "white"}


def test_it_leaves_out_the_planted_bad_observers_and_few_others(experiment1, result):
    bad = set(experiment1.kinds.index[experiment1.kinds != "ordinary"])
    assert len(bad) == 34
    assert bad <= {exclusion.participant for exclusion in result.exclusions}
    assert len(result.exclusions) < len(bad) + 20


def test_a_control_is_measured_but_not_factored(result):
    assert "WE_howe" in result.magnitudes
    assert "WE_howe" not in result.solution.loadings.index


CONTRACT = {
    "exclusions": "participant,reason,detail",
    "summary": "illusion,mean,sd,t,p,icc",
    "loadings": "illusion,factor_1,factor_2,factor_3,uniqueness",
    "loading_intervals": "illusion,factor,low,high",
    "effects": "model,illusion,effect,correct",
    "scores": "model,count,of,factor_1,factor_2,factor_3,uniqueness,tau,tau_p",
    "magnitudes": "participant,WE_thick",
    "trials": "participant,visit,stimulus,rotation,target,match_luminance",
    "by_person": "participant,visit,illusion,stimulus,n,magnitude,se,lighter,darker",
    "factor_scores": "participant,factor_1,factor_2,factor_3",
}


@pytest.mark.parametrize("name", CONTRACT)
def test_the_files_have_the_documented_columns(result, out, name):
    assert (out / f"{name}.csv").read_text("utf-8").startswith(CONTRACT[name])


def test_csv_files_hold_full_precision(result, out):
    stored = [float(row["factor_1"]) for row in rows_of(out / "loadings.csv")]
    assert stored == list(result.solution.loadings["factor_1"])


def texts(out):
    paths = [p for p in out.rglob("*.*") if p.suffix in (".csv", ".md", ".tex", ".html", ".txt")]
    return {path.name: path.read_text("utf-8") for path in [*paths, out / "results.json"]}


def test_simulated_data_say_so_in_every_file(result, out):
    silent = [name for name, text in texts(out).items() if "simulated" not in text.lower()]
    assert [name for name in silent if not name.startswith("published_scores")] == []


def test_only_files_that_git_ignores_name_anybody(result, out):
    naming = {f"/{name}" for name, text in texts(out).items() if re.search(r"simulated-\d", text)}
    assert "/magnitudes.csv" in naming
    assert naming <= set((out / ".gitignore").read_text().split())


def test_the_report_needs_no_other_file(result, out):
    assert not re.search(r'(src|href)="(?!data:|#|https://doi.org/)', texts(out)["report.html"])


def test_the_trials_file_gives_the_same_means_again(result, out):
    again = lightness.analyze(out / "trials.csv", factors=0, models="none", exclusions=False)
    assert again.data.simulated
    assert again.summary["mean"].to_dict() == pytest.approx(result.summary["mean"].to_dict())


def test_our_table_of_magnitudes_is_not_trimmed_again(result, out):
    assert (
        lightness.analyze(out / "magnitudes.csv", factors=0, models="none").people == result.people
    )


def test_results_do_not_depend_on_the_number_of_workers(experiment1, result):
    again = lightness.analyze(experiment1, models="highpass,always-contrast", workers=3)
    assert again.scores.intervals.equals(result.scores.intervals)
    assert again.structure.bootstrap.intervals.equals(result.structure.bootstrap.intervals)
    assert again.sensitivity.equals(result.sensitivity)


def test_each_score_lies_within_its_interval(result):
    table = result.scores.intervals
    assert table["score"].between(table["low"], table["high"]).all()


def test_other_choices_are_tried(result):
    assert list(result.sensitivity["factors"]) == [3, 3, 3, 3, 2, 4]
    assert result.sensitivity.at["no exclusions", "people"] == 270
    assert result.sensitivity.at["as reported", "congruence"] == pytest.approx(1)


def test_most_bootstrap_draws_find_three_factors(result):
    assert result.structure.factor_counts[3] > 0.8


@pytest.mark.parametrize("exclusions", [True, False])
def test_the_other_choice_of_exclusions_is_what_that_option_gives(
    small_study, tmp_path, exclusions
):
    for path in lightness.simulate(small_study, 60, tmp_path).files[:3]:
        write_rows(
            path, [row | {"match_luminance": row["start_luminance"]} for row in rows_of(path)]
        )
    this, other = (
        lightness.analyze(
            tmp_path, small_study, models="none", factors=2, bootstrap=0, exclusions=choice
        )
        for choice in (exclusions, not exclusions)
    )
    row = this.sensitivity.loc["no exclusions" if exclusions else "with exclusions"]
    assert (row["people"], row["parallel_analysis"]) == (
        other.people,
        other.structure.parallel.factors,
    )


@pytest.fixture(scope="module")
def with_a_late_figure(small_study, tmp_path_factory):
    """Only 20 of 80 simulated people have Snake."""
    folder = tmp_path_factory.mktemp("late")
    simulated = lightness.simulate(small_study, 80, folder / "trials")
    table = lightness.analyze(simulated, small_study, models="none", factors=0).magnitudes.copy()
    table.iloc[20:, table.columns.get_loc("Snake")] = float("nan")
    options = {"models": "highpass", "factors": 1, "bootstrap": 0, "confirm": "groups"}
    return lightness.analyze(table, small_study, folder / "results", **options), folder / "results"


def test_the_confirmatory_model_leaves_out_what_most_people_lack(with_a_late_figure):
    result, _ = with_a_late_figure
    assert result.follow_ups.confirmatory.n == result.people


def test_the_methods_name_a_figure_that_fewer_people_had(with_a_late_figure):
    assert "had a magnitude for Snake (20)" in with_a_late_figure[0].document().methods


def test_a_results_folder_gives_the_noise_ceiling_of_its_analysis(with_a_late_figure, small_study):
    result, folder = with_a_late_figure
    again = lightness.score(small_study, "highpass", means=folder)
    assert again.ceiling["error"] == pytest.approx(result.scores.ceiling["error"])
