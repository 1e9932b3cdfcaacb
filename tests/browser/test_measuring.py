"""The participant measures the screen: gamma, then its size, then the distance."""

import numpy as np
import pytest
from helpers import until
from online import CLOCK, answer, consent, next_trial, press, reads, saved_rows, screenshot, stop

SCREEN = {"width": 1400, "height": 800}
TURN = """(steps) => {
  const key = steps > 0 ? "ArrowUp" : "ArrowDown";
  for (let i = 0; i < Math.abs(steps); i++)
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}"""


def match_gamma(page, code):
    for number, start in enumerate((150, 220, 165), 1):
        reads(page, f"{number} / 3", "count")
        page.evaluate(TURN, code - start)
        press(page, "Space")


def drag_card(page, width_px):
    reads(page, "bank card", "prompt")
    page.mouse.click((SCREEN["width"] + width_px) / 2, 400)
    press(page, "Space")


def read_on(page, text):
    reads(page, text)
    press(page, "Space")


def find_blind_spot(page):
    """The dot starts 1.2 cm out and goes 4 cm a second, so it vanishes at 9.6 cm."""
    for repeat in range(5):
        reads(page, f"{repeat + 1} / 5", "count")
        for time_ms in (0, 2100):
            page.evaluate(f"held = {time_ms}")
            press(page, "Space")
    page.evaluate("held = undefined")


def rows_after(page, server, total):
    answer(page, 1)
    return until(lambda: len(rows := saved_rows(server.folder)) == total and rows)


@pytest.mark.parametrize("use", ["record", "apply"])
def test_all_three_are_measured_in_order(previewed, visit, use):
    grey = [{"name": "White", "builtin": "robinson/WE_thick"}]  # on a ground of half of white
    server = previewed(online={"screen_size": use, "gamma": use}, stimuli=grey)
    page = visit(server.address(), CLOCK, viewport=SCREEN)
    consent(page)
    match_gamma(page, 174)  # half of white on a screen of gamma 1.81
    drag_card(page, 342)  # 8.56 cm, at 40 pixels to a centimetre
    read_on(page, "sit as you will sit")
    find_blind_spot(page)
    read_on(page, "Uncover your eye")
    next_trial(page)
    column = screenshot(page)[60:740, 700, 0]
    picture = column[column != column[0]]
    (row,) = rows_after(page, server, 1)

    distance_cm = 9.6 / np.tan(np.radians(13.5))
    assert (row["gamma_estimate"], row["screen_height_cm"]) == ("1.81", "20.0")
    assert float(row["distance_cm"]) == pytest.approx(distance_cm, abs=0.2)
    shown_deg = 2 * np.degrees(np.arctan(len(picture) / 40 / 2 / distance_cm))
    assert float(row["image_height_deg"]) == pytest.approx(shown_deg, abs=0.1)
    if use == "apply":
        assert (row["display_source"], picture[0]) == ("estimated", 174)
        assert row["image_height_deg"] == "16.00"
    else:
        assert (row["display_source"], picture[0], len(picture)) == ("assumed", 186, 640)


def test_a_screen_79_cm_high_is_refused_and_the_card_can_be_skipped(previewed, visit):
    server = previewed(online={"screen_size": "apply"})
    page = visit(server.address(), viewport=SCREEN)
    consent(page)
    drag_card(page, 800 * 8.56 / 79)
    read_on(page, "once more")
    reads(page, "no card", "prompt")
    press(page, "n")
    (row,) = rows_after(page, server, 1)
    assert (row["screen_height_cm"], row["distance_cm"]) == ("", "")


def test_a_held_key_sets_the_card_in_two_seconds(previewed, visit):
    server = previewed(online={"screen_size": "record"})
    page = visit(server.address(), CLOCK, viewport=SCREEN)
    consent(page)
    reads(page, "bank card", "prompt")
    page.evaluate("held = 0")
    page.evaluate(TURN, 50)  # a key repeats about 30 times a second
    assert np.count_nonzero((row := screenshot(page)[400, :, 0]) != row[0]) > 320


def test_only_another_screen_is_measured_again(previewed, visit):
    server = previewed(online={"gamma": "apply"})
    page = visit(server.address("p1"), viewport=SCREEN)
    consent(page)
    match_gamma(page, 174)
    rows_after(page, server, 1)
    page.reload()
    rows_after(page, server, 2)

    page.reload()
    page.set_viewport_size({"width": 1280, "height": 720})
    read_on(page, "Welcome back")
    match_gamma(page, 190)
    assert [row["gamma"] for row in rows_after(page, server, 3)] == ["1.81", "1.81", "2.36"]


def test_escape_works_while_measuring(previewed, visit):
    server = previewed(online={"gamma": "record"})
    page = visit(server.address())
    consent(page)
    reads(page, "squint", "prompt")
    stop(page)
    assert not saved_rows(server.folder)
