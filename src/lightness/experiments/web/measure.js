// The steps in which participants measure their screen. viewing.js has the arithmetic.

import { disc, page } from "./scene.js";
import * as viewing from "./viewing.js";

const GAMMA_STARTS = [150, 220, 165]; // from either side, so that not adjusting is implausible
const CARD_START = 0.1; // of the screen's height: too small for any screen, for the same reason
const CARD_ASPECT = 0.63;
const QUICK_MS = 70; // steps that come faster than this, as from a held key, are larger
const BLIND_SPOT_REPEATS = 5;
const DOT_CM_PER_S = 4;
const SKIPPED = Symbol("skipped");

const grey = (code) => [code, code, code];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const middleBox = ({ width, height }, w, h) => [(width - w) >> 1, (height - h) >> 1, w, h];
const isStep = ({ kind }) => kind === "wheel" || kind === "keys";

class Stopped extends Error {}

/**
 * What was measured, or nothing if the participant stops the session. Gamma comes first, because
 * people lean back for it, and the distance last, so that they stay where it was measured.
 */
export async function measure(design, frames) {
  const { online, texts } = design;
  const steps = new Steps(texts, frames);
  const measured = {};
  try {
    if (online.gamma !== "off") measured.gamma = await steps.twice(() => steps.gamma());
    if (online.screen_size !== "off") measured.pxPerCm = await steps.twice(() => steps.card());
    if (online.gamma !== "off" || online.screen_size !== "off")
      await steps.read(texts.sit_normally);
    if (measured.pxPerCm) {
      measured.distanceCm = await steps.twice(() => steps.blindSpot(measured.pxPerCm));
      await steps.read(texts.uncover_eye);
    }
  } catch (error) {
    if (error instanceof Stopped) return undefined;
    throw error;
  }
  return measured;
}

class Steps {
  constructor(texts, frames) {
    Object.assign(this, { texts, frames });
  }

  /** The next event. An Escape that is taken back comes out as a pause. */
  async next(draw) {
    let event = await this.frames.next(draw);
    if (event.kind !== "escape") return event;
    while (!["yes", "no"].includes(event.kind))
      event = await this.frames.next(() => page(this.texts.confirm_quit), { confirming: true });
    if (event.kind === "yes") throw new Stopped();
    return { ...event, kind: "pause" };
  }

  async read(text) {
    let event;
    do event = await this.next(() => page(text));
    while (event.kind !== "space");
  }

  /** An implausible result gets one more try. After that the session goes on without it. */
  async twice(attempt) {
    let result = await attempt();
    if (result === undefined) {
      await this.read(this.texts.measure_again);
      result = await attempt();
    }
    return result === SKIPPED ? undefined : result;
  }

  async gamma() {
    const codes = [];
    for (let code of GAMMA_STARTS) {
      const count = `${codes.length + 1} / ${GAMMA_STARTS.length}`;
      const draw = (size) => ({
        pictures: [],
        fills: greyAmongLines(code, size),
        texts: { prompt: this.texts.gamma, count },
      });
      for (let event; event?.kind !== "space";) {
        event = await this.next(draw);
        if (isStep(event)) code = clamp(code + event.amount, 60, 250);
      }
      codes.push(code);
    }
    return viewing.gamma(codes);
  }

  async card() {
    const { design, stage } = this.frames;
    const least = CARD_START * stage.size.height;
    let [width, lastStepMs] = [least, -Infinity];
    const draw = (size) => ({
      pictures: [],
      fills: [
        {
          box: middleBox(size, Math.round(width), Math.round(width * CARD_ASPECT)),
          colour: grey(design.background < 128 ? 200 : 70),
        },
      ],
      texts: { prompt: `${this.texts.card}\n${this.texts.card_help}` },
      takesDrags: true,
    });
    for (;;) {
      const event = await this.next(draw);
      if (event.kind === "no") return SKIPPED;
      if (event.kind === "space") return viewing.pxPerCm(Math.round(width), stage.size.height);
      if (event.kind === "drag") width = Math.abs(2 * event.amount - stage.size.width);
      if (isStep(event)) {
        width *= (event.timeMs - lastStepMs < QUICK_MS ? 1.03 : 1.005) ** event.amount;
        lastStepMs = event.timeMs;
      }
      width = clamp(width, least, stage.size.height);
    }
  }

  async blindSpot(perCm) {
    const side = Math.round(0.6 * perCm);
    const fixation = ({ width }) => width - 2 * side;
    const offsets = [];
    let [startMs, offset] = [null, 2 * side];
    const draw = (size) => ({
      pictures: [],
      fills: [
        ...[side + 4, side].map((length, inner) => ({
          box: [fixation(size) - (length >> 1), (size.height - length) >> 1, length, length],
          colour: grey(inner ? 255 : 0), // the black rim shows it on a white background
        })),
        ...disc(fixation(size) - offset, size.height >> 1, side >> 1, [255, 0, 0]),
      ],
      texts: {
        prompt: this.texts.blind_spot,
        count: `${offsets.length + 1} / ${BLIND_SPOT_REPEATS}`,
      },
    });
    while (offsets.length < BLIND_SPOT_REPEATS) {
      const { kind, timeMs } = await this.next(draw);
      if (startMs === null) {
        if (kind === "space") startMs = timeMs;
        continue;
      }
      offset = 2 * side + Math.round(((timeMs - startMs) / 1000) * DOT_CM_PER_S * perCm);
      const missed = offset > fixation(this.frames.stage.size);
      if (kind !== "pause" && (kind === "space" || missed)) offsets.push(missed ? 0 : offset);
      if (kind === "pause" || kind === "space" || missed) [startMs, offset] = [null, 2 * side];
    }
    return viewing.distanceCm(offsets, perCm);
  }
}

/** The lines are horizontal because a screen cannot follow fast changes along a row. */
function greyAmongLines(code, size) {
  const side = 2 * Math.round(size.height / 5);
  const [x, y] = middleBox(size, side, side);
  const lines = Array.from({ length: side }, (_, i) => ({
    box: [x, y + i, side, 1],
    colour: grey(i % 2 ? 255 : 0),
  }));
  const middle = Math.round(side / 3);
  return [...lines, { box: middleBox(size, middle, middle), colour: grey(code) }];
}
