"""Real browsers against stand-ins for PsychoJS and Pavlovia: no way of ending loses a trial."""

import time

import pytest
from helpers import rows_of, until, write_rows
from online import (
    AS_VERSION_1_LEFT_IT,
    CANCELLATION,
    COMPLETION,
    PROLIFIC,
    TRIALS,
    WHO,
    answer,
    consent,
    links,
    next_trial,
    reads,
    stop,
    take_part,
)

import lightness
from lightness.data.schema import NAMES

# The page's long waits pass in a tenth of the time, and it notes how long they were meant to be.
HURRIED = """
const later = setTimeout;
globalThis.waitedMs = 0;
globalThis.setTimeout = (act, ms = 0) =>
  ms < 1000 || ms >= 30000 ? later(act, ms) : later(() => { waitedMs += ms; act(); }, ms / 10);
"""
QUICK_RETRIES = """
const later = setTimeout;
globalThis.setTimeout = (act, ms) => later(act, ms <= 3000 ? 0 : ms);
"""


def analyzed(paths, study):
    return lightness.analyze(paths, study, factors=0, exclusions=False, models="none")


def close_tab(page, has_arrived):
    other = page.context.new_page()
    page.close(run_before_unload=True)
    until(lambda: other.evaluate("1") and has_arrived())  # Playwright needs calls, to see a dialog


@pytest.mark.parametrize(
    ("browser_name", "save_format"),
    [("chromium", "CSV"), ("chromium", "DATABASE"), ("firefox", "CSV")],
)
def test_a_complete_session_can_be_analyzed(pavlovia, visit, tmp_path, save_format):
    server = pavlovia()
    server.project["saveFormat"] = save_format
    take_part(visit(server.address + PROLIFIC))
    (rows,) = server.files()
    assert set(NAMES) <= set(rows[0])
    assert server.closed == [True]
    assert list(analyzed(server.data, tmp_path).magnitudes.index) == [WHO]


@pytest.mark.parametrize(
    "settings",
    [
        {"task": "forced_choice", "forced_choice": {"repetitions": 2}},
        {"task": "nulling", "nulling": {"offsets": [-0.02, 0.04], "repetitions": 2}},
    ],
    ids=lambda settings: settings["task"],
)
def test_the_other_tasks_resume_and_can_be_analyzed(pavlovia, visit, tmp_path, settings):
    server = pavlovia(**settings)
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 3, ["ArrowLeft"])
    page.reload()
    answer(page, TRIALS - 3, ["ArrowRight"])
    reads(page, "are saved")
    assert [row["response"] for row in server.files()[-1]] == ["left"] * 3 + ["right"] * 5
    assert analyzed(server.data, tmp_path).people == 1


def test_the_completion_link_comes_only_after_the_upload(pavlovia, visit):
    server = pavlovia()
    server.answering.clear()
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, TRIALS)
    reads(page, "Saving")
    assert links(page) == []
    server.answering.set()
    reads(page, "are saved")
    assert links(page) == [COMPLETION]


def test_a_finished_session_leaves_no_trial_and_does_not_start_again(pavlovia, visit):
    server = pavlovia()
    page = visit(server.address + PROLIFIC)
    take_part(page)
    page.reload()
    reads(page, "are saved")
    assert server.opened == 1
    assert "match_luminance" not in page.evaluate("JSON.stringify(localStorage)")


def test_an_id_like_a_formula_is_protected_and_read_back(pavlovia, visit, tmp_path):
    server = pavlovia()
    take_part(visit(server.address + "/?participant==1%2B1"))
    assert server.files()[0][0]["participant"] == "'=1+1"
    assert list(analyzed(server.data, tmp_path).magnitudes.index) == ["=1+1"]


def test_a_pilot_downloads_and_is_marked(pavlovia, visit):
    server = pavlovia()
    page = visit(server.address + "/?__pilotToken=abc")
    with page.expect_download() as download:
        take_part(page)
    assert [row["pilot"] for row in rows_of(download.value.path())] == ["1"] * TRIALS
    assert not server.uploads


def test_declining_stores_nothing(pavlovia, visit):
    server = pavlovia()
    page = visit(server.address + PROLIFIC)
    reads(page, "Do you agree")
    page.keyboard.press("n")
    reads(page, "Nothing was recorded")
    assert links(page) == [CANCELLATION]
    assert server.opened == 0
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize(
    ("browser_name", "stops"), [("chromium", True), ("chromium", False), ("firefox", False)]
)
def test_an_interrupted_session_resumes_and_counts_once(pavlovia, visit, tmp_path, stops):
    server = pavlovia()
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 3)
    if stops:
        stop(page)
    page.reload()
    reads(page, "Welcome back")
    assert next_trial(page) == f"4 / {TRIALS}"
    answer(page, TRIALS - 3)
    reads(page, "are saved")
    assert [len(rows) for rows in server.files()] == [3, TRIALS]
    assert analyzed(server.data, tmp_path).people == 1


def test_stopping_on_the_welcome_back_uploads_the_waiting_trials(pavlovia, visit):
    server = pavlovia()
    server.failing = True
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 3)
    page.reload()
    reads(page, "Welcome back")
    until(lambda: server.uploads)
    server.failing = False
    stop(page)
    assert [len(rows) for rows in server.files()] == [3]


