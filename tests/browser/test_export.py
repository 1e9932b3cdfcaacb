"""The folder that goes to Pavlovia."""

import re
import tracemalloc

import pytest
from online import tiny_study

import lightness
from lightness._util.errors import InputError


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def site(tmp_path):
    return lightness.export(tiny_study(tmp_path), tmp_path / "site").folder


def test_the_page_has_builders_shape(tmp_path):
    study = tiny_study(tmp_path, online={"psychojs_version": "2025.1.1"})
    site = lightness.export(study, tmp_path / "site").folder
    page = (site / "index.html").read_text()
    assert re.search(
        r"<title>(\w+) \[PsychoPy\]</title>.*src=\"\./\1\.js\" type=\"module\"", page, re.S
    )
    assert '<link rel="stylesheet" href="./lib/psychojs-2025.1.1.css">' in page
    assert "} from './lib/psychojs-2025.1.1.js';" in (site / "study.js").read_text()
    assert not (site / "lib").exists()


def test_experiment_1_is_small_and_fits_in_a_closing_tabs_upload(tmp_path):
    result = lightness.export("kobayashi-shapiro-1", tmp_path)
    assert result.size_bytes < 1e6
    assert result.survives_closed_tab


def test_a_second_export_replaces_the_first_and_nothing_else(site, tmp_path):
    mine = [site / ".git" / "HEAD", site / "data" / "p1.csv", site / "lightness/images/mine.png"]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    before = len(contents(site))
    smaller = tiny_study(tmp_path, stimuli=[{"name": "White", "builtin": "murray/white"}])
    lightness.export(smaller, site)
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert len(contents(site)) == before - 1


@pytest.mark.parametrize("name", ["DEPLOY.md", "index.html", "study.js"])
def test_a_file_that_no_export_wrote_is_kept(tmp_path, name):
    (tmp_path / name).write_text("my own notes")
    study = tiny_study(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=name):
        lightness.export(study, tmp_path)
    assert contents(tmp_path) == before


def test_an_edited_file_is_kept(site, tmp_path):
    (site / "lightness" / "style.css").write_text("my own style")
    with pytest.raises(InputError, match="edited"):
        lightness.export(tmp_path, site)


def test_completion_addresses_must_be_as_many_as_the_visits(tmp_path):
    addresses = ["https://example.invalid/1", "https://example.invalid/2"]
    study = tiny_study(tmp_path, session={"count": 3}, online={"completion_url": addresses})
    with pytest.raises(InputError, match="one address for each visit"):
        lightness.export(study, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_it_says_when_a_closing_tab_cannot_send_a_whole_session(tmp_path):
    def survives(repetitions):
        study = tiny_study(tmp_path, adjustment={"repetitions": repetitions})
        return lightness.export(study, tmp_path / "site").survives_closed_tab

    assert survives(10)
    assert not survives(30)


def test_memory_does_not_grow_with_the_number_of_pictures(tmp_path):
    def peak_bytes(count):
        stimuli = [{"name": f"White {i}", "builtin": "robinson/WE_thick"} for i in range(count)]
        tracemalloc.start()
        lightness.export(tiny_study(tmp_path, stimuli=stimuli), tmp_path / "site")
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    peak_bytes(1)  # imports and caches
    one_picture = 1024 * 1024
    assert peak_bytes(10) < peak_bytes(3) + 3 * one_picture
