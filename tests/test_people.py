"""Joining a table of groups and covariates to an analysis."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE

import lightness
from lightness import InputError
from lightness.analysis.covariates import people_effects
from lightness.data.people import join_people, people_table

R = json.loads((REFERENCE / "follow_ups.json").read_text())["people"]
IDS = [f"p{i:03}" for i in range(219)]


@pytest.fixture(scope="module")
def table():
    return pd.read_csv(REFERENCE / "sim_219x26.csv").set_axis(pd.Index(IDS, name="participant"))


def joined(ids=IDS[:12], missing=(), **columns):
    return join_people(people_table(pd.DataFrame(columns)), ids, missing=missing)


@pytest.fixture(scope="module")
def effects(table):
    half, third = np.arange(219) >= 80, np.array(list("abc"))[np.arange(1, 220) % 3]
    people = joined(IDS, participant=IDS, half=half, third=third, x=table.iloc[:, 1].to_numpy())
    return people_effects(people, {"illusion": table.iloc[:, :1]})


def test_two_groups_get_rs_welch_test(effects):
    row = effects.differences.iloc[0]
    assert list(row[["t", "df2", "p_uncorrected"]]) == pytest.approx([R["t"], R["t_df"], R["t_p"]])


def test_more_groups_get_rs_welch_anova(effects):
    row = effects.differences.iloc[1]
    assert list(row[["f", "p_uncorrected"]]) == pytest.approx([R["f"], R["f_p"]])


def test_a_covariate_gets_rs_correlation(effects):
    ours = effects.correlations.loc[0, ["r", "low", "high", "p_uncorrected"]]
    assert list(ours) == pytest.approx([R["r"], *R["r_interval"], R["r_p"]])


def test_the_correction_counts_the_tests_of_all_variables(effects):
    smallest = pd.concat([effects.correlations, effects.differences]).sort_values("p").iloc[0]
    assert smallest["p"] == pytest.approx(3 * smallest["p_uncorrected"])


def test_prolifics_marks_are_empty_and_its_records_are_no_variables():
    people = joined(
        **{"Submission id": range(12), "Participant id": IDS[:12]},
        **{"Time taken": range(600, 612), "Total approvals": range(40, 52)},
        Status=["APPROVED", "RETURNED"] * 6,
        Age=["CONSENT_REVOKED"] * 3 + list(map(str, range(20, 29))),
        Sex=["DATA_EXPIRED"] * 4 + ["Female", "Male"] * 4,
    )
    assert {**people.covariates.count(), **people.groups.count()} == {"Age": 9, "Sex": 8}


def test_ids_match_as_a_spreadsheet_leaves_them():
    people = joined(["007", "Ann", "12"], participant=["7", "ANN", "12.0"], age=[20, 30, 41])
    assert people.covariates["age"].to_dict() == {"007": 20, "Ann": 30, "12": 41}


def test_the_id_column_is_found_by_its_values():
    assert len(joined(age=range(20, 32), code=IDS[:12]).covariates) == 12


def test_spellings_of_a_group_are_one_group():
    people = joined(participant=IDS[:12], lens=["None", "none", "Glasses", "glasses "] * 3)
    assert people.groups["lens"].value_counts().tolist() == [6, 6]


def test_a_declared_code_is_empty():
    people = joined(participant=IDS[:12], age=[-99, *range(20, 31)], missing=[-99])
    assert people.covariates["age"].min() == 20


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"participant": IDS[:12], "age": [-99, *range(20, 31)]}, "--missing -99"),
        ({"participant": IDS[:12], "age": ["old", *range(20, 31)]}, "not a number"),
        ({"participant": [*IDS[:11], IDS[0]], "age": range(20, 32)}, "repeats an id"),
        ({"participant": IDS[20:32], "age": range(20, 32)}, "no id in the column"),
        ({"code": IDS[20:32], "age": range(20, 32)}, "which column"),
        ({"participant": [], "age": []}, "no people"),
    ],
)
def test_an_unusable_table_is_refused_with_the_cause(columns, cause):
    with pytest.raises(InputError, match=cause):
        joined(**columns)


@pytest.fixture(scope="module")
def results(table, tmp_path_factory):
    """The table of people lacks two of them, and has a stranger."""
    out, short = tmp_path_factory.mktemp("people"), table.iloc[:, :12]
    people = pd.DataFrame(
        {
            "participant": [*IDS[2:], "stranger"],
            "site": [
                "rare-answer",
                *np.where(short.iloc[3:, 0] > short.iloc[:, 0].mean(), "x", "y"),
                "",
            ],
            "comments": [f"free-text {i}" for i in range(218)],
        }
    )
    options = {"factors": 2, "bootstrap": 0, "exclusions": False, "confirm": "groups"}
    lightness.analyze(short, "kobayashi-shapiro-1", out, models="none", people=people, **options)
    return out


def test_unmatched_ids_are_listed_privately(results):
    unmatched = pd.read_csv(results / "people_unmatched.csv").set_index("participant")["only_in"]
    assert unmatched.to_dict() == {"p000": "the data", "p001": "the data", "stranger": "the table"}


def test_the_report_counts_unmatched_ids(results):
    assert "2 only in the analysed data, and 1 only in" in (results / "report.html").read_text(
        "utf-8"
    )


def test_no_id_or_free_text_reaches_a_file_that_git_would_take(results):
    ignored = (results / ".gitignore").read_text()
    texts = [path for path in results.rglob("*.*") if path.suffix != ".png"]
    for path in [path for path in texts if path.name not in ignored]:
        text = path.read_text("utf-8")
        assert not [word for word in ("stranger", "free-text", "rare-answer") if word in text], path


def test_a_real_difference_is_found(results):
    differences = pd.read_csv(results / "people_differences.csv").set_index("measure")
    assert differences.at["WE_thick", "p"] < 1e-6


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("factor_scores", ["participant", "factor_1", "factor_2"]),
        ("confirmatory", ["chi2", "df", "cfi", "tli", "rmsea", "srmr"]),
    ],
)
def test_result_files_have_their_columns(results, name, columns):
    assert set(columns) <= set(pd.read_csv(results / f"{name}.csv"))
