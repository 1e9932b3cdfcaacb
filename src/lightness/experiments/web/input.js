// Keys, mouse and trackpad as one stream of the machine's events, with a tick on every frame.

import { Wheel } from "./wheel.js";

const KEYS = {
  " ": "space",
  y: "yes",
  n: "no",
  escape: "escape",
  arrowleft: "left",
  arrowright: "right",
  arrowdown: "down",
};
const PLACES = { KeyY: "yes", KeyN: "no" }; // for keyboards with no Latin letters
const STEPS = { arrowup: 1, arrowright: 1, arrowdown: -1, arrowleft: -1 };
const SCROLLS = {
  arrowdown: 0.15, // of the page's height
  arrowup: -0.15,
  " ": 0.8,
  pagedown: 0.8,
  pageup: -0.8,
  end: 1000,
  home: -1000,
};

export const eventNow = (kind, amount = 0) => ({
  kind,
  amount,
  timeMs: Math.round(performance.now()),
});

export function isHandheld() {
  const iPad = /Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
  const named = /Android|iPhone|iPad|iPod|Mobile|Tablet/.test(navigator.userAgent);
  const touchOnly =
    matchMedia("(pointer: coarse)").matches && !matchMedia("(any-pointer: fine)").matches;
  return iPad || named || touchOnly;
}

export class Input {
  #queue = [];
  #wake = () => {};
  #wheel = new Wheel();
  #stage;

  constructor(stage) {
    this.#stage = stage;
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    addEventListener("mousedown", (event) => event.button === 0 && this.#note("click"));
    for (const type of ["mousedown", "mousemove"]) {
      addEventListener(type, (event) => {
        if (stage.takesDrags && event.buttons === 1)
          this.#note("drag", event.clientX * devicePixelRatio);
      });
    }
    document.addEventListener("visibilitychange", () => this.#note("tick")); // frames stop then
    const tick = () => {
      if (!this.#queue.length) this.#note("tick");
      requestAnimationFrame(tick);
    };
    tick();
  }

  #onKey(event) {
    const key = event.key?.toLowerCase(); // filling in a form sends events with no key
    const inForm = event.target.closest?.("#actions") && key !== "escape";
    if (event.ctrlKey || event.metaKey || event.altKey || inForm) return;
    if (key in SCROLLS && this.#stage.scroll(SCROLLS[key])) return event.preventDefault();
    const kind = KEYS[key] ?? (/^[a-z]$/.test(key) ? undefined : PLACES[event.code]);
    if (kind || key in STEPS) event.preventDefault();
    if (kind && !event.repeat) this.#note(kind); // a held key must not answer the next trial
    if (key in STEPS) this.#note("keys", STEPS[key]);
  }

  #onWheel(event) {
    if (event.ctrlKey) return event.preventDefault(); // a pinch would zoom
    // Firefox gives pixels, like the others, once deltaY is read before deltaMode.
    const steps = event.deltaY && this.#wheel.steps(event);
    if (steps) this.#note("wheel", steps);
  }

  #note(kind, amount) {
    this.#queue.push(eventNow(kind, amount));
    this.#wake();
  }

  async next() {
    while (!this.#queue.length) await new Promise((resolve) => (this.#wake = resolve));
    return this.#queue.shift();
  }

  /** Forget what was pressed while the participant was only waiting. */
  clear() {
    this.#queue = [];
  }
}
