// Wheel events as whole steps: one a notch on a mouse, and by distance on a trackpad.
//
// A browser does not say which device sent an event, and a notch may be anything from 4 pixels
// (macOS) to over 200. But notches come one by one, while a trackpad sends an event on every frame.

const LEAST_NOTCH_PX = 2.5; // under this, a lone event is a finger that moves slowly
const MAC_NOTCH_PX = 4.000244140625; // macOS gives multiples of it, larger as the wheel speeds up
const USUAL_NOTCH_PX = 120;
const TRACKPAD_STEP_PX = 50;
const BETWEEN_NOTCHES_MS = 25; // a frame at 60 Hz is 17
const BETWEEN_STROKES_MS = 120;

/** How many times `unit` goes into `size`, or 0 if that is not a whole number. */
function multiple(size, unit) {
  const times = Math.round(size / unit);
  return Math.abs(size / unit - times) < 0.02 ? times : 0;
}

export class Wheel {
  #lastMs = -Infinity;
  #inStroke = false;
  #travel = 0;
  #notchPx = USUAL_NOTCH_PX;

  /** The steps for this event. They are positive where a page would scroll up. */
  steps({ deltaMode, deltaY, timeStamp }) {
    const [size, direction] = [Math.abs(deltaY), -Math.sign(deltaY)];
    const quiet = this.#inStroke ? BETWEEN_STROKES_MS : BETWEEN_NOTCHES_MS;
    const alone = timeStamp - this.#lastMs > quiet;
    this.#lastMs = timeStamp;
    if (deltaMode !== WheelEvent.DOM_DELTA_PIXEL) return direction; // lines or pages
    if (size % MAC_NOTCH_PX === 0) return direction;

    const merged = multiple(size, this.#notchPx) || multiple(size, USUAL_NOTCH_PX);
    const isNotch = alone ? size >= LEAST_NOTCH_PX : !this.#inStroke && size >= TRACKPAD_STEP_PX;
    this.#inStroke = !isNotch;
    if (isNotch) {
      this.#travel = 0;
      if (!merged && size >= TRACKPAD_STEP_PX) this.#notchPx = size;
      return direction * (merged || 1); // a busy browser merges fast notches into one event
    }

    if (this.#travel * direction < 0) this.#travel = 0;
    this.#travel += direction * Math.min(size / TRACKPAD_STEP_PX, 1);
    const steps = Math.trunc(this.#travel * (1 + 1e-9));
    this.#travel -= steps;
    return steps;
  }
}
