"""The browser plays each task as the lab does: to the trial, and to the pixel."""

import json

import numpy as np
import pytest
from helpers import SCREEN, until
from hypothesis import given, settings
from hypothesis import strategies as st
from online import answer, consent, in_firefox_too, next_trial, saved_rows, screenshot
from playing import GRIDS, drawn, make_study, play, sit
from psychopy_frames import psychopy_frames, without_text

import lightness
from lightness.experiments import machine
from lightness.experiments.scene import scene
from lightness.tasks.design import Event

SEED = 7
STIMULI = [*GRIDS, drawn("Tall", "stacked", width_deg=4, columns=80)]
OFFSETS = [-0.2, -0.1, -0.05, 0, 0.05, 0.1, 0.15, 0.2, 0.3]
DESIGNS = {
    "adjustment": {"task": "adjustment"},
    "forced choice": {"task": "forced_choice", "pairs": [["Snake", "Tall"]], "repetitions": 2},
    "constant stimuli": {"task": "nulling", "offsets": [-0.2, 0.3], "repetitions": 3},
    "brief staircases": {
        "task": "nulling",
        "method": "staircase",
        "offsets": OFFSETS,
        "repetitions": 6,
        "duration_s": 0.3,
    },
}
# Gives the session a known seed, and holds time still during a trial so that the dot stays.
# Full screen is refused, as Firefox would leave the size that a test has set.
RIGGED = f"""
const random = crypto.getRandomValues.bind(crypto), now = performance.now.bind(performance);
crypto.getRandomValues = (a) => (a instanceof Uint32Array ? a.fill({SEED}) : random(a));
Element.prototype.requestFullscreen = () => Promise.reject(new Error("refused"));
let lost = 0, last = 0;
performance.now = () => {{
  if (document.getElementById("count")?.textContent) lost = now() - last;
  return (last = now() - lost);
}};
"""
PLAY = """async ([seed, saved, events, shown]) => {
  const { schedule } = await import("./lightness/schedule.js");
  const { begin, step } = await import("./lightness/machine.js");
  const { scene } = await import("./lightness/scene.js");
  globalThis.design ??= await (await fetch("lightness/plan.json")).json();
  const plan = { ...(await schedule(design, seed)), ...shown }, rows = [], looks = [];
  let state = begin(plan, saved), row;
  for (const [kind, timeMs, amount] of events) {
    [state, row] = step(plan, state, { kind, timeMs, amount });
    if (row) rows.push(row);
    const { pictures, fills, texts } = scene(plan, state, { width: 500, height: 301, unit: 301 });
    looks.push([
      state.screen,
      pictures.map(Object.values),
      fills.map(Object.values),
      Object.values(texts).filter(Boolean),
    ]);
  }
  return JSON.stringify([rows, looks]);
}"""
KINDS = [
    *["tick", "space"] * 6,
    *["wheel", "keys", "left", "right", "down", "click", "no", "resume"] * 2,
    *["escape", "pause", "typed 1"],
]


@pytest.fixture
def opened(serving, visit, tmp_path):
    def open_study(design, script="", **options):
        session = {"break_every": 5, "blank_s": 0.05}
        study = make_study(tmp_path, stimuli=STIMULI, session=session, **DESIGNS[design])
        server = serving(lightness.preview(study, tmp_path / "data", port=0))
        return study, visit(server.address(), script, **options)

    return open_study


def in_browser(page, seed, saved, events, shown=None):
    return json.loads(page.evaluate(PLAY, [seed, saved, events, shown]))


def in_lab(study, seed, saved, events):
    schedule, rows, looks = lightness.schedule(study, seed), [], []
    state = machine.begin(schedule, saved)
    for event in events:
        state, row = machine.step(schedule, state, Event(*event))
        if row:
            rows.append(row)
        pictures, fills, texts = scene(schedule, state, 500, 301)
        looks.append([state.screen, pictures, fills, [text for _, text in texts]])
    return json.loads(json.dumps([rows, looks]))


def random_events(rng, count):
    times = np.cumsum([rng.randrange(400) for _ in range(count)]).tolist()
    events = [(rng.choice(KINDS), time, rng.choice([1, -1, 3, 200, -200])) for time in times]
    return [("yes", 0, 0), *events, ("escape", times[-1], 0), ("yes", times[-1], 0)]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_same_events_give_the_same_rows_and_scenes_before_and_after_a_break(opened, design):
    study, page = opened(design)
    endings = set()

    @settings(max_examples=12)
    @given(st.integers(0, 2**32 - 1), st.randoms(use_true_random=True))
    def check(seed, rng):
        saved = []
        for count in (rng.randrange(1, 100), 1200):
            events = random_events(rng, count)
            rows, looks = in_lab(study, seed, saved, events)
            assert in_browser(page, seed, saved, events) == [rows, looks]
            saved += rows
            endings.add(looks[-1][0])

    check()
    assert {"stopped", "done"} <= endings


def test_a_corrected_gamma_is_in_the_recorded_offset(opened):
    _, page = opened("constant stimuli")
    codes = np.rint(255 * (np.arange(256) / 255) ** (2.2 / 2.9)).astype(int)
    events = [("yes", 0, 0), ("space", 0, 0), ("tick", 100, 0), ("left", 200, 0)]
    shown = {"shown": {"codes": codes.tolist(), "gamma": 2.9}}
    (row,), looks = in_browser(page, SEED, [], events, shown)
    lighter, darker = ((codes[code] / 255) ** 2.9 for _, code in looks[2][1][0][-1])
    assert float(row["offset_luminance"]) == pytest.approx(darker - lighter, abs=1e-6)


def compare_frames(opened, x_display, tmp_path, design, ratios):
    indices = {"forced choice": range(8, 16)}.get(design, range(6))
    key, frames = "Space" if design == "adjustment" else "ArrowLeft", {}
    for ratio in ratios:
        viewport = {"width": round(SCREEN[0] / ratio), "height": round(SCREEN[1] / ratio)}
        study, page = opened(design, RIGGED, viewport=viewport, device_scale_factor=ratio)
        if not frames:
            in_psychopy = psychopy_frames(x_display, study.path, SEED, indices, tmp_path)
            frames = dict(zip(indices, in_psychopy, strict=True))
        consent(page)
        for index in range(indices.stop):
            next_trial(page)
            if index in frames:
                different = without_text(screenshot(page)) != without_text(frames[index])
                assert np.count_nonzero(different) == 0
            answer(page, 1, [key])


@pytest.mark.parametrize(
    ("design", "ratios"), [("adjustment", (1, 1.25, 1.5, 2)), ("forced choice", (1.25,))]
)
def test_the_frame_equals_psychopys(opened, x_display, tmp_path, design, ratios):
    compare_frames(opened, x_display, tmp_path, design, ratios)


@in_firefox_too
def test_a_nulling_frame_equals_psychopys(opened, x_display, tmp_path, browser_name):
    compare_frames(opened, x_display, tmp_path, "constant stimuli", (1, 2))


def test_a_staircase_goes_on_after_a_reload(opened, tmp_path):
    study, page = opened("brief staircases", RIGGED)
    consent(page)
    answer(page, 20, ["ArrowLeft"])
    next_trial(page)
    page.reload()
    answer(page, 18, ["ArrowLeft"])
    until(lambda: len(saved_rows(tmp_path / "data")) == 38)
    unbroken = play(sit(study, tmp_path / "lab", seed=SEED)).file.rows
    offsets = [row["offset_luminance"] for row in saved_rows(tmp_path / "data")]
    assert offsets == [row["offset_luminance"] for row in unbroken]
