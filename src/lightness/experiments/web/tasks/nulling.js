// The twin of tasks/nulling/design.py and staircase.py.

const key = (trial) => `${trial.staircase} ${trial.stimulus}`;
const staircase = (plan, trial, memory) =>
  memory[key(trial)] ?? plan.taskData.staircases[trial.staircase];

const shownMs = ({ upSinceMs, earlierMs }, timeMs) =>
  earlierMs + (upSinceMs === null ? 0 : timeMs - upSinceMs);

/** Of an exported grey code, which a measured gamma may have replaced by another. */
function luminance({ shown, facts, luminances }, code) {
  if (shown.gamma === Number(facts.gamma)) return luminances[code];
  return (shown.codes[code] / 255) ** shown.gamma;
}

export function start(plan, trial, memory) {
  const { level } = trial.staircase ? staircase(plan, trial, memory) : trial;
  return { level, upSinceMs: 0, earlierMs: 0 };
}

export function react({ taskData: { goesAfterMs } }, progress, { kind, timeMs }) {
  if (kind !== "tick" || goesAfterMs === null || progress.upSinceMs === null) return progress;
  if (timeMs - progress.upSinceMs < goesAfterMs) return progress;
  return { ...progress, upSinceMs: null, earlierMs: shownMs(progress, timeMs) };
}

export function afterPause(progress, timeMs) {
  return { ...progress, upSinceMs: timeMs, earlierMs: shownMs(progress, timeMs) };
}

export function answer(plan, trial, progress, { kind, timeMs }) {
  if (kind !== "left" && kind !== "right") return null;
  const { ownDifference, codes } = plan.taskData.targets[trial.stimulus];
  const [lighter, darker] = codes[progress.level].map((code) => luminance(plan, code));
  return {
    response: kind,
    offset_requested: plan.taskData.offsets[progress.level],
    offset_luminance: (ownDifference - (lighter - darker)).toFixed(6),
    chose: kind === trial.expected_side ? "lighter" : "darker",
    shown_s: (shownMs(progress, timeMs) / 1000).toFixed(3),
    input_device: "keys",
  };
}

export function remember(plan, memory, trial, row) {
  if (trial.practice || !trial.staircase) return memory;
  const before = staircase(plan, trial, memory);
  const direction = row.chose === "lighter" ? 1 : -1;
  const reversed = direction === -before.direction;
  const step = reversed ? Math.max(1, Math.floor(before.step / 2)) : before.step;
  const highest = plan.taskData.offsets.length - 1;
  const level = Math.min(Math.max(before.level + direction * step, 0), highest);
  return { ...memory, [key(trial)]: { level, step, direction } };
}

export function view(plan, trial, progress) {
  if (progress.upSinceMs === null) return {};
  const { masks, codes } = plan.taskData.targets[trial.stimulus];
  const paint = masks.map((mask, target) => [mask, codes[progress.level][target]]);
  const panels = [{ ...trial.panels[0], paint }];
  return { shown: panels, marked: panels };
}

export function viewBefore(plan, trial) {
  return plan.taskData.goesAfterMs === null ? {} : { marked: trial.panels };
}
