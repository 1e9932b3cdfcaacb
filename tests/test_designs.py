"""Designs as other labs run them. All the files here are made up."""

import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import write_rows
from hypothesis import given, settings
from hypothesis import strategies as st

import lightness
from lightness import InputError

STIMULI = ("White", "Benary", "Cube")


def run(name, size=10.0, repetitions=1, stimuli=STIMULI, **more):
    """One complete run, in which each illusion has this magnitude."""
    return [
        {
            "participant": name,
            "stimulus": stimulus,
            "rotation": rotation,
            "target": target,
            "match_luminance": 0.5 + sign * size / 510,
            **more,
        }
        for _ in range(repetitions)
        for stimulus in stimuli
        for rotation in (0, 180)
        for target, sign in (("lighter", 1), ("darker", -1))
    ]


@pytest.fixture
def analyze(tmp_path):
    """Analyse these files together with two ordinary people's."""

    def analyze(files, usual=1, **options):
        files = {"q": run("q", 20, usual), "r": run("r", 30, usual)} | files
        for name, rows in files.items():
            write_rows(tmp_path / f"{name}.csv", rows)
        return lightness.analyze(tmp_path, **options)

    return analyze


def white(result, name="p"):
    return result.magnitudes.at[name, "White"]


def reasons(result):
    return [exclusion.reason for exclusion in result.exclusions]


@pytest.mark.parametrize("repetitions", [1, 3, 70])
def test_a_person_is_complete_however_many_repetitions(analyze, repetitions):
    result = analyze({"p": run("p", repetitions=repetitions)}, usual=4)
    assert white(result) == pytest.approx(10)
    assert set(result.by_person.query("participant == 'p'")["n"]) == {4 * repetitions}


def test_a_study_file_still_decides_what_is_complete(analyze, tmp_path_factory):
    study = tmp_path_factory.mktemp("study") / "study.toml"
    study.write_text('name = "s"\n' + "".join(f'[[stimuli]]\nname = "{s}"\n' for s in STIMULI))
    result = analyze({"p": run("p") + run("p")[:3]}, study=study)
    assert len(result.trials.query("participant == 'p'")) == 12


def test_a_person_who_lacks_a_target_is_incomplete(analyze):
    assert reasons(analyze({"p": run("p")[:-1]})) == ["incomplete"]


def test_files_with_different_conditions_are_one_run(analyze):
    result = analyze({f"p_{name}": run("p", stimuli=[name]) for name in STIMULI})
    assert white(result) == pytest.approx(10)
    assert reasons(result) == []


@settings(max_examples=15)
@given(st.integers(0, 1000), st.lists(st.integers(1, 59), min_size=1, max_size=3, unique=True))
def test_a_run_cut_into_files_anywhere_loses_no_trial(tmp_path_factory, seed, cuts):
    rng, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("parts")
    rows = [row | {"match_luminance": rng.random()} for row in run("p", repetitions=5)]
    rng.shuffle(rows)
    for part, (start, end) in enumerate(itertools.pairwise([0, *sorted(cuts), len(rows)])):
        write_rows(folder / f"p_{part}.csv", rows[start:end])
    write_rows(folder / "q.csv", run("q", repetitions=5))
    trials = lightness.analyze(folder).trials.query("participant == 'p'")
    assert sorted(trials["match_luminance"]) == sorted(row["match_luminance"] for row in rows)


def test_a_false_start_is_not_pooled_with_the_run(analyze):
    result = analyze({"p_1": run("p", 40)[:5], "p_2": run("p")})
    assert white(result) == pytest.approx(10)
    assert reasons(result) == ["restarted"]


def test_two_visits_in_blocks_are_two_runs(analyze):
    files = {
        f"p_{name}_day{day}": run("p", 10 * day, stimuli=[name], date=f"2027-01-0{day}")
        for name in STIMULI
        for day in (1, 2)
    }
    visits = analyze(files, repeats="pool").by_person.query("participant == 'p'")
    assert visits.groupby("visit")["magnitude"].mean().to_dict() == pytest.approx({1: 10, 2: 20})


def test_another_programs_seed_and_session_merge_nobody(analyze):
    files = {name: run(name, size, session="001", seed=1) for size, name in enumerate("abc")}
    assert analyze(files).people == 5


