// The trials, with the measurements of the screen that they are seen on.

import { eventNow } from "./input.js";
import { isOver, step } from "./machine.js";
import { measure } from "./measure.js";
import { coming, scene } from "./scene.js";
import { screenFor, screenName, shownGreys, viewingColumns } from "./viewing.js";

const SAME_SITTING_MS = 60 * 60 * 1000; // later, the seat may differ even if the screen does not

/** Play until the last answer or a stop. Gives whether the session is complete. */
export async function playTrials(plan, state, frames, record, connection) {
  const { stage } = frames;
  const { data } = record;
  if (!(Date.now() - data.keptAtMs < SAME_SITTING_MS)) data.measuredOn = null;

  function useMeasurements() {
    plan = { ...plan, shown: shownGreys(plan, data.measured) };
    stage.recode(plan.shown.codes);
  }

  async function measureScreen() {
    [state] = step(plan, state, eventNow("pause"));
    stage.recode(shownGreys(plan, {}).codes); // gamma is matched in the screen's own codes
    const measured = await measure(plan, frames);
    if (!measured) return false;
    Object.assign(data, { measured, measuredOn: screenName() });
    record.keep();
    useMeasurements();
    [state] = step(plan, state, eventNow("resume"));
    return true;
  }

  let screen;
  function draw(size) {
    screen = screenFor(plan, data.measured, size);
    if (state.screen === "blank") {
      const next = coming(plan, state, screen);
      setTimeout(() => stage.prepare(next)); // once the blank is up
    }
    return scene(plan, state, screen);
  }

  if (data.measuredOn) useMeasurements();
  while (!isOver(state)) {
    const moved = data.measuredOn !== screenName() && !frames.paused && !state.confirming;
    if (moved && !(await measureScreen())) return false;
    let row;
    [state, row] = step(plan, state, await frames.next(draw, { confirming: state.confirming }));
    if (row) {
      const seen = viewingColumns(plan, data.measured, screen, plan.heights[row.stimulus]);
      connection.add(record.add({ ...row, ...seen }));
    }
    // There is no closing page to press through: saving starts with the last answer.
    if (state.screen === "closing") return true;
  }
  return false;
}
