"""Other programs' files that could be read in two ways. All of them are made up."""

import numpy as np
import pandas as pd
import pytest
import tomli
from test_designs import run

import lightness
from lightness import InputError

PEOPLE = ("p", "q", "r", "s")


def analyze(rows_of_person, **options):
    rows = [row for name in PEOPLE for row in rows_of_person(name)]
    return lightness.analyze(pd.DataFrame(rows), **options)


def means(result):
    return result.summary["mean"].round(6).to_dict()


@pytest.mark.parametrize(
    ("column", "practice", "real"),
    [
        ("practice_loop.thisRepN", "0", ""),
        ("phase", "practice_trial", "main"),
        ("isPractice", "True", "False"),
    ],
)
def test_practice_stops_the_analysis_with_two_remedies_that_work(column, practice, real):
    def rows(name):
        return run(name, -90, **{column: practice})[:2] + run(name, **{column: real})

    with pytest.raises(InputError, match="this trial is practice") as stop:
        analyze(rows)
    leave_out, keep = (tomli.loads(line.split(": ")[1]) for line in str(stop.value).split("\n")[1:])
    assert means(analyze(rows, columns=leave_out))["White"] == 10
    assert len(analyze(rows, columns=keep).trials) == 4 * 14


def test_a_file_with_no_practice_loop_passes_the_mapping_for_one():
    assert analyze(run, columns={"only": {"practice.thisN": ""}}).people == 4


def test_a_key_pressed_after_practice_marks_no_trial():
    def rows(name):
        first, *others = run(name)
        return [first | {"practice_done_key.keys": "y"}, *others]

    assert len(analyze(rows).trials) == 4 * 12


def test_a_name_that_all_trials_share_is_no_mark_of_practice():
    assert analyze(lambda name: run(name, expName="practice_effects")).people == 4


@pytest.mark.parametrize("names", [("high/white.png", "low/white.png"), ("SBC+", "SBC-")])
def test_two_figures_are_never_merged_for_their_likeness_of_name(names):
    def rows(name):
        return run(name, 20, stimuli=names[:1]) + run(name, 2, stimuli=names[1:])

    with pytest.raises(InputError, match="would count as one figure"):
        analyze(rows)
    two = {"stimulus_values": dict(zip(names, "AB", strict=True))}
    assert means(analyze(rows, columns=two)) == {"A": 20, "B": 2}
    assert means(analyze(rows, columns={"stimulus_values": dict.fromkeys(names, "A")})) == {"A": 11}


def test_a_folder_for_each_rotation_holds_one_figure():
    def rows(name):
        return [row | {"stimulus": f"{row['rotation']}/{row['stimulus']}.png"} for row in run(name)]

    assert means(analyze(rows))["White"] == 10


def test_a_session_column_separates_nothing_unless_it_is_named():
    def rows(name):
        return run(name, 10, session=1) + run(name, 20, session=2)

    assert means(analyze(rows))["White"] == 15
    assert means(analyze(rows, columns={"session": "session"}))["White"] == 10


def test_visits_are_numbered_by_the_number_in_their_label():
    result = analyze(lambda name: run(name, 20, visit="V2") + run(name, 10, visit="V1"))
    by_visit = result.by_person.groupby("visit")["magnitude"].mean()
    assert by_visit.round(6).to_dict() == {1: 10, 2: 20}


def test_visits_in_words_need_their_order():
    def rows(name):
        return run(name, 20, time="post") + run(name, 10, time="pre")

    with pytest.raises(InputError, match="order of the visits post, pre cannot be told"):
        analyze(rows, columns={"visit": "time"})
    columns = {"visit": "time", "visit_values": {"pre": 1, "post": 2}}
    assert means(analyze(rows, columns=columns, repeats="first"))["White"] == 10


def test_visits_in_different_units_need_their_order():
    with pytest.raises(InputError, match="visit_values"):
        analyze(lambda name: run(name, 10, visit="2 weeks") + run(name, 20, visit="1 month"))


def test_one_visit_needs_no_number():
    assert analyze(lambda name: run(name, visit="baseline")).people == 4


def test_groups_that_saw_different_figures_are_both_kept():
    shown = dict.fromkeys("pq", ("White", "Cube")) | dict.fromkeys("rs", ("White", "Benary"))
    result = analyze(lambda name: run(name, stimuli=shown[name]))
    assert result.summary["n"].to_dict() == {"Benary": 2, "Cube": 2, "White": 4}


def test_a_figure_that_is_ignored_is_not_required():
    def rows(name):
        return run(name)[: -2 if name == "p" else None]

    assert analyze(rows).people == 3
    assert analyze(rows, ignore=["Cube"]).people == 4


def test_sessions_far_shorter_than_the_rest_are_pointed_out():
    result = analyze(lambda name: run(name, repetitions=1 if name == "p" else 4))
    assert any("under half of the usual 48 trials: 1." in note for note in result.notes)


def test_qualtrics_previews_are_not_people():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 3)), columns=["A", "B", "C"])
    table.insert(0, "DistributionChannel", ["preview", *["anonymous"] * 7])
    result = lightness.analyze(table)
    assert (result.people, [left.reason for left in result.exclusions]) == (7, ["pilot"])


def test_forced_choices_can_be_mapped():
    def rows(name):
        return [
            {"participant": name, "stimulus": "White", "corrAns": side, "key_resp.keys": key}
            for side, key in ("ff", "jj", "ff", "jf")
        ]

    columns = {"expected_side": "corrAns", "response": "key_resp.keys"}
    result = analyze(rows, columns=columns | {"side_values": {"f": "left", "j": "right"}})
    assert result.choices.proportions.at["White", "proportion"] == 0.75


def nulling(unit):
    """Each person's answers change sides between the offsets 0.04 and 0.06."""
    return lambda name: [
        {
            "participant": name,
            "stimulus": "White",
            "offset_luminance": unit * offset,
            "chose": "lighter" if offset < 0.05 else "darker",
        }
        for offset in [0, 0.02, 0.04, 0.06, 0.08, 0.1] * 5
    ]


@pytest.mark.parametrize(("scale", "unit"), [("-1..1", 2), ("0..255", 255)])
def test_offsets_are_on_the_files_own_scale(scale, unit):
    result = analyze(nulling(unit), columns={"scale": scale, "levels": "linear"})
    assert means(result)["White"] == pytest.approx(255 * 0.05, abs=0.1)


def test_the_median_slope_counts_perfectly_separated_answers_as_the_steepest():
    tables = {table.name: table.data for table in analyze(nulling(1)).document().tables}
    assert tables["psychometric_summary"].at["White", "median_slope"] == np.inf


def test_offsets_in_grey_levels_are_refused():
    with pytest.raises(InputError, match="offset in grey levels"):
        analyze(nulling(255), columns={"scale": "0..255", "levels": "encoded"})


def test_offsets_of_the_other_sign_are_named_as_the_cause():
    assert any("offset's sign" in note for note in analyze(nulling(-1)).document().notes)
