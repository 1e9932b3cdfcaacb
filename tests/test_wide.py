"""Wide tables and loadings are read by their values: no column or row is known by a word."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE

import lightness
from lightness import InputError
from lightness.data.loadings import read_by_illusion, read_loadings
from lightness.data.tables import parse_table
from lightness.data.wide import could_be_wide, read_wide

NAMES = ["White", "Benary", "Dungeon", "Cube", "Bullseye", "Checker", "Ring", "Grating"]


def people(count=120, seed=0, decimals=2):
    rng = np.random.default_rng(seed)
    common = np.repeat(rng.normal(size=(count, 2)), 4, axis=1)
    values = rng.uniform(6, 24, 8) + rng.uniform(4, 8, 8) * (
        0.7 * common + 0.7 * rng.normal(size=(count, 8))
    )
    ids = pd.Index([f"p{i:03}" for i in range(count)], name="participant")
    return pd.DataFrame(values.round(decimals), ids, NAMES)


CLEAN = people()
RNG = np.random.default_rng(1)


def read(table, *known, name="table.csv", **options):
    text = table if isinstance(table, str) else table.to_csv()
    return read_wide(parse_table(text.encode(), name), known, **options)


def assert_clean(wide, expected=CLEAN):
    assert list(wide.magnitudes) == list(expected)
    np.testing.assert_array_equal(wide.magnitudes, expected)


@pytest.mark.parametrize("count", [3, 5, 12, 40, 300])
@pytest.mark.parametrize("decimals", [0, 2, 12])
def test_a_clean_table_needs_no_option(count, decimals):
    for seed in range(5):
        table = people(count, seed, decimals)
        assert_clean(read(table), table)
        assert_clean(read(table.to_csv(index=False)), table)


@pytest.mark.parametrize("count", [6, 30, 200])
def test_clean_ratings_need_no_option(count):
    for seed in range(5):
        table = (people(count, seed) / 5).round().clip(1, 7)
        assert_clean(read(table.to_csv(index=False)), table)


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("sim_*x*.csv")), ids=lambda path: path.stem)
def test_the_reference_tables_are_read_whole(path):
    assert_clean(read(path.read_text()), pd.read_csv(path))


BACKGROUND = {
    "running number": np.arange(120) + 1,
    "shuffled number with gaps": RNG.permutation(150)[:120],
    "age": RNG.integers(18, 50, 120),
    "yes or no": RNG.integers(2, size=120),
    "constant": 57.5,
    "text": RNG.choice(["Ulm", "Kiel"], 120),
    "date": "2024-03-01 10:00:00",
    "mean of all": CLEAN.mean(axis=1).round(2),
    "sum of four": CLEAN.iloc[:, :4].sum(axis=1),
    "mean of every other": CLEAN.iloc[:, ::2].mean(axis=1).round(2),
}


@pytest.mark.parametrize("kind", BACKGROUND)
@pytest.mark.parametrize("place", [0, 8])
def test_a_background_column_is_left_out_whatever_its_name(kind, place):
    table = CLEAN.copy()
    table.insert(place, "Größe", BACKGROUND[kind])
    wide = read(table)
    assert_clean(wide)
    assert wide.left_out == ["Größe"]


def test_an_illusion_may_be_named_like_a_background_variable():
    table = CLEAN.rename(columns={"White": "Size", "Ring": "Time order", "Cube": "mean"})
    assert_clean(read(table), table)


DOUBTFUL = {
    "latitude": RNG.normal(52, 4, 120).round(2),
    "longitude": RNG.uniform(-120, 20, 120).round(2),
    "questionnaire": RNG.normal(3, 0.7, 120).round(2),
    "finer decimals": RNG.normal(15, 5, 120).round(4),
}


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_a_doubtful_column_stops_with_the_options_to_paste(kind):
    table = CLEAN.assign(**{"x, y": DOUBTFUL[kind]})
    with pytest.raises(InputError, match="not clear which columns") as stop:
        read(table)
    without, including = (
        shlex.split(o)[0] for o in re.findall("--illusions (.*)", str(stop.value))
    )
    assert_clean(read(table, illusions=without))
    assert_clean(read(table, illusions=including), table)


def test_a_rounded_illusion_is_not_left_out_unasked():
    with pytest.raises(InputError, match="whole numbers, though of the same size"):
        read(CLEAN.assign(Last=RNG.normal(15, 6, 120).round()))


def test_background_columns_never_outvote_the_illusions():
    background = pd.DataFrame(RNG.normal(3, 0.5, (120, 5)).round(2), CLEAN.index).add_prefix("q")
    with pytest.raises(InputError, match="not clear which columns"):
        read(pd.concat([CLEAN.iloc[:, :5].assign(city="Ulm"), background], axis=1))


def test_a_study_decides_which_columns_are_illusions():
    table = CLEAN.assign(latitude=DOUBTFUL["latitude"]).rename(columns=str.upper)
    assert_clean(read(table, *NAMES[:5], only_known=True), CLEAN[NAMES[:5]])


@pytest.mark.parametrize(
    ("illusions", "names"),
    [("all", NAMES), ("white, Cube:Checker", ["White", *NAMES[3:6]]), (["Ring"], ["Ring"])],
)
def test_illusions_takes_names_ranges_and_all(illusions, names):
    assert_clean(read(CLEAN, illusions=illusions), CLEAN[names])


def test_an_unknown_name_in_illusions_gets_a_suggestion():
    with pytest.raises(InputError, match=r"no column 'Whit'. Did you mean 'White'"):
        read(CLEAN, illusions="Whit:Ring")


def test_a_survey_export_with_label_rows():
    export = pd.DataFrame(
        {
            "StartDate": [f"2024-03-01 10:{i // 60:02}:{i % 60:02}" for i in range(120)],
            "Duration": RNG.integers(500, 2000, 120),
            "ResponseId": CLEAN.index,
            "Latitude": DOUBTFUL["latitude"],
            "Language": "EN",
        }
    ).join(CLEAN.reset_index(drop=True))
    header, *rows = export.to_csv(index=False).splitlines(keepends=True)
    labels = [header.replace("White", "How much lighter? 1"), re.sub(r"\w+", r"{\g<0>}", header)]
    wide = read("".join([header, *labels, *rows]))
    pd.testing.assert_frame_equal(wide.magnitudes, CLEAN)


@pytest.mark.parametrize("name", ["CASE", "Versuchsperson", ""])
def test_a_running_number_names_the_people(name):
    wide = read(CLEAN.set_axis(pd.RangeIndex(1, 121, name=name)))
    assert list(wide.magnitudes.index[:2]) == ["1", "2"]


@pytest.mark.parametrize("separator", [",", " ", "\t"])
def test_row_names_as_r_writes_them(separator):
    text = CLEAN.to_csv(sep=separator).removeprefix(f"participant{separator}")
    pd.testing.assert_frame_equal(read(text).magnitudes, CLEAN)


@pytest.mark.parametrize(
    "names",
    [
        ["0.11", "0.19", "0.33", "0.5", "05", "1", "3.0", "5.2"],
        ["-1", "1", "-2", "2", "-4", "4", "-8", "8"],
        ["Q1_1", "Q1_2", "Q1_3", "Q1_4", "Q9", "Q10", "Q11", "Q12"],
    ],
)
def test_numbers_as_names(names):
    table = CLEAN.set_axis(names, axis=1)
    assert_clean(read(table), table)


def test_sorted_numbers_as_names_need_no_id_column():
    table = CLEAN.set_axis([str(2**power) for power in range(8)], axis=1)
    assert_clean(read(table.to_csv(index=False)), table)


@pytest.mark.parametrize("ids", [True, False])
def test_a_table_without_a_header_is_refused(ids):
    with pytest.raises(InputError, match="no header row"):
        read(CLEAN.to_csv(header=False, index=ids))


def with_gaps(*marks):
    table, expected = CLEAN.astype(object), CLEAN.copy()
    for i, mark in enumerate(marks):
        table.iloc[3 + i, i % 3], expected.iloc[3 + i, i % 3] = mark, np.nan
    return table, expected


@pytest.mark.parametrize("codes", [[-99], [999, 999], [-99, 999, -999.0, 9999]])
def test_a_plain_missing_code_is_an_empty_cell(codes):
    table, expected = with_gaps(*codes)
    wide = read(table)
    assert_clean(wide, expected)
    assert "code for an empty cell" in wide.notes[0]


@pytest.mark.parametrize("codes", [[-77], [888, 888], [-1] * 20, [1000, 1000]])
def test_a_possible_missing_code_stops_until_it_is_declared(codes):
    table, expected = with_gaps(*codes)
    with pytest.raises(InputError, match=f"--missing={codes[0]}\n"):
        read(table)
    assert_clean(read(table, missing=codes[:1]), expected)
    assert_clean(read(table, missing=[np.nan]), table.astype(float))


def test_one_wild_value_is_left_to_the_exclusion_rules():
    table, _ = with_gaps(143.27)
    assert_clean(read(table), table.astype(float))


def test_marks_of_spreadsheets_and_spss_are_empty_cells():
    table, expected = with_gaps("#NULL!", "#DIV/0!", "#N/A", "#NV", "#¡VALOR!", ".", " ", "<NA>")
    assert_clean(read(table), expected)


@pytest.mark.parametrize(
    "statistics",
    [["mean"], ["mean", "std"], ["count", "min", "max", "mean", "sem"], ["median"], ["sum"]],
)
@pytest.mark.parametrize("count", [6, 120])
def test_summary_rows_are_not_people(statistics, count):
    table = people(count)
    summary = table.agg(statistics).round(2).rename(lambda name: name[::-1])
    assert_clean(read(pd.concat([table, summary]).rename_axis("VP")), table)
    assert_clean(read(pd.concat([table, summary]).to_csv(index=False)), table)


def test_a_summary_row_under_the_header_is_not_a_person():
    assert_clean(read(pd.concat([CLEAN.agg(["mean"]), CLEAN]).rename_axis("id")))


@pytest.mark.parametrize("form", ["whole", "lower triangle", "no names"])
def test_a_correlation_matrix_is_named(form):
    matrix = CLEAN.corr().round(3)
    if form == "lower triangle":
        matrix = matrix.where(np.tri(8, dtype=bool))
    with pytest.raises(InputError, match="correlation"):
        read(matrix.to_csv(index=form != "no names"))


@pytest.mark.parametrize("count", [12, 120])
def test_a_transposed_table_is_named(count):
    with pytest.raises(InputError, match="transposed"):
        read(people(count).T)


def test_a_long_table_is_not_taken_for_a_wide_one():
    rows = [{"VP": i // 20, "figure": i % 5, "probe": i % 2, "resp": i / 7} for i in range(200)]
    assert not could_be_wide(pd.DataFrame(rows))


def test_nor_is_a_long_table_of_conditions():
    assert not could_be_wide(pd.read_csv(REFERENCE / "sim_sweep.csv"))


def test_a_data_frame_is_read_like_its_file():
    table = people(decimals=15)
    pd.testing.assert_frame_equal(read_wide(table).magnitudes, table, check_exact=True)


def test_our_own_magnitudes_are_flagged_as_cleaned():
    assert read(CLEAN / 7, name="magnitudes (1).csv").already_cleaned


def test_another_table_of_that_name_is_not():
    assert not read(CLEAN, name="magnitudes.csv").already_cleaned


def test_a_users_exact_magnitudes_have_their_codes_emptied():
    table = CLEAN / 7
    table.iloc[3, 2] = -99
    assert np.isnan(read(table, name="magnitudes.csv").magnitudes.iloc[3, 2])


def test_a_users_exact_magnitudes_do_not_make_age_an_illusion():
    table = (CLEAN / 7).assign(age=np.random.default_rng(2).integers(18, 70, len(CLEAN)))
    wide = read(table, name="magnitudes.csv")
    assert (wide.left_out, wide.already_cleaned) == (["age"], False)


def analyze(table, folder, **options):
    table.to_csv(folder / "table.csv", sep=";", decimal=",")
    return lightness.analyze(folder / "table.csv", factors=0, models="none", **options)


def test_analyze_leaves_out_a_code_and_a_background_column(tmp_path):
    table = CLEAN.assign(Alter=BACKGROUND["age"])
    table.iloc[5, 0] = -99
    result = analyze(table, tmp_path, exclusions=False)
    expected = table[NAMES].replace(-99, np.nan).mean()
    pd.testing.assert_series_equal(result.summary["mean"], expected, check_names=False)


def test_a_built_in_set_may_have_one_more_illusion(tmp_path):
    table = pd.read_csv(REFERENCE / "sim_118x14_heywood.csv")
    result = analyze(table.assign(Mine=table["Dungeon"].to_numpy()[::-1]), tmp_path)
    assert list(result.magnitudes) == [*table, "Mine"]


def test_a_typing_error_in_a_built_in_set_is_named(tmp_path):
    table = pd.read_csv(REFERENCE / "sim_118x14_heywood.csv")
    with pytest.raises(InputError, match=r"'Dungoen'. Did you mean 'Dungeon'"):
        analyze(table.rename(columns={"Dungeon": "Dungoen"}), tmp_path)


LOADINGS = pd.DataFrame(
    np.repeat(np.eye(2), 4, axis=0) * 0.6 + RNG.uniform(-0.15, 0.2, (8, 2)), NAMES, ["a", "b"]
)
SQUARES = (LOADINGS**2).sum(axis=1)
BESIDE_LOADINGS = {
    "communality": {"x": SQUARES},
    "oblique communality": {"x": SQUARES + 2 * 0.45 * LOADINGS["a"] * LOADINGS["b"]},
    "as psych prints them": {
        "x": SQUARES,
        "y": 1 - SQUARES,
        "z": SQUARES**2 / (LOADINGS**4).sum(axis=1),
    },
    "means": {"x": CLEAN.mean()},
}


@pytest.mark.parametrize("kind", BESIDE_LOADINGS)
@pytest.mark.parametrize("decimals", [2, 12])
def test_only_factors_are_read_as_loadings(kind, decimals):
    loadings, _, _ = read_loadings(LOADINGS.assign(**BESIDE_LOADINGS[kind]).round(decimals))
    pd.testing.assert_frame_equal(loadings, LOADINGS.round(decimals), check_names=False)


def test_uniquenesses_are_known_by_their_values():
    _, uniqueness, _ = read_loadings(LOADINGS.assign(Restvarianz=1 - SQUARES))
    np.testing.assert_allclose(uniqueness, 1 - SQUARES)


def test_communalities_that_do_not_quite_follow_are_refused():
    with pytest.raises(InputError, match="looks like communalities"):
        read_loadings(LOADINGS.assign(x=SQUARES + RNG.uniform(0.02, 0.1, 8)))


@pytest.mark.parametrize("scale", [1, 1 / 8, 100 / 8])
def test_totals_under_the_loadings_are_not_illusions(scale):
    totals = (scale * (LOADINGS**2).sum()).to_frame("Summe").T
    loadings, _, _ = read_loadings(pd.concat([LOADINGS, totals]).round(2), NAMES)
    assert list(loadings.index) == NAMES


@pytest.mark.parametrize("factors", [1, 2, 3, 5])
def test_clean_loadings_keep_every_row_and_column(factors):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        main = np.eye(factors)[np.arange(3 * factors + seed % 5) % factors]
        values = main * rng.uniform(0.3, 0.8, main.shape) + rng.uniform(0, 0.25, main.shape)
        table = pd.DataFrame(values.round(2)).rename(index="i{}".format, columns="f{}".format)
        np.testing.assert_array_equal(read_loadings(table)[0], table)


def test_means_are_taken_as_a_series():
    means, _ = read_by_illusion(CLEAN.mean().rename(str.upper), NAMES)
    pd.testing.assert_series_equal(means["mean"], CLEAN.mean(), check_names=False)