def test_a_failed_upload_is_retried_offered_and_kept(pavlovia, visit, tmp_path):
    server = pavlovia()
    server.failing = True
    page = visit(server.address + PROLIFIC, QUICK_RETRIES)
    consent(page)
    answer(page, TRIALS)
    reads(page, "could not be uploaded")
    assert len(server.uploads) == 3
    with page.expect_download() as download:
        page.click("text=Download my answers")
    sent = write_rows(tmp_path / "sent.csv", rows_of(download.value.path()))
    assert analyzed(sent, tmp_path).people == 1

    page.reload()
    reads(page, "could not be uploaded")
    server.failing = False
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    reads(page, "are saved")
    assert analyzed(server.data, tmp_path).people == 1


def test_a_hanging_upload_offers_the_download_within_30_s_and_may_still_arrive(pavlovia, visit):
    server = pavlovia()
    server.answering.clear()
    page = visit(server.address + PROLIFIC, HURRIED)
    consent(page)
    answer(page, TRIALS)
    reads(page, "Download my answers", "actions")
    assert page.evaluate("waitedMs") <= 30_000
    server.answering.set()
    reads(page, "are saved")


def after_a_periodic_upload(server, visit):
    """A page with two trials uploaded and five more waiting. ``period()`` uploads again."""
    server.project["partialResultsUploadPeriod"] = 5  # minutes
    by_hand = """const repeat = setInterval;
        globalThis.setInterval = (act, ms) =>
          ms === 300000 ? ((globalThis.period = act), 1e6) : repeat(act, ms)"""
    page = visit(server.address + PROLIFIC, by_hand)
    consent(page)
    answer(page, 2)
    page.evaluate("() => { period(); }")
    until(lambda: server.uploads)
    answer(page, 5)
    return page


@pytest.mark.parametrize(
    ("browser_name", "may_unload"), [("chromium", "*"), ("chromium", "()"), ("firefox", "*")]
)
def test_a_tab_closed_after_a_periodic_upload_sends_every_trial(pavlovia, visit, may_unload):
    server = pavlovia()
    server.may_unload = may_unload
    close_tab(after_a_periodic_upload(server, visit), lambda: len(server.uploads) > 1)
    assert [len(rows) for rows in server.files()] == [7]


def test_rows_that_reach_the_database_several_times_count_once(pavlovia, visit, tmp_path):
    server = pavlovia()
    server.project["saveFormat"] = "DATABASE"
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 3)
    page.reload()
    answer(page, TRIALS - 3)
    reads(page, "are saved")
    assert len(server.files()[0]) >= TRIALS + 3
    assert len(analyzed(server.data, tmp_path).trials) == TRIALS


@pytest.mark.parametrize("may_unload", ["*", "()"])
def test_a_closed_tab_still_makes_psychojss_last_upload_and_ends_its_session(
    pavlovia, visit, may_unload
):
    """Not in Firefox, where these last requests do not always leave."""
    server = pavlovia()
    server.may_unload = may_unload
    page = after_a_periodic_upload(server, visit)
    close_tab(page, lambda: server.closed and len(server.uploads) > 2)
    time.sleep(0.2)  # for a fourth upload to show itself
    assert len(server.uploads) == 3  # the periodic one, the early one and the last
    assert [len(rows) for rows in server.files()] == [7]
    assert server.closed == [False]


def test_someone_who_stays_after_all_goes_on_in_the_same_session(pavlovia, visit):
    server = pavlovia()
    page = after_a_periodic_upload(server, visit)
    page.evaluate("dispatchEvent(new Event('beforeunload'))")
    until(lambda: len(server.uploads) == 2)
    page.evaluate("() => { period(); }")
    until(lambda: len(server.uploads) == 3)
    answer(page, TRIALS - 7)
    reads(page, "are saved")
    assert [len(rows) for rows in server.files()] == [TRIALS]
    assert server.closed == [True]


def test_a_closed_tab_sends_no_trial_to_a_project_that_wants_only_whole_sessions(pavlovia, visit):
    server = pavlovia()
    server.project["saveIncompleteResults"] = False
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 2)
    close_tab(page, lambda: server.closed)
    assert (server.closed, server.uploads) == ([False], [])


def test_a_tab_closed_on_the_last_trial_of_experiment_1_loses_nothing(pavlovia, visit, tmp_path):
    study = lightness.new_study(tmp_path / "a-study-with-a-name-of-forty-characters")
    study.write_text(study.read_text().replace("blank_s = 0.5", "blank_s = 0"))
    server = pavlovia(study)
    page = visit(server.address + PROLIFIC)
    consent(page)
    page.evaluate("""() => new Promise((resolve) => {
        const press = () => {
          if (count.textContent === "112 / 112") return resolve();
          document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
          requestAnimationFrame(press);
        };
        press();
    })""")
    close_tab(page, lambda: server.uploads)
    assert len(server.files()[0]) == 113


def test_a_session_that_version_1_left_in_the_browser_resumes(pavlovia, visit, tmp_path):
    server = pavlovia()
    page = visit(server.address + PROLIFIC, AS_VERSION_1_LEFT_IT)
    reads(page, "Welcome back")
    assert next_trial(page) == f"4 / {TRIALS}"
    answer(page, TRIALS - 3)
    reads(page, "are saved")
    (rows,) = server.files()
    assert [row["format_version"] for row in rows] == ["1"] * 3 + ["2"] * 5
    assert {row["visit"] for row in rows} == {"1"}
    assert len({(row["stimulus"], row["rotation"], row["target"]) for row in rows}) == TRIALS
    assert list(analyzed(server.data, tmp_path).magnitudes.index) == [WHO]
