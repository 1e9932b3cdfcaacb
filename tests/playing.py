"""Small studies, and lab sessions that are played without a window."""

import tomli_w

from lightness import Display, load_study
from lightness.experiments.lab.session import LabSession
from lightness.experiments.layout import Layout
from lightness.experiments.machine import start_trial
from lightness.tasks.design import Event

GRIDS = [  # 16 x 16 cells, so they cost nothing to draw; the snake's targets are not side by side
    {"name": "Contrast", "builtin": "murray/simcon"},
    {"name": "Snake", "builtin": "murray/snake"},
]
PROFILE = Display(
    source="measured",
    gamma=2.4,
    height_cm=30,
    distance_cm=57,
    grey_codes=(0, 64, 128, 192, 255),
    luminance_cd_m2=(0.3, 7, 33, 80, 160),
)
_PICTURES = """
import numpy as np

def two_squares(rows=40, columns=40, target=0.5, inset=0):
    luminance, labels = np.full((rows, columns), 0.1), np.zeros((rows, columns), int)
    luminance[:, columns // 2 :] = 0.9
    for label, x in ((1, columns // 4), (2, 3 * columns // 4)):
        y, half = rows // 2, 4 - inset
        luminance[y - 4 : y + 4, x - 4 : x + 4] = target
        labels[y - half : y + half, x - half : x + half] = label
    return luminance, labels

def stacked(**arguments):
    luminance, labels = two_squares(**arguments)
    return luminance.T, labels.T
"""


def drawn(name, function="two_squares", width_deg=10, **arguments):
    """A stimulus entry for one of the pictures above."""
    source = f"pictures.py:{function}"
    return {"name": name, "function": source, "width_deg": width_deg, "arguments": arguments}


def make_study(folder, task="adjustment", stimuli=GRIDS, session=(), **settings):
    """Keyword arguments are keys of the task's own table."""
    content = {"name": "made", "task": task, "stimuli": stimuli, task: settings}
    (folder / "pictures.py").write_text(_PICTURES)
    (folder / "study.toml").write_text(tomli_w.dumps(content | {"session": dict(session)}), "utf-8")
    return load_study(folder)


def sit(study, folder, participant="a", display=None, **options):
    return LabSession(Layout(study, display or Display()), participant, folder, **options)


def to_trial(session):
    """Pass any pages, and the blank. The clock is set so that the trial begins at 0."""
    while session.state.screen in ("consent", "page"):
        session.handle(Event("yes" if session.state.screen == "consent" else "space", 0))
    if session.state.screen == "blank":
        session.state = start_trial(session.schedule, session.state, 0)
    return session


def play(session, trials=None, side=lambda session: "left"):
    """Answer this many trials of any task, or all that are left."""
    left = len(session.schedule.trials) - len(session.file.rows)
    for _ in range(left if trials is None else trials):
        to_trial(session).handle(Event(side(session), 500))
        if session.state.screen == "trial":
            session.handle(Event("space", 500))
    return session