def test_another_programs_trial_numbers_drop_no_trial(analyze):
    block = [row | {"trial": number} for number, row in enumerate(run("p"))]
    assert len(analyze({"p": block + block}).trials.query("participant == 'p'")) == 24


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2023-05-01_24h10.05.100", "2023-05-01_09h30.00.200"),
        ("2021_Aug_18_1645", "2021_Dec_01_0900"),
        ("2024-08-03 15h36.14.311716 +0530", "2024-08-03 12h00.00.000000 +0000"),
        ("28.02.2023 10:00", "01.03.2023 09:00"),
        ("9/30/2023 11:00 PM", "10/1/2023 9:00 AM"),
        ("5 March 2023", "1 April 2023"),
        ("999999999", "1000000000"),
    ],
)
def test_the_first_session_is_found_by_its_start_time(analyze, earlier, later):
    result = analyze({"p_1": run("p", 40, date=later), "p_2": run("p", 10, date=earlier)})
    assert white(result) == pytest.approx(10)


@pytest.mark.parametrize("dates", [("03/04/2023", "04/03/2023"), ("", ""), ("soon", "2023-01-01")])
def test_an_order_that_matters_and_cannot_be_told_stops_the_analysis(analyze, dates):
    files = {"p_pre": run("p", 10, date=dates[0]), "p_post": run("p", 40, date=dates[1])}
    with pytest.raises(InputError, match="order cannot be told"):
        analyze(files)
    assert white(analyze(files, repeats="pool")) == pytest.approx(25)


def test_other_peoples_dates_settle_whether_the_day_comes_first(analyze):
    files = {"p_a": run("p", 40, date="03/04/2023"), "p_b": run("p", 10, date="04/03/2023")}
    assert white(analyze(files | {"s": run("s", date="25/03/2023")})) == pytest.approx(10)


SWEEP = {
    "participant_from_file_name": "matching_(.+)_",
    "conditions": ["grating", "noise"],
    "target": "bar",
    "target_values": {"-1": "lighter", "1": "darker"},
    "setting": "match",
    "scale": "0..100",
    "levels": "linear",
}


@pytest.fixture
def sweep(tmp_path):
    for person, grating in itertools.product(range(3), (".2", "0.40")):
        rows = [
            {"bar": bar, "grating": grating, "noise": noise, "match": 50 - bar * size}
            for noise, size in (("0.0", 2 + person), ("9", 1), ("10", 3))
            for bar in (-1.0, 1.0)
        ]
        write_rows(tmp_path / f"matching_o{person}_{grating}.csv", rows, delimiter=" ")
    return tmp_path


def test_conditions_are_combinations_of_columns_in_numerical_order(sweep):
    result = lightness.analyze(sweep, columns=SWEEP)
    conditions = result.conditions[["grating", "noise"]].to_numpy().tolist()
    assert conditions == [[grating, noise] for grating in (0.2, 0.4) for noise in (0, 9, 10)]
    assert list(result.summary["mean"]) == pytest.approx([15.3, 5.1, 15.3] * 2)


@pytest.mark.parametrize("table", ["summary", "by_person", "trials"])
def test_result_files_have_a_column_of_numbers_for_each_variable(sweep, tmp_path_factory, table):
    lightness.analyze(sweep, columns=SWEEP, out=(out := tmp_path_factory.mktemp("out")))
    assert set(pd.read_csv(out / f"{table}.csv")["grating"]) == {0.2, 0.4}


def test_a_shared_sweep_keeps_its_conditions(sweep, tmp_path_factory):
    shared = lightness.share(sweep, out=tmp_path_factory.mktemp("out") / "shared", columns=SWEEP)
    before, after = lightness.analyze(sweep, columns=SWEEP), lightness.analyze(shared.folder)
    pd.testing.assert_frame_equal(after.conditions, before.conditions)
    pd.testing.assert_frame_equal(after.summary, before.summary)


def test_conditions_that_few_people_had_are_kept_for_them(analyze):
    files = {name: run(name, size) for size, name in enumerate("abcd")}
    result = analyze(files | {"p": run("p", stimuli=[*STIMULI, "Extra"])})
    assert result.people == 7
    assert result.summary.at["Extra", "n"] == 1


def test_a_typing_error_does_not_become_an_illusion(analyze):
    rows = run("p")
    rows[2]["stimulus"] = "Whtie"
    with pytest.raises(InputError, match="row 4: unknown stimulus 'Whtie'"):
        analyze({"p": rows})


def test_instruction_screens_are_not_trials(analyze):
    screen = {"stimulus": "<p>Go on.</p>", "rotation": "", "target": "", "match_luminance": 0}
    assert white(analyze({"p": [{"participant": "p"} | screen, *run("p")]})) == pytest.approx(10)


