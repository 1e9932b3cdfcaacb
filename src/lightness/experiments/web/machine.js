// A session of any task as a pure state machine. The twin of machine.py, which explains it.
// plan.twin is the task's module in tasks/. It may leave out what design.py has a default for.

const fresh = (screen, index = 0, more = {}) => ({
  screen,
  index,
  memory: {},
  progress: null,
  pages: [],
  sinceMs: 0,
  confirming: false,
  away: false,
  pausedAtMs: 0,
  ...more,
});

export const isOver = (state) => ["done", "declined", "stopped"].includes(state.screen);
const isPaused = (state) => state.confirming || state.away;

const remember = (plan, memory, trial, row) =>
  plan.twin.remember?.(plan, memory, trial, row) ?? memory;

/** The first state of a session, or of one that is resumed after these rows. */
export function begin(plan, rows = []) {
  if (rows.length === 0) return fresh("consent");
  const memory = rows.reduce((sofar, row, i) => remember(plan, sofar, plan.trials[i], row), {});
  const pages = ["resume", `${plan.trials[rows.length].kind}_instructions`];
  return fresh("page", rows.length, { memory, pages });
}

/** Returns [the next state, the row of a trial if this event completed one]. */
export function step(plan, state, event) {
  const { kind } = event;
  if (isOver(state)) return [state];
  if (state.screen === "closing") {
    return [["space", "escape"].includes(kind) ? fresh("done", state.index) : state];
  }
  if (state.screen === "consent") {
    if (kind === "yes") return [next(state, pagesBefore(plan, 0), event)];
    return [["no", "escape"].includes(kind) ? fresh("declined") : state];
  }
  if (isPaused(state) || ["escape", "pause"].includes(kind)) {
    return [stepInPause(plan, state, event)];
  }
  if (state.screen === "page") {
    return [kind === "space" ? next(state, state.pages.slice(1), event) : state];
  }
  if (state.screen === "blank") {
    const isDue = kind === "tick" && event.timeMs - state.sinceMs >= 1000 * plan.session.blank_s;
    return [isDue ? startTrial(plan, state, event.timeMs) : state];
  }
  return stepInTrial(plan, state, event);
}

export function startTrial(plan, { index, memory }, timeMs) {
  const progress = plan.twin.start(plan, plan.trials[index], memory);
  return fresh("trial", index, { memory, progress, sinceMs: timeMs });
}

function stepInPause(plan, before, { kind, timeMs }) {
  if (before.confirming && kind === "yes") return fresh("stopped", before.index);
  const state = { ...before };
  if (!isPaused(before)) state.pausedAtMs = timeMs;
  if (["escape", "no"].includes(kind)) state.confirming = kind === "escape";
  else if (["pause", "resume"].includes(kind)) state.away = kind === "pause";
  if (isPaused(state)) return state;
  if (state.screen !== "trial") return { ...state, sinceMs: timeMs }; // a blank starts again
  const elapsedMs = state.pausedAtMs - state.sinceMs;
  const progress = plan.twin.afterPause?.(state.progress, elapsedMs) ?? state.progress;
  return { ...state, progress, sinceMs: timeMs - elapsedMs };
}

function stepInTrial(plan, state, event) {
  const trial = plan.trials[state.index];
  const inTrial = { ...event, timeMs: event.timeMs - state.sinceMs };
  const answer = plan.twin.answer(plan, trial, state.progress, inTrial);
  if (!answer) {
    const progress = plan.twin.react?.(plan, state.progress, inTrial) ?? state.progress;
    return [{ ...state, progress }];
  }
  const index = state.index + 1;
  const last = index === plan.trials.length;
  const row = {
    ...trial.columns,
    ...answer,
    response_time_s: (inTrial.timeMs / 1000).toFixed(3),
    seed: String(plan.seed),
    trial: String(index),
    n_trials: String(plan.trials.length),
    practice: trial.practice ? "1" : "0",
    finished: last ? "1" : "0",
  };
  if (last) return [fresh("closing", index), row];
  const memory = remember(plan, state.memory, trial, row);
  return [next({ index, memory }, pagesBefore(plan, index), event), row];
}

function next({ index, memory }, pages, event) {
  return fresh(pages.length ? "page" : "blank", index, { memory, pages, sinceMs: event.timeMs });
}

function pagesBefore(plan, index) {
  const [trial, previous] = [plan.trials[index], plan.trials[index - 1]];
  if (previous?.kind !== trial.kind) return [`${trial.kind}_instructions`];
  if (previous.practice) return trial.practice ? [] : ["practice_over"];
  const every = plan.session.break_every;
  return every && (index - plan.nPractice) % every === 0 ? ["rest"] : [];
}
