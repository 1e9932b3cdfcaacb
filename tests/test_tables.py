"""Tables as people save them, and photometer readings among them."""

import numpy as np
import pandas as pd
import pytest

import lightness
from lightness import InputError
from lightness.data.tables import parse_table
from lightness.experiments.display import display_for

NAMES = {
    "Zoë,Größe": ["utf-8", "utf-8-sig", "utf-16", "cp1252"],
    "Иван,Контраст": ["utf-8", "utf-16", "cp1251"],
    "田中,明度": ["utf-8", "utf-16", "shift_jis"],
}


@pytest.mark.parametrize(("names", "encoding"), [(n, e) for n in NAMES for e in NAMES[n]])
def test_a_few_names_among_numbers_are_decoded(names, encoding):
    text = f"id,{names}\n" + "".join(f"p{i},{i / 7},1.5\n" for i in range(100))
    assert parse_table(text.encode(encoding), "a.csv").header == ["id", *names.split(",")]


@pytest.mark.parametrize(
    "text",
    [
        "id size match\np1 .2 0.5\np2 .4 0.6\n",
        "id   size  match \n p1    .2    0.5 \n p2    .4    0.6 \n",
        '"id" "size" "match"\r\n"p1" 0,2 0,5\r\n"p2" 0,4 0,6\r\n',
        "My first study\nid, size, match\np1, .2, 0.5\np2, .4, 0.6\n",
        "First study\nid,size,match\nAnn Lee,.2,0.5\nBo Li,.4,0.6\n",
        "sep=;\nid;size;match\n;deg;cd/m2\np1;0,2;0,5\np2;0,4;0,6\n",
    ],
)
def test_separators_titles_and_units_give_the_same_table(text):
    table = parse_table(text.encode(), "a.csv")
    assert table.header == ["id", "size", "match"]
    assert table.numbers(2).tolist() == [0.5, 0.6]


def test_one_column_of_decimal_commas_is_not_taken_for_row_names():
    with pytest.raises(InputError, match="decimal comma"):
        parse_table(b"id,age,match\np1,20,0,5\np2,30,0,6\n", "a.csv").require_whole()


def test_two_decimal_marks_are_refused():
    table = parse_table(b"id;a;b\np1;0.5;1,234\n", "a.csv")
    with pytest.raises(InputError, match="Use one mark"):
        [table.numbers(1), table.numbers(2)]


CODES = np.array([0, 51, 102, 153, 204, 255])


def screen(codes):
    return 0.5 + 99.5 * (np.asarray(codes) / 255) ** 2.6


def readings(*series):
    tables = (pd.DataFrame({"grey_code": CODES, "luminance_cd_m2": each}) for each in series)
    return pd.concat(tables, ignore_index=True)


def test_calibration_recovers_a_screen_from_a_photometers_file(tmp_path, small_study):
    rows = readings(screen(CODES)).to_csv(sep=";", decimal=",", index=False, header=False)
    path = tmp_path / "readings.csv"
    path.write_text(f"LS-110, room 2\nGray code;Luminance (cd/m²)\n{rows}", "cp1252")
    display = lightness.calibrate(tmp_path, path, height_cm=30, distance_cm=57)
    wanted = np.linspace(0.01, 1, 50)
    assert display.gamma == pytest.approx(2.6, abs=1e-3)
    assert abs(screen(display.codes(wanted)) / 100 - wanted).max() < 0.006
    assert display_for(small_study, tmp_path / "display.toml") == display


def test_a_profile_is_never_replaced(tmp_path):
    (tmp_path / "display.toml").touch()
    with pytest.raises(InputError, match="exists"):
        lightness.calibrate(tmp_path, readings(screen(CODES)))


@pytest.mark.parametrize("luminance", [[1, 3, 9, 8, 60, 100], [1, 3, 9, 30, 100, 100]])
def test_readings_must_rise(tmp_path, luminance):
    with pytest.raises(InputError, match="must rise"):
        lightness.calibrate(tmp_path, readings(luminance))


def test_series_that_agree_are_averaged(tmp_path):
    display = lightness.calibrate(tmp_path, readings(screen(CODES), 1.02 * screen(CODES)))
    assert display.luminance_cd_m2[-1] == pytest.approx(101)


def test_series_that_disagree_are_refused(tmp_path):
    with pytest.raises(InputError, match="disagree: grey code 255 has 100, 80"):
        lightness.calibrate(tmp_path, readings(screen(CODES), 0.8 * screen(CODES)))


def test_of_grey_and_three_guns_grey_is_used(tmp_path):
    guns = [0.5 + share * (screen(CODES) - 0.5) for share in (0.2, 0.7, 0.1)]
    display = lightness.calibrate(tmp_path, readings(*guns, screen(CODES)))
    np.testing.assert_allclose(display.luminance_cd_m2, screen(CODES))
