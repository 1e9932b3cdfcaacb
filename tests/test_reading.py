"""Files as people and programs really save them give the same tables, or a message."""

import csv
import io
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from helpers import SMALL_STUDY, rows_of, write_rows

import lightness
from lightness import InputError
from lightness._util import limits

MINIMAL = ["participant", "stimulus", "rotation", "target", "match_luminance"]


@pytest.fixture(scope="module")
def people(small_study, tmp_path_factory):
    """Twelve simulated sessions, unmarked so that they can play real ones."""
    files = lightness.simulate(small_study, 12, tmp_path_factory.mktemp("people")).files
    return [
        [row | {"simulated": "0", "participant": f"Zoë{i:02}"} for row in rows_of(path)]
        for i, path in enumerate(files)
    ]


@pytest.fixture
def read(small_study):
    return lambda path, study=small_study, **options: lightness.analyze(
        path, study, factors=0, exclusions=False, models="none", **options
    )


@pytest.fixture
def expected(people):
    trials = pd.DataFrame([row for rows in people for row in rows]).query(
        "practice == '0' and stimulus != 'Filler'"
    )
    means = trials.astype({"match_luminance": float}).pivot_table(
        "match_luminance", "participant", ["target", "stimulus"]
    )
    return 255 * (means["lighter"] - means["darker"])


def same(result, expected):
    pd.testing.assert_frame_equal(result.magnitudes, expected, check_like=True, check_names=False)


def minimal(rows):
    return [{name: row[name] for name in MINIMAL} for row in rows if row["practice"] == "0"]


def text(rows, **dialect):
    content = io.StringIO()
    csv.writer(content, **{"lineterminator": "\n"} | dialect).writerows(
        [rows[0], *(row.values() for row in rows)]
    )
    return content.getvalue()


def changed(rows, **changes):
    return [row | {name: change(row) for name, change in changes.items()} for row in rows]


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for line in [
        ["Session 1"],
        [],
        list(rows[0]),
        *(
            [*list(r.values())[:2], int(r["rotation"]), r["target"], float(r["match_luminance"])]
            for r in rows
        ),
    ]:
        book.active.append(line)
    book.save(content)
    return content.getvalue()


