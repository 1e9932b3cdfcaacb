"""Who has come, for which visit, and who is turned away."""

import pytest
from online import (
    CANCELLATION,
    COMPLETION,
    PROLIFIC,
    SUBMISSION,
    WHO,
    answer,
    consent,
    links,
    press,
    reads,
    stop,
    take_part,
)

NEXT_DAY = "() => sessionStorage.setItem('later', 24 * 3600 * 1000)"
CALENDAR = "const now = Date.now; Date.now = () => now() + Number(sessionStorage.later ?? 0)"
NOISY_CANVAS = """
const { prototype } = OffscreenCanvasRenderingContext2D, read = prototype.getImageData;
prototype.getImageData = function (...box) {
  const pixels = read.apply(this, box);
  pixels.data[0] ^= 1;
  return pixels;
};
"""


def first_row(page, server):
    consent(page)
    answer(page, 1)
    stop(page)
    return server.files()[-1][0]


def test_prolifics_own_parameters_name_the_session(pavlovia, visit):
    server = pavlovia()
    page = visit(f"{server.address}/?PROLIFIC_PID={WHO}&STUDY_ID=abc&SESSION_ID={SUBMISSION}")
    row = first_row(page, server)
    ids = row["participant"], row["prolific_study"], row["prolific_session"]
    assert ids == (WHO, "abc", SUBMISSION)


@pytest.mark.parametrize("query", ["", "?participant={{%PROLIFIC_PID%}}"])
def test_with_no_id_one_is_asked_for_before_consent_and_survives_a_reload(pavlovia, visit, query):
    server = pavlovia()
    page = visit(f"{server.address}/{query}")
    reads(page, "enter your participant ID")
    assert links(page) == [CANCELLATION]
    press(page, "Space", "Enter")
    page.keyboard.type(" any one \n")
    reads(page, "Do you agree")
    page.reload()
    assert first_row(page, server)["participant"] == "any one"


@pytest.mark.parametrize(
    ("cause", "options"),
    [
        ("needs a computer", {"has_touch": True, "is_mobile": True}),
        ("alters pictures", {"script": NOISY_CANVAS}),
        ("stands upright", {"screen": {"width": 1200, "height": 1920}}),
    ],
)
def test_who_cannot_take_part_learns_it_before_consent_with_a_way_out(
    pavlovia, visit, cause, options
):
    server = pavlovia()
    page = visit(server.address + PROLIFIC, **options)
    reads(page, cause)
    assert links(page) == [CANCELLATION]
    assert server.opened == 0


def test_a_second_tab_is_turned_away(pavlovia, visit):
    page = visit(pavlovia().address + PROLIFIC)
    reads(page, "Do you agree")
    second = page.context.new_page()
    second.goto(page.url)
    reads(second, "another tab")
    assert links(second) == [CANCELLATION]


def test_without_psychojs_the_page_says_so_and_how_to_leave(pavlovia, visit):
    server = pavlovia(online={"cancellation_url": ""})
    server.lib = {}
    page = visit(server.address + PROLIFIC)
    reads(page, "could not be started")
    reads(page, "close this tab", "actions")


def test_the_same_address_starts_the_next_visit_but_not_on_a_reload(pavlovia, visit):
    server = pavlovia(session={"count": 3})
    page = visit(server.address + "/?participant=p1", CALENDAR)
    take_part(page)
    page.reload()
    reads(page, "Visit 1 of 3\n\nYour answers are saved")
    assert links(page) == [COMPLETION]
    page.click("text=Start visit 2 now")
    take_part(page)

    page.evaluate(NEXT_DAY)
    page.reload()
    reads(page, "Visit 3 of 3")
    take_part(page)
    page.reload()
    reads(page, "Visit 3 of 3\n\nYour answers are saved")
    assert page.locator("button").count() == 0

    firsts = [rows[0] for rows in server.files()]
    assert [row["visit"] for row in firsts] == ["1", "2", "3"]
    assert len({row["session"] for row in firsts}) == len({row["seed"] for row in firsts}) == 3


def test_a_new_prolific_submission_is_the_next_visit_with_its_own_link(pavlovia, visit):
    second = "https://example.invalid/second"
    server = pavlovia(session={"count": 2}, online={"completion_url": [COMPLETION, second]})
    page = visit(server.address + PROLIFIC, CALENDAR)
    take_part(page)
    page.evaluate(NEXT_DAY)
    page.reload()
    reads(page, "are saved")
    assert links(page) == [COMPLETION]

    page.goto(server.address + PROLIFIC.replace(SUBMISSION, "another"))
    take_part(page)
    assert links(page) == [second]
    row = server.files()[-1][0]
    assert (row["visit"], row["prolific_session"]) == ("2", "another")


def test_in_another_browser_the_address_can_name_the_visit(pavlovia, visit):
    server = pavlovia(session={"count": 3})
    assert first_row(visit(f"{server.address}{PROLIFIC}&visit=2"), server)["visit"] == "2"
