"""A study for the browser tests, and what a participant does in it."""

import io
import json
import os
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from helpers import rows_of
from PIL import Image

CHROMIUM = os.environ.get("LIGHTNESS_CHROMIUM", "chromium")
CHROMIUM_ARGUMENTS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # nothing leaves this machine
    "--no-proxy-server",
    "--force-color-profile=srgb",
]
WHO, SUBMISSION = f"5f8a{1:020}", f"6a1b{3:020}"
PROLIFIC = f"/?participant={WHO}&study_id=6a1b{2:020}&session={SUBMISSION}"
COMPLETION, CANCELLATION = "https://example.invalid/done", "https://example.invalid/no"
TRIALS = 8
# What format version 1 left in the browser's storage when WHO had done three trials.
VERSION_1_STORAGE = json.loads(Path(__file__).with_name("storage_version_1.json").read_text())
AS_VERSION_1_LEFT_IT = (
    f"if (location.host) Object.assign(localStorage, {json.dumps(VERSION_1_STORAGE)})"
)
# The page's clock stands at `held` once that is set.
CLOCK = """const now = performance.now.bind(performance);
performance.now = () => globalThis.held ?? now();"""

in_firefox_too = pytest.mark.parametrize("browser_name", ["chromium", "firefox"])


def tiny_study(folder, texts=None, session=(), online=(), **more):
    """Two illusions, which make eight trials of adjustment."""
    settings = {
        "name": "tiny",
        "title": "Two illusions",
        "texts": "texts.toml",
        "stimuli": [
            {"name": "Argyle", "builtin": "murray/argyle", "lighter": 2},
            {"name": "Contrast", "builtin": "murray/simcon", "lighter": 2},
        ],
        "session": {"blank_s": 0, "practice_trials": 0, **dict(session)},
        "online": {"completion_url": COMPLETION, "cancellation_url": CANCELLATION, **dict(online)},
    }
    (folder / "texts.toml").write_text(tomli_w.dumps(texts or {}), "utf-8")
    (folder / "study.toml").write_text(tomli_w.dumps(settings | more), "utf-8")
    return folder / "study.toml"


def reads(page, text, place="page"):
    page.wait_for_function(
        "([id, text]) => document.getElementById(id).textContent.includes(text)", arg=[place, text]
    )


def links(page):
    return page.evaluate("[...document.querySelectorAll('#actions a')].map((link) => link.href)")


def screenshot(page):
    with Image.open(io.BytesIO(page.screenshot())) as image:
        return np.asarray(image.convert("RGB"))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def consent(page):
    reads(page, "Do you agree")
    page.keyboard.press("y")


def next_trial(page):
    """Press through any pages, and return the trial's count."""
    ready = (
        "() => count.textContent || /Press Space/.test(document.getElementById('page').textContent)"
    )
    while True:
        page.wait_for_function(ready)
        if count := page.text_content("#count"):
            return count
        page.keyboard.press("Space")


def answer(page, trials, keys=("ArrowUp", "Space")):
    for _ in range(trials):
        next_trial(page)
        press(page, *keys)


def take_part(page):
    consent(page)
    answer(page, TRIALS)
    reads(page, "are saved")


def stop(page):
    page.keyboard.press("Escape")
    reads(page, "Stop the session?")
    page.keyboard.press("y")
    reads(page, "was stopped")


def saved_rows(folder):
    return [row for path in sorted(folder.glob("*.csv")) for row in rows_of(path)]