BLANK = dict.fromkeys(MINIMAL, "")
SHAPES = {
    "bom, trailing comma, instruction row": lambda r: (
        text([BLANK | {"participant": r[0]["participant"]}, *r])
        .replace("\n", ",\n")
        .encode("utf-8-sig")
    ),
    "tabs, crlf": lambda r: text(r, delimiter="\t", lineterminator="\r\n").encode(),
    "utf-16": lambda r: text(r, delimiter="\t").encode("utf-16"),
    "windows, semicolons, decimal commas": lambda r: (
        text(r, delimiter=";").replace(".", ",").rstrip().encode("cp1252")
    ),
    "title, empty rows": lambda r: (
        "Study 1, wave 2\n\n" + text(r).replace("\n", "\n,,,,\n\n")
    ).encode(),
    "id on one row": lambda r: text(
        [row if i == 3 else row | {"participant": ""} for i, row in enumerate(r)]
    ).encode(),
    "case and spaces": lambda r: text(
        [
            {
                f" {k.upper()} ": v if k == "participant" else f" {v.upper()} "
                for k, v in row.items()
            }
            for row in r
        ]
    ).encode(),
    "list cells": lambda r: text(
        changed(
            r,
            match_luminance=lambda row: f"[{row['match_luminance']}]",
            **{"mouse.x": lambda _: str([0.4333] * 20000)},
        )
    ).encode(),
    "builder columns, None": lambda r: text(
        [{"trials.thisN": "None", **row, "date": "2021_Aug_18_1645"} for row in [BLANK, *r]]
    ).encode(),
    "image paths": lambda r: text(
        changed(r, stimulus=lambda row: f"images\\{row['stimulus']}.png")
    ).encode(),
    "a time on every trial": lambda r: text(
        [row | {"Date": f"2027-01-02 10:00:{i:02}"} for i, row in enumerate(r)]
    ).encode(),
    "footer": lambda r: (text(r) + "\nextraInfo\n").encode(),
    "spaces": lambda r: text(r, delimiter=" ").encode(),
    "xlsx": workbook,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_magnitudes(people, expected, read, tmp_path, shape):
    for i, rows in enumerate(people):
        (tmp_path / f"{i}.{'xlsx' if shape == 'xlsx' else 'csv'}").write_bytes(
            SHAPES[shape](minimal(rows))
        )
    same(read(tmp_path), expected)


def test_a_database_export_in_a_zip_among_other_files(people, expected, read, tmp_path):
    rows = [
        dict(sorted((row | {"__participant": row["participant"], "a~b *": ""}).items()))
        for rows in people
        for row in rows
    ]
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("data/all.csv", text(rows[:7] + rows).replace("\n", "\n\ufeff"))
        archive.writestr("data/a.log.gz", b"\x1f\x8b")
        archive.writestr("data/conditions.csv", "text;n\nred;1,1")
        archive.writestr("data/aborted.csv", "trials.thisN,participant,\n")
        archive.writestr("data/binary.csv", bytes(range(256)))
        archive.writestr("data/other.csv", text(changed(people[0], study=lambda _: "other")))
    result = read(tmp_path / "download.zip")
    same(result, expected)
    assert sorted(file.reason for file in result.data.files) == [
        "",
        "another study",
        "no trial columns",
        "no trials",
        "not a table",
        "unreadable",
    ]


MAPPING = """[columns]
participant_from_file_name = '^(.+?)_'
stimulus = "image"
target = "side"
rotation = "flip"
setting = "slider.response"
scale = "-1..1"
levels = "encoded"
stimulus_values = { "img/01.png" = "White", "02" = "Rings" }
rotation_values = { no = 0, yes = 180 }
[columns.lighter_side]
White = "left"
Rings = "right"
Bullseye = "left"
Sbc = "left"
Grating = "left"
Snake = "top"
Filler = "right"
"""


def test_another_experiments_columns(people, expected, read, tmp_path):
    (data := tmp_path / "data").mkdir()
    sides = {"Rings": ("right", "left"), "Filler": ("right", "left"), "Snake": ("top", "bottom")}
    for rows in people:
        theirs = [
            {
                "image": {"White": "img/01.png", "Rings": "img/02.png"}.get(
                    row["stimulus"], row["stimulus"]
                ),
                "flip": "yes" if row["rotation"] == "180" else "no",
                "side": sides.get(row["stimulus"], ("left", "right"))[
                    (row["target"] == "darker") ^ (row["rotation"] == "180")
                ],
                "slider.response": 2 * float(row["match_luminance"]) ** (1 / 2.2) - 1,
            }
            for row in minimal(rows)
        ]
        write_rows(data / f"{rows[0]['participant']}_exp_2021.csv", theirs)
    with pytest.raises(
        InputError, match=r'(?s)columns are: image, flip, side.*\[columns\].*stimulus = "image"'
    ):
        read(data)
    (mapping := tmp_path / "columns.toml").write_text(MAPPING)
    same(read(data, columns=mapping), expected)
    lightness.share(data, None, tmp_path / "shared", columns=mapping)
    assert sorted(read(tmp_path / "shared", None).magnitudes["Snake"]) == pytest.approx(
        sorted(expected["Snake"])
    )
    mapping.write_text(MAPPING.replace('levels = "encoded"', ""))
    with pytest.raises(InputError, match="say what the setting is"):
        read(data, columns=mapping)


def test_each_kind_of_session_has_its_rule(people, expected, read, tmp_path):
    def variant(rows, day, **cells):
        return [
            row | {"session": f"s{day}", "started_at": f"2027-01-{day:02}T10:00:00Z"} | cells
            for row in rows
        ]

    for i, rows in enumerate(people):
        write_rows(tmp_path / f"m{i}.csv", variant(rows, 5, prolific_session="one" * (i == 3)))
    shutil.copy(tmp_path / "m0.csv", tmp_path / "m0 (copy).csv")
    others = {
        "restarted": variant(people[5][:9], 4, participant="Zoë00"),
        "saved twice": variant(people[1][:9], 5),
        "repeated": variant(people[5], 6, participant="Zoë02"),
        "shared id": variant(people[5], 8, participant="Zoë03", prolific_session="two"),
        "other pictures": variant(people[5], 9, participant="late", study_hash="abcdef-abcdef"),
        "pilot": variant(people[5], 1, participant="Zoë04", pilot="1"),
        "incomplete": variant(people[5][:-1], 7, participant="left early"),
        "simulated": variant(people[5], 5, participant="robot", simulated="1"),
    }
    for reason, rows in others.items():
        write_rows(tmp_path / f"a {reason}.csv", rows)  # sorted ahead of the good files
    result = read(tmp_path)
    same(result, expected)
    assert sorted(e.reason for e in result.exclusions) == sorted(others)
    assert sorted(f.reason for f in result.data.files if not f.used) == sorted(
        [*others, "identical copy"]
    )
    assert list(read(tmp_path, repeats="last").magnitudes.loc["Zoë02"]) == list(
        result.magnitudes.loc["Zoë05"]
    )
    assert read(tmp_path, repeats="separate").people == 14


def test_runs_with_nothing_to_tell_them_apart_are_not_pooled(people, expected, read, tmp_path):
    again = changed(minimal(people[5]), participant=lambda _: "Zoë00")
    restart = changed(minimal(people[6])[:9], participant=lambda _: "Zoë01")
    rows = [*restart, *(row for rows in people for row in minimal(rows)), *again]
    result = read(write_rows(tmp_path / "all.csv", rows))
    same(result, expected)
    assert sorted(e.reason for e in result.exclusions) == ["repeated", "restarted"]


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("match_luminance", "1.2", "outside its range"),
        ("match_luminance", "0.5x", "not a number"),
        ("match_luminance", "inf", "not a number"),
        ("match_luminance", "[0.1, 0.2]", "list of different"),
        ("rotation", "90", "not one of 0, 180"),
        ("target", "left", "not one of lighter, darker"),
        ("stimulus", "Whit", "unknown stimulus 'Whit'.*Did you mean 'White'"),
    ],
)
def test_a_bad_cell_is_reported_with_file_and_row(people, read, tmp_path, column, value, cause):
    rows = minimal(people[0])
    rows[3][column] = value
    with pytest.raises(InputError, match=f"bad.csv, row 5: .*{cause}"):
        read(write_rows(tmp_path / "bad.csv", rows))


