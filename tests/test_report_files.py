"""The files of a report: their text, their plots, and what a result does in a notebook."""

import html
import json
import re
import string
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.text import Text
from report_helpers import factored_table, saved_without_plots, trials_of

import lightness
from lightness.report import fonts, style
from lightness.report.document import number, percent, with_interval
from lightness.report.markup import escape_markdown, latex_table, markdown_table

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LONG_NAMES = [f"White's illusion with WIDE bars, contrast level {i:02}" for i in range(12)]
SCRIPTS = {
    "Japanese": "明度の錯視",
    "Chinese": "亮度错觉",
    "Korean": "밝기 착시",
    "Hindi": "चमक भ्रम",
    "Thai": "ภาพลวงตา",
}


def analyze(data, **options):
    return lightness.analyze(data, **{"models": "none", "bootstrap": 0} | options)


@pytest.fixture(scope="module")
def result():
    return analyze(factored_table(LONG_NAMES, 3, 120), bootstrap=20)


@pytest.fixture(scope="module")
def out(result, tmp_path_factory):
    return result.save(tmp_path_factory.mktemp("report")).parent


def test_results_json_lists_every_other_file(out):
    files = {p.relative_to(out).as_posix() for p in out.rglob("[!.]*") if p.is_file()}
    results = json.loads((out / "results.json").read_text("utf-8"))
    assert results["format_version"] == 2
    assert set(results["written"]) == files - {"results.json"}


def test_every_plot_is_also_a_vector_file_with_editable_text(result, out):
    for name in result.plots:
        drawing = ElementTree.parse(out / "figures" / f"{name}.svg")
        assert drawing.findall(".//{*}text")
        assert (out / "figures" / f"{name}.png").exists()


def test_git_ignores_exactly_the_files_that_name_people(tmp_path):
    trials = trials_of(np.random.default_rng(0).normal(9, 3, (5, 3, 2)))
    trials["participant"] = "secret-" + trials["participant"]
    analyze(trials).save(tmp_path)
    naming = {p.name for p in tmp_path.rglob("*") if p.is_file() and b"secret-" in p.read_bytes()}
    ignored = set(re.findall(r"^/(.+)$", (tmp_path / ".gitignore").read_text(), re.MULTILINE))
    assert naming == {"trials.csv", "by_person.csv", "magnitudes.csv"}
    assert ignored == naming | {"exclusions.csv", "files.csv"}


def test_a_result_prints_briefly(result):
    assert result.findings[0] in repr(result)
    assert len(repr(result)) < 1500


def test_a_notebook_gets_the_findings_with_names_as_text():
    shown = analyze(factored_table(["<script>", "b", "c"], 1, 9))._repr_html_()
    assert "&lt;script&gt;" in shown
    assert "<script>" not in shown


def test_a_plot_shows_itself_in_a_notebook(result):
    assert result.plot()._repr_png_().startswith(b"\x89PNG")


def test_an_unknown_plot_gets_a_suggestion(result):
    with pytest.raises(lightness.InputError, match="Did you mean 'loadings'"):
        result.plot("loading")


@pytest.mark.parametrize("plot", ["magnitudes", "loadings", "factor_map", "correlations"])
def test_long_names_are_whole_and_clear_of_each_other(result, plot):
    figure = result.plot(plot)
    style.pixels(figure)
    boxes = [t.get_window_extent() for t in figure.findobj(Text) if "WIDE" in t.get_text()]
    assert len(boxes) >= len(LONG_NAMES)
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


@pytest.mark.parametrize("script", SCRIPTS)
def test_names_are_drawn_with_an_installed_font(script):
    name = SCRIPTS[script]
    if fonts.undrawable(name):
        pytest.skip(f"needs a font for {script}")
    figure = analyze(factored_table([name, "b", "c"], 1, 5)).plot("magnitudes")
    text = next(text for text in figure.findobj(Text) if text.get_text() == name)
    # Outside our style, matplotlib warns of a missing glyph, and a warning fails the test.
    assert text.get_window_extent().width > 0
    assert len(text.get_fontfamily()) > 2


def test_a_character_that_no_font_has_gets_one_plain_note(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_family_with", lambda character: None)
    analyze(factored_table(["明度", "b", "c"], 1, 5)).save(tmp_path)
    notes = json.loads((tmp_path / "results.json").read_text("utf-8"))["notes"]
    assert sum("No installed font has 明, 度" in note for note in notes) == 1


def test_small_units_keep_their_significant_digits(tmp_path):
    table = factored_table(list("abc"), 1, 9) * [1e-4, 1e-4, 1e-7]
    saved_without_plots(analyze(table, illusions="all"), tmp_path)
    text = (tmp_path / "tables" / "summary.md").read_text("utf-8")
    shown = [float(mean) for mean in re.findall(r"\| +([\d.]+) \\\[", text)]
    assert shown == pytest.approx(list(table.mean()), rel=0.05)


def test_numbers_as_they_are_shown():
    assert number(-0.001) == "0.00"
    assert with_interval(0.0031, -0.0002, 0.0064) == "0.0031 [−0.0002, 0.0064]"
    assert [percent(share) for share in (0, 0.002, 0.998, 1)] == ["0%", "< 1%", "> 99%", "100%"]


names = st.text(string.punctuation + "ab1 \n", min_size=1, max_size=8).filter(str.strip)


@given(names | st.sampled_from(["_a_ ~~b~~", "<b>x</b> [t](u)", "1. a", "- a", "---", "&amp;"]))
def test_markdown_shows_any_text_as_it_is(text):
    shown = re.fullmatch(r"<p>([^<]*)</p>\n", MARKDOWN.render(escape_markdown(text)))
    assert html.unescape(shown[1]) == " ".join(text.split())


def test_markdown_starts_no_list_with_a_bracket():
    assert MARKDOWN.render(escape_markdown("2) a")) == "<p>2) a</p>\n"


def test_markdown_leaves_brackets_within_a_line_alone():
    assert escape_markdown("White (size=2) at n = 5.") == "White (size=2) at n = 5."


@given(names)
def test_a_markdown_table_keeps_its_cells(name):
    page = MARKDOWN.render(markdown_table(pd.DataFrame({"Name": [name], "x": ["1.50"]}), "A", 1))
    cells = [html.unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", page)]
    assert cells == [" ".join(name.split()), "1.50"]


def test_latex_leaves_no_command_live():
    cells = pd.DataFrame([[r"\input{x} 5% & $_", "−1 [0, 2]"]], columns=["A_b", "A_b"])
    text = latex_table(cells, "50% #1", 1)
    assert r"\textbackslash{}input\{x\} 5\% \& \$\_ & $-$1 {[}0, 2{]} \\" in text
    assert r"A\_b & A\_b \\" in text
    assert r"\caption{50\% \#1}" in text


def test_the_manual_names_every_table_and_column(out):
    manual = (ROOT / "docs" / "results.md").read_text("utf-8")
    for path in out.glob("*.csv"):
        columns = set(pd.read_csv(path, nrows=0)) - {*LONG_NAMES, "factor_2", "factor_3"}
        assert [name for name in (path.name, *columns) if f"`{name}`" not in manual] == []
