"""A session of any task as a pure state machine. ``web/machine.js`` is its twin."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lightness.data.schema import Row
from lightness.experiments.schedule import Plan
from lightness.tasks.design import Event, Memory


@dataclass(frozen=True)
class State:
    """``screen`` is consent, page, trial, blank or closing; finally done, declined, stopped."""

    screen: str
    index: int = 0  # trials done, and so the one that is on or comes next
    memory: Memory = field(default_factory=dict)  # the task's own, from trial to trial
    progress: Any = None  # the task's own, within a trial
    pages: tuple[str, ...] = ()  # names of the texts still to be read
    since_ms: int = 0  # when the trial or blank began, moved on by the length of each pause
    confirming: bool = False  # asked whether to stop
    away: bool = False  # the runner has covered the screen
    paused_at_ms: int = 0

    @property
    def over(self) -> bool:
        return self.screen in ("done", "declined", "stopped")

    @property
    def paused(self) -> bool:
        return self.confirming or self.away


def begin(schedule: Plan, rows: Sequence[Row] = ()) -> State:
    """The first state of a session, or of one that is resumed after these rows."""
    if not rows:
        return State("consent")
    memory: Memory = {}
    for trial, row in zip(schedule.trials, rows, strict=False):
        memory = schedule.design.remember(memory, trial, row)
    pages = ("resume", f"{schedule.trials[len(rows)].kind}_instructions")
    return State("page", len(rows), memory, pages=pages)


def step(schedule: Plan, state: State, event: Event) -> tuple[State, Row | None]:
    """The next state, and the row of a trial if this event completed one."""
    kind = event.kind
    if state.over:
        return state, None
    if state.screen == "closing":
        return State("done", state.index) if kind in ("space", "escape") else state, None
    if state.screen == "consent":
        if kind == "yes":
            return _next(state, _pages_before(schedule, 0), event), None
        return State("declined") if kind in ("no", "escape") else state, None
    if state.paused or kind in ("escape", "pause"):
        return _step_in_pause(schedule, state, event), None
    if state.screen == "page":
        return _next(state, state.pages[1:], event) if kind == "space" else state, None
    if state.screen == "blank":
        blank_ms = 1000 * schedule.design.study.settings.session.blank_s
        is_due = kind == "tick" and event.time_ms - state.since_ms >= blank_ms
        return start_trial(schedule, state, event.time_ms) if is_due else state, None
    return _step_in_trial(schedule, state, event)


def start_trial(schedule: Plan, state: State, time_ms: int) -> State:
    progress = schedule.design.start(schedule.trials[state.index], state.memory)
    return State("trial", state.index, state.memory, progress, since_ms=time_ms)


def _step_in_pause(schedule: Plan, state: State, event: Event) -> State:
    if state.confirming and event.kind == "yes":
        return State("stopped", state.index)
    if not state.paused:
        state = replace(state, paused_at_ms=event.time_ms)
    if event.kind in ("escape", "no"):
        state = replace(state, confirming=event.kind == "escape")
    elif event.kind in ("pause", "resume"):
        state = replace(state, away=event.kind == "pause")
    if state.paused:
        return state
    if state.screen != "trial":
        return replace(state, since_ms=event.time_ms)  # a blank starts again
    elapsed_ms = state.paused_at_ms - state.since_ms
    progress = schedule.design.after_pause(state.progress, elapsed_ms)
    return replace(state, progress=progress, since_ms=event.time_ms - elapsed_ms)


def _step_in_trial(schedule: Plan, state: State, event: Event) -> tuple[State, Row | None]:
    design, trial = schedule.design, schedule.trials[state.index]
    in_trial = event._replace(time_ms=event.time_ms - state.since_ms)
    answer = design.answer(trial, state.progress, in_trial)
    if answer is None:
        return replace(state, progress=design.react(state.progress, in_trial)), None
    timing = {"response_time_s": f"{in_trial.time_ms / 1000:.3f}"}
    row, index = trial_row(schedule, state.index, answer | timing), state.index + 1
    if index == len(schedule.trials):
        return State("closing", index), row
    state = replace(state, index=index, memory=design.remember(state.memory, trial, row))
    return _next(state, _pages_before(schedule, index), event), row


def trial_row(schedule: Plan, index: int, answer: Row) -> Row:
    """The columns that follow from the schedule and the answer. A runner adds its session's."""
    trial = schedule.trials[index]
    return {
        **trial.columns,
        **answer,
        "seed": str(schedule.seed),
        "trial": str(index + 1),
        "n_trials": str(len(schedule.trials)),
        "practice": str(int(trial.practice)),
        "finished": str(int(index + 1 == len(schedule.trials))),
    }


def _next(state: State, pages: tuple[str, ...], event: Event) -> State:
    screen = "page" if pages else "blank"
    return State(screen, state.index, state.memory, pages=pages, since_ms=event.time_ms)


def _pages_before(schedule: Plan, index: int) -> tuple[str, ...]:
    trial, previous = schedule.trials[index], schedule.trials[index - 1]
    if index == 0 or previous.kind != trial.kind:
        return (f"{trial.kind}_instructions",)
    if previous.practice:
        return () if trial.practice else ("practice_over",)
    every = schedule.design.study.settings.session.break_every
    return ("rest",) if every and (index - schedule.n_practice) % every == 0 else ()
