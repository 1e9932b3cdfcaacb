"""A real PsychoPy window on a virtual screen, with real key, wheel and click events."""

import random
import shutil
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from helpers import LAB_PYTHON, ROOT, SCREEN, cli, rows_of, until
from PIL import ImageGrab
from playing import drawn, make_study, play, sit
from psychopy_frames import psychopy_frames, without_text

import lightness
from lightness.experiments.lab.typesetting import in_screen_order, wrap
from lightness.tasks.view import GREEN, RED

WIDTH, HEIGHT = SCREEN
PATCH = HEIGHT // 2, WIDTH // 2 - HEIGHT // 2


class Participant:
    def __init__(self, environment, process, folder):
        self.environment, self.process, self.folder = environment, process, folder

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def look(self):
        assert self.process.poll() is None, self.process.communicate()
        return np.asarray(ImageGrab.grab(xdisplay=self.environment["DISPLAY"]))

    def sees(self, colour):
        return (self.look()[::2, ::2] == colour).all(axis=2).any()

    def page(self):
        """The text in the middle of the screen, as pixels; or None."""
        frame = self.look()
        middle = frame[HEIGHT // 4 : -HEIGHT // 4 : 2, ::2, 0]
        return (
            middle.tobytes()
            if frame[0, -1, 0] > 0 and middle.max() == 200 and middle.min() > 0
            else None
        )

    def finds_the_dot(self):
        """A slow machine can miss its first second, so a click asks for it again."""
        if self.sees(RED):
            return True
        self.do("click", 1)
        return self.sees(RED)

    def sees_only_the_prompt(self):
        frame = self.look()[..., 0]
        return np.ptp(without_text(frame)) == 0 and frame[-HEIGHT // 10 :].max() == 200

    def answer_page(self, key):
        before = until(self.page)
        self.do("key", key)
        until(lambda: self.process.poll() is not None or self.page() != before)

    def rows(self):
        return [row for path in self.folder.glob("*.csv") for row in rows_of(path)]

    def confirm(self, key):
        done = len(self.rows())
        self.do("key", key)
        until(lambda: len(self.rows()) == done + 1)


@contextmanager
def seated(environment, folder, *arguments):
    command = [LAB_PYTHON, *map(str, arguments)]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        participant = Participant(environment, process, folder)
        participant.do("mousemove", WIDTH - 5, HEIGHT // 2)
        try:
            yield participant
        finally:
            process.kill()


def session(environment, study, folder, who="007"):
    return seated(
        environment, folder, "-m", "lightness", "run", study, "--participant", who, "--out", folder
    )


def finish(person):
    until(person.page)
    person.do("key", "space")
    assert person.process.wait(30) == 0


def test_a_whole_adjustment_session_with_escape_and_resume(x_display, tmp_path):
    study, folder = make_study(tmp_path, session={"blank_s": 0.05}), tmp_path / "data"
    shown = []

    def trial(person):
        until(person.finds_the_dot)
        lighter = len(shown) % 2 == 0
        start = person.look()[PATCH][0]
        person.do(
            *(["click", "--repeat", 3, "--delay", 5, 4] if lighter else ["key", "Down", "Left"])
        )
        until(lambda: not person.sees(RED))
        shown.append((start, person.look()[PATCH][0]))
        if len(shown) == 1:
            until(person.finds_the_dot)
            until(lambda: not person.sees(RED))
        person.confirm("space")

    with session(x_display, study.path, folder, "Zoë") as person:
        person.answer_page("y")
        person.answer_page("space")
        trial(person)
        trial(person)
        person.answer_page("space")
        until(person.finds_the_dot)
        person.do("key", "Escape")
        person.answer_page("n")
        until(lambda: person.page() is None)
        person.do("key", "Escape")
        person.answer_page("y")
        assert "2 of 10 trials" in person.process.communicate()[0]
    with session(x_display, study.path, folder, "Zoë") as person:
        person.answer_page("space")
        person.answer_page("space")
        for _ in range(8):
            trial(person)
        finish(person)

    rows = person.rows()
    assert [row["trial"] for row in rows] == [str(i + 1) for i in range(10)]
    for i, (row, (start, end)) in enumerate(zip(rows, shown, strict=True)):
        change = float(row["match_luminance"]) - float(row["start_luminance"])
        assert (change, row["input_device"]) == (
            (pytest.approx(-0.02), "keys") if i % 2 else (pytest.approx(0.03), "wheel")
        )
        assert start == round(255 * float(row["start_luminance"]) ** (1 / 2.2))
        assert end == round(255 * float(row["match_luminance"]) ** (1 / 2.2))
        assert end == int(row["match_code"])
    result = lightness.analyze(folder, study, factors=0, exclusions=False, models="none")
    assert list(result.magnitudes.index) == ["Zoë"]


@pytest.mark.parametrize("script", ["adjustment.py", "forced_choice.py"])
def test_the_workbench_scripts_ask_for_the_participant(x_display, tmp_path, script):
    for folder in ("experiments", "stimuli"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with seated(x_display, tmp_path / "data", tmp_path / "experiments" / script) as person:
        find = ["xdotool", "search", "--onlyvisible", "--name", "example|murray"]
        dialog = until(
            lambda: (
                person.look() is not None
                and subprocess.run(
                    find, env=x_display, capture_output=True, text=True, check=False
                ).stdout
            )
        )
        person.do("windowfocus", "--sync", dialog.split()[0])
        time.sleep(0.5)
        person.do("type", "p1\r")
        person.answer_page("y")
        person.answer_page("space")
        until(lambda: person.sees(GREEN) or person.finds_the_dot())
        person.confirm("space" if script == "adjustment.py" else "Left")
    assert person.rows()[0]["participant"] == "p1"


def test_a_whole_forced_choice_session(x_display, tmp_path):
    with session(x_display, "murray-2", tmp_path, "../x") as person:
        person.answer_page("y")
        for number in range(20):
            if number in (0, 2, 12):
                person.answer_page("space")
            until(lambda: person.sees(GREEN))
            person.confirm(["Left", "Right", "Down"][number % 3])
            until(lambda: not person.sees(GREEN))
        finish(person)
    assert [row["response"] for row in person.rows()] == (["left", "right", "same"] * 7)[:20]
    assert lightness.analyze(tmp_path, models="none").people == 1


def test_a_second_visit_of_brief_staircases(x_display, tmp_path):
    visits = {"count": 2, "practice_trials": 0, "blank_s": 0.05}
    staircases = {"method": "staircase", "repetitions": 2, "duration_s": 0.3}
    study = make_study(tmp_path, "nulling", [drawn("Squares")], visits, **staircases)
    play(sit(study, tmp_path / "data", "007"))
    with session(x_display, study.path, tmp_path / "data") as person:
        person.answer_page("y")
        person.do("key", "space")
        for _ in range(4):
            until(person.sees_only_the_prompt)
            person.confirm("Right")
            until(lambda: not person.sees_only_the_prompt())
        finish(person)
        assert "visit 2 of 2" in person.process.stdout.read()
    rows = [row for row in person.rows() if row["visit"] == "2"]
    assert [row["response"] for row in rows] == ["right"] * 4
    assert all(0.29 < float(row["shown_s"]) < float(row["response_time_s"]) for row in rows)


def test_a_long_consent_text_is_agreed_to_only_at_its_end(x_display, tmp_path):
    lines = "\\n".join(f"This is line {number} of the consent text." for number in range(60))
    (tmp_path / "texts.toml").write_text(f'consent = "{lines}"')
    path = make_study(tmp_path).path
    path.write_text('texts = "texts.toml"\n' + path.read_text())
    with session(x_display, path, tmp_path / "data") as person:
        first = until(person.page)
        assert (person.look()[[0, -1]] == person.look()[0, 0]).all()  # no line runs off the screen
        person.answer_page("y")
        person.answer_page("Up")
        assert until(person.page) == first
        for key in ("Down", "space", "y", "space"):
            person.answer_page(key)
        until(person.finds_the_dot)


def test_right_to_left_text_keeps_its_first_word_on_the_right_and_its_lines_in_order():
    lines = wrap("Y כן, N לא", lambda line: len(line) <= 5)
    assert [in_screen_order(line, right_to_left=True) for line in lines] == [",ןכ Y", "אל N"]


def test_declining_stores_nothing(x_display, tmp_path):
    with session(x_display, "murray-2", tmp_path) as person:
        person.answer_page("n")
        assert person.process.wait(30) == 0
    assert [path.name for path in tmp_path.iterdir()] == [".gitignore"]


def test_kills_lose_and_repeat_nothing(x_display, tmp_path):
    study = make_study(tmp_path, session={"blank_s": 0}, repetitions=8).path
    folder, rng, kills = tmp_path / "data", random.Random(0), 5
    saved = []
    for kill in range(kills + 1):
        with session(x_display, study, folder) as person:
            until(person.page)
            keys = ["xdotool", "key", "--delay", "25", "y", *["space"] * 3000]
            with subprocess.Popen(keys, env=x_display) as hands:
                if kill < kills:
                    time.sleep(rng.uniform(0.05, 0.4))
                else:
                    person.process.wait(120)
                person.process.kill()
                hands.kill()
            person.do("keyup", "space")
        rows = person.rows()
        assert rows[: len(saved)] == saved
        saved = rows
    plan = lightness.schedule(study, int(saved[0]["seed"]))
    assert [(row["stimulus"], int(row["rotation"]), row["target"]) for row in saved] == [
        (trial.stimulus, trial.rotation, trial.target) for trial in plan.trials
    ]


SIDE, TOP, LEFT = 960, 120, 480  # a picture at 0.8 of the screen's height, centred


@pytest.fixture(scope="module", params=["kobayashi-shapiro-1", "kobayashi-shapiro-2"])
def screens(request, x_display, tmp_path_factory):
    """A study's plan, and for each of its stimuli one trial with the frame that PsychoPy drew."""
    plan, folder = lightness.schedule(request.param, 0), tmp_path_factory.mktemp("frames")
    indices = {trial.stimulus: index for index, trial in enumerate(plan.trials)}.values()
    frames = psychopy_frames(x_display, request.param, 0, indices, folder)
    return plan, [(plan.trials[i], frame) for i, frame in zip(indices, frames, strict=True)]


def upright_picture(trial, frame):
    return np.rot90(frame[TOP : TOP + SIDE, LEFT : LEFT + SIDE], trial.rotation // 90)


def at_screen_size(image):
    source = ((np.arange(SIDE) + 0.5) * len(image) / SIDE).astype(int)
    return image[np.ix_(source, source)]


def test_the_screen_shows_each_picture_in_exact_codes(screens):
    plan, shown = screens
    for trial, frame in shown:
        picture = upright_picture(trial, frame)
        luminance = at_screen_size(plan.design.study.stimulus(trial.stimulus).luminance)
        no_dot = (picture != RED).any(axis=2)
        assert (picture[no_dot] == np.rint(255 * luminance ** (1 / 2.2))[no_dot, None]).all()
        assert picture[0, 0, 0] == 186


def test_the_dot_lies_on_the_trials_target(screens):
    plan, shown = screens
    for trial, frame in shown:
        dot = (upright_picture(trial, frame) == RED).all(axis=2)
        target = getattr(plan.design.study.stimulus(trial.stimulus), trial.target)
        assert dot.sum() >= 20
        assert at_screen_size(target)[dot].all()


def test_the_background_begins_at_the_pictures_edge(screens):
    for _, frame in screens[1]:
        assert frame[TOP - 1, LEFT, 0] == frame[TOP + SIDE, LEFT + SIDE, 0] == frame[0, -1, 0] < 60


def test_the_patch_has_its_code_and_size_on_an_even_checkerboard(screens):
    plan, shown = screens
    for trial, frame in shown:
        around = frame[PATCH[0] - 61 : PATCH[0] + 61, PATCH[1] - 61 : PATCH[1] + 61, 0]
        patch = round(255 * plan.design.levels[trial.start] ** (1 / 2.2))
        assert (around[37:-37, 37:-37] == patch).all()
        assert (around == patch).sum() == 48**2
        assert (around == 0).sum() == (around == 255).sum() == (120**2 - 48**2) / 2


def test_calibrate_shows_patches_and_takes_typed_readings(x_display, tmp_path):
    with seated(x_display, tmp_path, "-m", "lightness", "calibrate", "--out", tmp_path) as person:
        until(lambda: person.look().max() == 200)
        for code in [*range(0, 256, 16), 255]:
            until(lambda code=code: person.look()[HEIGHT // 2, WIDTH // 2, 0] == code)
            person.do("type", f"{0.3 + 120 * (code / 255) ** 2.4:.3f}9\b\r")
        assert person.process.wait(60) == 0
    assert "gamma = 2.4\n" in (tmp_path / "display.toml").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--pilot", "--window", "800x800"], "too narrow"), (["--screen", "1"], "no screen 1")],
)
def test_an_unfit_screen_is_refused_before_consent(x_display, tmp_path, options, cause):
    study = make_study(tmp_path).path
    result = cli(
        "run", study, "--participant", "a", *options, python=LAB_PYTHON, env=x_display, timeout=120
    )
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize("study", ["betz-2015", str(ROOT / "experiments" / "example")])
def test_the_labs_python_draws_the_pictures_that_the_analysis_expects(x_display, tmp_path, study):
    code = f"import lightness; print(lightness.load_study({study!r}).content_hash)"
    no_cache = x_display | {"XDG_CACHE_HOME": str(tmp_path)}
    in_the_lab = subprocess.check_output([LAB_PYTHON, "-c", code], env=no_cache, text=True)
    assert in_the_lab.strip() == lightness.load_study(study).content_hash
