"""``run``: pass a lab window's events to the session, and show what it says."""

import time
from pathlib import Path
from typing import NamedTuple

from lightness.experiments.display import Display, display_for
from lightness.experiments.lab.session import LabSession
from lightness.experiments.lab.window import Window, ask_participant, now_ms
from lightness.experiments.layout import Layout
from lightness.experiments.scene import coming, scene
from lightness.study import StudyLike, load_study
from lightness.study.texts import direction
from lightness.tasks.design import Event

_POLL_S = 0.002
_REDRAW_MS = 250  # an unchanged screen, in case the system painted over it
_FAREWELL_S = 1.5


class Outcome(NamedTuple):
    """``ending`` is done, stopped or declined."""

    ending: str
    path: Path | None = None
    trials_done: int = 0
    trials: int = 0
    visit: int = 1
    visits: int = 1

    def __str__(self) -> str:
        if self.path is None:
            return "No trial was done, and nothing was saved."
        sentences = [f"{self.trials_done} of {self.trials} trials are saved in {self.path}."]
        if self.visits > 1:
            sentences.append(f"This was visit {self.visit} of {self.visits}.")
        if self.ending != "done":
            sentences.append("Run it again with the same id to go on.")
        elif self.visit < self.visits:
            sentences.append("The same command starts the next.")
        return " ".join(sentences)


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
    """Start or resume a person's next visit. With no ``participant``, a dialog asks for the id.

    The trials go to ``out``, by default the folder ``data`` beside the study file.
    """
    study = load_study(study)
    layout = Layout(study, display_for(study, display))
    if participant is None and (participant := ask_participant(study.name)) is None:
        return Outcome("declined")
    session = LabSession(layout, participant, Path(out or study.folder / "data"), seed, pilot)
    with Window(
        layout.background,
        screen,
        window_size,
        images=session.layout.images,
        font=study.texts["font"],
        right_to_left=direction(study.texts) == "rtl",
    ) as window:
        session.use_screen(window.width, window.height)
        _play(session, window)
    done = len(session.file.rows)
    return Outcome(
        session.state.screen,
        session.file.path if done else None,
        done,
        len(session.schedule.trials),
        session.visit,
        study.settings.session.count,
    )


def _play(session: LabSession, window: Window) -> None:
    schedule, size = session.schedule, (window.width, window.height)
    shown, shown_ms = None, 0
    while not session.state.over:
        for event in window.events():
            session.handle(event)
        # A blank must be up, and the next picture ready, before the clock may start that trial.
        if session.state.screen != "blank" or session.state == shown:
            session.handle(Event("tick", now_ms()))
        state = session.state
        # Drawing waits for the screen, so drawing every frame ties the ticks to the frames.
        every_frame = schedule.design.counts_frames and state.screen in ("blank", "trial")
        if state != shown or every_frame or window.is_stale or now_ms() - shown_ms > _REDRAW_MS:
            window.show(scene(schedule, state, *size))
            if state.screen == "blank" and state != shown:
                window.prepare(coming(schedule, state, *size))
            shown, shown_ms = state, now_ms()
        else:
            time.sleep(_POLL_S)
    if session.state.screen != "done":
        time.sleep(_FAREWELL_S)
