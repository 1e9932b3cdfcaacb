"""A report on paper and on a phone, in a real browser."""

import re
import subprocess
from collections import Counter

import pytest
from helpers import need
from report_helpers import factored_table

import lightness

NAMES = [f"Wide_White_illusion_with_a_name_of_50_letters_no{i:02}" for i in range(60)]
NUMBER = re.compile(r"−?\d\.\d+")
OVERFLOW_PX = """() => Math.max(...[...document.querySelectorAll("table, img")].map(
    element => element.getBoundingClientRect().right - document.body.clientWidth))"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Sixty illusions on ten factors, with intervals."""
    table = factored_table(NAMES, 10, people=400)
    result = lightness.analyze(table, models="none", factors=10, bootstrap=20, exclusions=False)
    return result.save(tmp_path_factory.mktemp("report"))


@pytest.fixture
def page(launch, report):
    page = launch("chromium").new_page()
    page.set_content(report.read_text("utf-8"))
    yield page
    page.close()


def poppler(program, *arguments):
    need(program)
    return subprocess.run([program, *arguments], capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_printed_report_is_whole(page, paper, tmp_path):
    pdf = tmp_path / "report.pdf"
    page.pdf(path=pdf, format=paper)
    text = poppler("pdftotext", "-raw", pdf, "-")

    in_tables = Counter(NUMBER.findall(" ".join(page.locator("table").all_inner_texts())))
    assert in_tables.total() > 60 * 10 * 3
    assert not in_tables - Counter(NUMBER.findall(text))

    # A plot that is cut by the end of a page is listed once for each page.
    images = [line for line in poppler("pdfimages", "-list", pdf).splitlines() if " image " in line]
    assert len(images) == page.locator("img").count()

    last_lines = {sheet.strip().rpartition("\n")[2] for sheet in text.split("\f")}
    assert not last_lines & set(page.locator("h2").all_inner_texts())


def test_nothing_needs_shrinking_to_fit_the_width_of_a4(page):
    page.set_viewport_size({"width": round((210 - 2 * 14) / 25.4 * 96), "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate(OVERFLOW_PX) < 1


def test_on_a_phone_the_page_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_a_phone_names_and_headings_stay_in_view(page):
    page.set_viewport_size({"width": 360, "height": 700})
    frame = page.locator(".scroll").first
    frame.scroll_into_view_if_needed()
    assert frame.evaluate("e => (e.scrollTo(1e4, 1e4), Math.min(e.scrollLeft, e.scrollTop))") > 0
    box = frame.bounding_box()
    name, heading = frame.locator("td.name").last, frame.locator("th").last
    assert name.bounding_box()["x"] == pytest.approx(box["x"], abs=1)
    assert name.bounding_box()["width"] < box["width"] / 2
    assert heading.bounding_box()["y"] == pytest.approx(box["y"], abs=1)
