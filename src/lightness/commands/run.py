"""The lab's loops: pass a window's events to the session, and show what it says."""

import time
from pathlib import Path
from typing import NamedTuple

from lightness.experiments.display import Display, display_for
from lightness.experiments.lab.session import LabSession
from lightness.experiments.lab.window import Window, ask_participant, now_ms
from lightness.experiments.layout import Layout
from lightness.experiments.machine import Event, State
from lightness.experiments.scene import Scene, scene
from lightness.study import StudyLike, load_study

_POLL_S = 0.002
_REDRAW_MS = 250  # an unchanged screen, in case the system painted over it
_FAREWELL_S = 1.5


class Outcome(NamedTuple):
    """``ending`` is done, stopped or declined."""

    ending: str
    path: Path | None = None
    trials_done: int = 0
    trials: int = 0

    def __str__(self) -> str:
        if self.path is None:
            return "No trial was done, and nothing was saved."
        more = "" if self.ending == "done" else " Run it again with the same id to go on."
        return f"{self.trials_done} of {self.trials} trials are saved in {self.path}.{more}"


def run(
    study: StudyLike,
    participant: str | None = None,
    out: str | Path | None = None,
    *,
    display: Display | str | Path | None = None,
    seed: int | None = None,
    pilot: bool = False,
    screen: int = 0,
    window_size: tuple[int, int] | None = None,
) -> Outcome:
    """Run or resume one session. With no ``participant``, a dialog asks for the id.

    The trials go to ``out``, by default the folder ``data`` beside the study file.
    """
    study = load_study(study)
    layout = Layout(study, display_for(study, display))
    if participant is None and (participant := ask_participant(study.name)) is None:
        return Outcome("declined")
    session = LabSession(layout, participant, Path(out or study.folder / "data"), seed, pilot)
    images = layout.images
    with Window(layout.background, screen, window_size) as window:
        session.use_screen(window.width, window.height)

        def view(state: State) -> Scene:
            return scene(layout, session.plan, state, window.width, window.height)

        shown, shown_ms = None, 0
        while not session.state.over:
            for event in [*window.events(), Event("tick", now_ms())]:
                session.handle(event)
            state = session.state
            if state != shown or now_ms() - shown_ms > _REDRAW_MS:
                window.show(view(state), images)
                shown, shown_ms = state, now_ms()
                if state.screen == "blank":
                    window.prepare(view(State("trial", state.index)), images)
            time.sleep(_POLL_S)
        if session.state.screen != "done":
            time.sleep(_FAREWELL_S)
    done = len(session.file.rows)
    return Outcome(
        session.state.screen, session.file.path if done else None, done, len(session.plan.trials)
    )