def test_a_file_cut_off_anywhere_in_its_last_row_is_never_read_as_whole(people, read, tmp_path):
    write_rows(tmp_path / "good.csv", people[1])
    content = text(people[0])
    for lost in range(3, len(content.splitlines()[-1]), 7):
        (tmp_path / "cut.csv").write_text(content[:-lost], "utf-8")
        result = read(tmp_path)
        assert result.people == 1
        assert "cut.csv, row 31 is cut off" in result.data.problems[0]
    (tmp_path / "cut.csv").write_text(
        text(changed(minimal(people[0]), match_luminance=lambda _: "0.512345"))[:-6], "utf-8"
    )
    assert read(tmp_path).people == 1


def test_results_and_shared_copies_among_the_data_are_not_people(people, expected, read, tmp_path):
    for i, rows in enumerate(people):
        (tmp_path / f"wave{i % 2}").mkdir(exist_ok=True)
        write_rows(tmp_path / f"wave{i % 2}" / f"{i}.csv", rows)
    read(tmp_path, out=tmp_path / "wave1")
    lightness.share(tmp_path, None, tmp_path / "shared")
    same(read(tmp_path), expected)


@pytest.mark.parametrize("columns", [list, minimal])
def test_a_copy_whose_id_lost_its_zeros_counts_once(people, read, tmp_path, columns):
    for name in ("7", "007"):
        write_rows(
            tmp_path / f"{name}.csv", columns(changed(people[0], participant=lambda _, n=name: n))
        )
    assert list(read(tmp_path).magnitudes.index) == ["007"]