def test_an_unanswered_trial_is_named_by_its_row(analyze):
    rows = run("p")
    rows[6]["match_luminance"] = "null"
    assert "row 8 has no answer" in analyze({"p": rows}).exclusions[0].detail


def test_a_missing_code_is_never_a_setting(analyze):
    rows = run("p", repetitions=2)
    rows[0]["match_luminance"] = -99
    with pytest.raises(InputError, match="--missing"):
        analyze({"p": rows})
    assert white(analyze({"p": rows}, missing=[-99])) == pytest.approx(10)


def test_by_person_has_each_targets_mean_and_the_standard_error(analyze):
    rows = run("p", 10) + run("p", 30)
    row = analyze({"p": rows}).by_person.query("participant == 'p' and illusion == 'White'").iloc[0]
    variance = np.var([5, 5, 15, 15], ddof=1)
    assert list(row[["n", "magnitude", "lighter", "darker", "se"]]) == pytest.approx(
        [8, 20, 137.5, 117.5, np.sqrt(variance / 4 + variance / 4)]
    )


def idle(name):
    return [row | {"start_luminance": row["match_luminance"]} for row in run(name)]


def test_someone_who_did_not_adjust_is_left_out(analyze):
    assert reasons(analyze({"p": idle("p")})) == ["not adjusted"]


def test_a_study_key_keeps_those_who_did_not_adjust(analyze, tmp_path_factory):
    study = tmp_path_factory.mktemp("study") / "study.toml"
    stimuli = "".join(f'[[stimuli]]\nname = "{name}"\n' for name in STIMULI)
    study.write_text(f'name = "s"\n[analysis]\nunadjusted_rule = false\n{stimuli}')
    assert analyze({"p": idle("p")}, study=study).people == 3


def test_settings_at_the_end_of_the_range_are_counted(analyze):
    rows = run("p")
    rows[0]["match_luminance"] = 1
    assert analyze({"p": rows}).range_ends.to_dict() == {"Benary": 0, "Cube": 0, "White": 1}


def test_a_handful_of_people_get_neither_factors_nor_the_sd_rule(analyze):
    result = analyze({"p": run("p", 200)})
    assert result.structure is None
    assert "outlier" not in result.rules


@pytest.mark.parametrize("trials", [12, 31, 55])
def test_a_run_that_broke_off_does_not_beat_its_restart(analyze, trials):
    files = {"p_1": run("p", 40, 5)[:trials], "p_2": run("p", 10, 5)}
    result = analyze(files, usual=5)
    assert white(result) == pytest.approx(10)
    assert reasons(result) == ["restarted"]


def test_visits_may_be_numbered_from_zero(analyze):
    files = {"p_a": run("p", 30, visit=1), "p_b": run("p", 10, visit=0)}
    visits = analyze(files).by_person.query("participant == 'p'")
    assert visits.groupby("visit")["magnitude"].mean().to_dict() == pytest.approx({1: 10, 2: 30})


def test_two_people_who_answered_alike_are_two(tmp_path):
    rows = [{"stimulus": "A", "expected_side": s, "response": s} for s in ("left", "right")]
    for name in ("s1", "s2"):
        write_rows(tmp_path / f"{name}_choices.csv", rows)
    assert lightness.analyze(tmp_path, columns={"participant_from_file_name": "^s."}).people == 2


def test_rows_that_are_labelled_practice_are_never_averaged_in(tmp_path):
    write_rows(tmp_path / "p.csv", run("p", 90, task="Practice")[:1] + run("p", task="match"))
    with pytest.raises(InputError, match=r"skip = { 'task' = \['Practice'\] }"):
        lightness.analyze(tmp_path)
    result = lightness.analyze(tmp_path, columns={"only": {"task": ["match"]}})
    assert white(result) == pytest.approx(10)


def test_pooled_sessions_of_unknown_order_are_all_shared(tmp_path):
    (data := tmp_path / "data").mkdir()
    write_rows(data / "pre.csv", run("p", 10))
    write_rows(data / "post.csv", run("p", 40))
    shared = lightness.share(data, out=tmp_path / "shared", repeats="pool")
    assert lightness.analyze(shared.folder).summary.at["White", "mean"] == pytest.approx(25)


def test_a_table_with_repeated_ids_cannot_be_pooled():
    values = np.random.default_rng(0).normal(10, 3, (6, 3)).round(2)
    table = pd.DataFrame(values, pd.Index(list("abcdea"), name="participant"), STIMULI)
    with pytest.raises(InputError, match="needs trial files"):
        lightness.analyze(table, repeats="pool")
