// The twin of tasks/forced_choice/design.py.

const ANSWERS = { left: "left", right: "right", down: "same" };

export const start = () => null;

export function answer(plan, trial, progress, { kind }) {
  return kind in ANSWERS ? { response: ANSWERS[kind], input_device: "keys" } : null;
}

export const view = (plan, trial) => ({ shown: trial.panels, marked: trial.panels });