def test_a_long_table_is_not_taken_for_a_wide_one(tmp_path):
    rows = [{"Subject": i // 20, "figure": i % 5, "probe": i % 2, "resp": i} for i in range(200)]
    with pytest.raises(InputError, match="--columns"):
        lightness.analyze(write_rows(tmp_path / "long.csv", rows), factors=0)


def test_files_with_no_rotation_column_give_magnitudes_but_no_icc(people, tmp_path):
    rows = [row for rows in people for row in minimal(rows) if row.pop("rotation") == "0"]
    result = lightness.analyze(write_rows(tmp_path / "all.csv", rows), exclusions=False)
    assert result.magnitudes.shape == (12, 6)
    assert result.summary["icc"].isna().all()
    assert "rotation" not in result.trials


def test_a_dataframe_of_trials_is_read_like_its_file(people, expected, read):
    same(read(pd.DataFrame([row for rows in people for row in minimal(rows)])), expected)


def test_models_are_not_scored_on_targets_that_were_swapped_later(people, tmp_path):
    (tmp_path / "study.toml").write_text(SMALL_STUDY.replace("lighter = 2", "lighter = 1", 1))
    path = write_rows(tmp_path / "a.csv", people[0])
    assert lightness.analyze(path, exclusions=False).scores is None
    with pytest.raises(InputError, match="have changed since"):
        lightness.analyze(path, models="highpass")


def test_the_given_study_beats_the_pictures_of_most_sessions(people, read, tmp_path):
    for i, rows in enumerate(people):
        older = {"study_hash": "abcdef-abcdef"} if i < 8 else {}
        write_rows(tmp_path / f"{i}.csv", [row | older for row in rows])
    assert sorted(read(tmp_path).magnitudes.index) == ["Zoë08", "Zoë09", "Zoë10", "Zoë11"]


def test_a_zip_gives_the_same_result_as_its_folder(people, expected, tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "study.toml").write_text(SMALL_STUDY)
    (project / "data").mkdir()
    for i, rows in enumerate(people):
        write_rows(project / "data" / f"{i}.csv", rows)
    options = {"models": "none", "exclusions": False}
    lightness.share(project / "data", out=project / "shared")
    lightness.analyze(project / "data", out=project / "results", **options)
    zipped = shutil.make_archive(tmp_path / "zips" / "project", "zip", tmp_path, "project")
    from_folder, from_zip = (lightness.analyze(path, **options) for path in (project, zipped))
    same(from_zip, expected)
    assert from_zip.study.settings == from_folder.study.settings
    assert [f.reason for f in from_zip.data.files] == [f.reason for f in from_folder.data.files]


def test_ids_that_differ_only_in_case_are_one_person(people, read, tmp_path):
    for day, (name, rows) in enumerate(zip(("ab01", "AB01"), people, strict=False), 1):
        cells = {"participant": name, "started_at": f"2027-01-0{day}T10:00:00Z"}
        write_rows(tmp_path / f"{name}-{day}.csv", [row | cells for row in rows])
    result = read(tmp_path)
    assert result.people == 1
    assert [exclusion.reason for exclusion in result.exclusions] == ["repeated"]


def test_no_result_holds_an_absolute_path(people, read, tmp_path):
    (tmp_path / "data").mkdir()
    write_rows(tmp_path / "data" / "whole.csv", people[0])
    write_rows(tmp_path / "data" / "part.csv", people[1][:9])
    read(tmp_path / "data", out=tmp_path / "out")
    for path in filter(Path.is_file, (tmp_path / "out").rglob("*")):
        assert tmp_path.name.encode() not in path.read_bytes(), path.name


def test_an_empty_folder_is_called_so(read, tmp_path):
    with pytest.raises(InputError, match="folder is empty"):
        read(tmp_path)


def test_a_file_that_is_too_large_is_refused(read, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"huge.csv, size in bytes.*limit"):
        read(tmp_path)


def test_too_many_rows_are_refused(read, tmp_path):
    (tmp_path / "huge.csv").write_text("a,b\n" * (limits.ROWS + 1))
    with pytest.raises(InputError, match=r"number of rows.*limit"):
        read(tmp_path)


def test_a_zip_that_unpacks_too_large_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", bytes(1001))
    with pytest.raises(InputError, match=r"unpacked bytes.*limit"):
        read(tmp_path / "a.zip")


def test_too_many_files_are_refused_before_any_is_read(people, read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 3)
    for i in range(4):
        write_rows(tmp_path / f"{i}.csv", changed(people[i], match_luminance=lambda _: "bad"))
    with pytest.raises(InputError, match=r"number of files.*limit"):
        read(tmp_path)
