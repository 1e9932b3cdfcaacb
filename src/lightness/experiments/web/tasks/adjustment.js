// The twin of tasks/adjustment/design.py.

export function randomize({ taskData: { starts } }, trial, below) {
  return { ...trial, start: starts[below(starts.length)] };
}

export function start(plan, trial) {
  return { level: trial.start, dotSinceMs: 0, device: "none" };
}

export function react({ taskData }, progress, { kind, timeMs, amount }) {
  if (kind === "click") return { ...progress, dotSinceMs: timeMs };
  if (kind === "tick" && progress.dotSinceMs !== null) {
    const isDue = timeMs - progress.dotSinceMs >= taskData.dotMs;
    return isDue ? { ...progress, dotSinceMs: null } : progress;
  }
  if (kind === "wheel" || kind === "keys") {
    return {
      ...progress,
      level: Math.min(Math.max(progress.level + amount, 0), taskData.levels.length - 1),
      device: ["none", kind].includes(progress.device) ? kind : "both",
    };
  }
  return progress;
}

export const afterPause = (progress, timeMs) => ({ ...progress, dotSinceMs: timeMs });

export function answer({ taskData, shown }, trial, progress, event) {
  if (event.kind !== "space") return null;
  return {
    start_luminance: taskData.levels[trial.start],
    match_luminance: taskData.levels[progress.level],
    match_code: String(shown.codes[taskData.levelCodes[progress.level]]),
    input_device: progress.device,
  };
}

export function view({ taskData }, trial, progress) {
  return {
    shown: trial.panels,
    marked: progress.dotSinceMs === null ? [] : trial.panels,
    patches: [{ ...taskData.patch, code: taskData.levelCodes[progress.level] }],
  };
}
