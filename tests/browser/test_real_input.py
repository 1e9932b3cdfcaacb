"""Keys and wheel as the system sends them, to a browser with a window. Keys that a test protocol
makes up skip the browser's own handling, such as leaving full screen on Escape."""

import subprocess

import pytest
from helpers import until
from online import in_firefox_too, reads, saved_rows


@pytest.fixture
def xdotool(x_display):
    return lambda *words: subprocess.run(["xdotool", *words], env=x_display, check=True)


@pytest.fixture
def server(previewed):
    return previewed()


@pytest.fixture
def in_trial(launch, browser_name, x_display, xdotool, server):
    """A page on its first trial, in full screen."""
    options = {"no_viewport": True} if browser_name == "chromium" else {}
    context = launch(browser_name, x_display).new_context(**options)
    page = context.new_page()
    page.goto(server.address())
    reads(page, "Do you agree")
    xdotool("mousemove", "500", "400", "click", "1", "key", "y")
    reads(page, "Press Space to begin")
    page.wait_for_function("Boolean(document.fullscreenElement)")
    xdotool("key", "space")
    reads(page, "1 / 8", "count")
    yield page
    context.close()


@in_firefox_too
def test_escape_in_full_screen_asks_whether_to_stop(in_trial, xdotool):
    xdotool("key", "Escape")
    reads(in_trial, "Stop the session?")
    xdotool("key", "n")
    reads(in_trial, "1 / 8", "count")
    assert in_trial.evaluate("Boolean(document.fullscreenElement)")
    xdotool("key", "Escape")
    reads(in_trial, "Stop the session?")
    xdotool("key", "y")
    reads(in_trial, "was stopped")


@in_firefox_too
def test_three_notches_up_are_three_steps_lighter(in_trial, xdotool, server):
    xdotool("click", "--repeat", "3", "--delay", "200", "4", "sleep", "0.3", "key", "space")
    (row,) = until(lambda: saved_rows(server.folder))
    assert float(row["match_luminance"]) - float(row["start_luminance"]) == pytest.approx(0.03)
