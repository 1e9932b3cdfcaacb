"""What the browser shows, and how it takes input."""

import re

import numpy as np
import pytest
from helpers import until
from online import (
    CANCELLATION,
    CLOCK,
    consent,
    in_firefox_too,
    links,
    next_trial,
    press,
    reads,
    saved_rows,
    screenshot,
    take_part,
)

# Where a text lies on the screen: [left, top, right, bottom].
PLACE = """(text) => {
  const node = document.getElementById("page").firstChild, range = new Range();
  range.setStart(node, node.data.indexOf(text));
  range.setEnd(node, node.data.indexOf(text) + text.length);
  const { left, top, right, bottom } = range.getBoundingClientRect();
  return [left, top, right, bottom];
}"""
TURN = """async (streams) => {
  const { Wheel } = await import("./lightness/wheel.js");
  return streams.map(([sizes, gapMs, deltaMode]) => {
    const wheel = new Wheel();
    const events = sizes.map((deltaY, i) => ({ deltaY, deltaMode, timeStamp: i * gapMs }));
    return events.reduce((total, event) => total + wheel.steps(event), 0);
  });
}"""


@in_firefox_too
def test_each_notch_is_a_step_and_up_is_lighter(previewed, visit):
    server = previewed()
    page = visit(server.address())
    consent(page)
    next_trial(page)
    for notch in (-4, -4, -53, -80, -100, -120, 120):
        page.mouse.wheel(0, notch)
        page.evaluate("new Promise((resolve) => setTimeout(resolve, 150))")
    press(page, "Space")
    (row,) = until(lambda: saved_rows(server.folder))
    assert float(row["match_luminance"]) - float(row["start_luminance"]) == pytest.approx(0.05)
    assert row["input_device"] == "wheel"


def test_mice_count_notches_and_trackpads_distance(previewed, visit):
    stroke = [-1, -2, -4, -9, -15, -22, -30, -30, -24, -20, -15, -11, -8, -5, -3, -1]  # 200 px
    cases = {  # (pixels of each event, ms between them, deltaMode): steps
        "macOS, slow": (([-4] * 10, 150, 0), 10),
        "macOS, accelerated": (([-4.000244140625 * n for n in (1, 1, 3, 10, 30)], 15, 0), 5),
        "Linux, spun": (([-53] * 10, 10, 0), 10),
        "Windows, one line a notch": (([-100 / 3] * 6, 60, 0), 6),
        "Windows, six lines a notch": (([-200] * 3, 60, 0), 3),
        "merged notches": (([-100, -300, -200], 17, 0), 6),
        "back and forth": (([-80, 80, 80], 100, 0), -1),
        "in lines": (([-3, -3], 100, 1), 2),
        "a stroke": ((stroke, 16, 0), 4),
        "a stroke at 120 Hz": ((stroke, 8, 0), 4),
        "a finger that creeps": (([-1] * 50, 200, 0), 1),
    }
    steps = visit(previewed().address()).evaluate(TURN, [events for events, _ in cases.values()])
    assert dict(zip(cases, steps, strict=True)) == {name: n for name, (_, n) in cases.items()}


@in_firefox_too
def test_a_long_consent_says_that_it_goes_on_and_the_keys_scroll_it(previewed, visit):
    paragraph = "This paragraph stands for one that an ethics board has asked for. " * 7
    server = previewed(texts={"consent": f"{paragraph}\n\n" * 7 + "Do you agree?"})
    page = visit(server.address(), viewport={"width": 1366, "height": 650})
    reads(page, "Do you agree")
    assert page.evaluate(PLACE, "Do you agree?")[3] > 650
    assert page.evaluate("more.checkVisibility()")
    press(page, *["ArrowDown"] * 8)
    page.wait_for_function("more.hidden")
    assert page.evaluate(PLACE, "Do you agree?")[3] < 650


def test_the_title_gives_nothing_away(previewed, visit):
    page = visit(previewed().address())
    reads(page, "Do you agree")
    assert not re.search("illusion|tiny|PsychoPy", page.title())


@in_firefox_too
def test_arabic_that_begins_with_a_latin_letter_runs_from_the_right(previewed, visit):
    page = visit(previewed(texts={"language": "ar", "consent": "Y للموافقة أو N للرفض"}).address())
    reads(page, "Y")
    assert page.evaluate("document.documentElement.lang") == "ar"
    lefts = [page.evaluate(PLACE, word)[0] for word in ("Y", "للموافقة", "N", "للرفض")]
    assert lefts == sorted(lefts, reverse=True)


@pytest.mark.parametrize("background", [0.03, 0.2, 1])
def test_text_stands_out_from_any_background(previewed, visit, background):
    page = visit(previewed(session={"background": background}).address())
    reads(page, "Do you agree")
    ink = int(page.evaluate("getComputedStyle(stage).color.match(/\\d+/)[0]"))
    codes = np.array([ink, screenshot(page)[0, 0, 0]]) / 255
    darker, lighter = np.sort(((codes + 0.055) / 1.055) ** 2.4)
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5  # WCAG 2, level AA


def test_markup_stays_text(pavlovia, visit):
    markup = "</script><img src=x onerror=document.title=1><b>x"
    server = pavlovia(
        texts={"consent": f"Do you agree {markup}", "page_title": markup},
        stimuli=[{"name": f"{markup}{n}", "builtin": "murray/simcon"} for n in (1, 2)],
    )
    page = visit(f"{server.address}/?participant={markup}&study_id={markup}")
    reads(page, markup)
    take_part(page)
    assert page.title() == markup
    assert page.locator("img, b").count() == 0
    row = server.files()[0][0]
    assert row["participant"] == row["stimulus"][:-1] == row["prolific_study"] == markup


def test_a_pause_hides_the_trial_takes_no_answer_and_is_not_timed(previewed, visit):
    server = previewed()
    windowed = "Object.defineProperty(Element.prototype, 'requestFullscreen', {value: undefined});"
    page = visit(server.address(), CLOCK + windowed + "globalThis.held = 0;")
    consent(page)
    next_trial(page)

    def red_pixels():
        return np.count_nonzero((screenshot(page) == (255, 0, 0)).all(axis=2))

    page.evaluate("held = 5000")
    until(lambda: not red_pixels())
    page.set_viewport_size({"width": 700, "height": 700})
    reads(page, "too narrow")
    assert links(page) == [CANCELLATION]
    press(page, "Space")
    page.evaluate("held = 65000")
    page.set_viewport_size({"width": 1100, "height": 700})
    reads(page, "1 / 8", "count")
    assert red_pixels()
    page.evaluate("held = 67000")
    press(page, "Space")
    assert until(lambda: saved_rows(server.folder))[0]["response_time_s"] == "7.000"
