// Shows a scene until the next event, and pauses while the window is unfit for the study.

import { eventNow } from "./input.js";
import { page } from "./scene.js";
import { wayOut } from "./stage.js";
import { fits } from "./viewing.js";

export class Frames {
  paused = false;
  #started = false; // pages that come before the start can be read in any window
  #wantsFullScreen = false;
  #wasFullScreen = false;

  constructor(design, stage, input) {
    Object.assign(this, { design, stage, input });
  }

  /** It must follow a key press. Where the browser refuses, the study runs in its window. */
  async start() {
    this.#started = true;
    await this.#enterFullScreen();
    this.#wantsFullScreen = this.#wasFullScreen;
  }

  async #enterFullScreen() {
    try {
      await document.documentElement.requestFullscreen();
      this.#wasFullScreen = true;
    } catch (error) {
      console.warn(error);
    }
  }

  get #windowed() {
    return this.#wantsFullScreen && !document.fullscreenElement;
  }

  /** The text that says why the study cannot be shown just now, or null. */
  get #obstacle() {
    const { texts } = this.design;
    if (!this.#started) return null;
    if (this.#windowed) return texts.full_screen;
    if (!fits(this.design, this.stage.size)) return texts.too_narrow;
    return document.hidden ? "" : null;
  }

  /**
   * Show `draw(size)` and give the next event. Between "pause" and "resume" there is no event but
   * Escape, and the answer to its question; say with `confirming` that `draw` asks that question.
   */
  async next(draw, { confirming = false } = {}) {
    for (;;) {
      const obstacle = this.#obstacle;
      if (this.paused !== (obstacle !== null)) {
        this.paused = !this.paused;
        return eventNow(this.paused ? "pause" : "resume");
      }
      // A browser keeps that Escape for itself: all that a page sees is the end of full screen.
      if (this.#wasFullScreen && this.#windowed) {
        this.#wasFullScreen = false;
        return eventNow("escape");
      }
      const blocked = this.paused && !confirming;
      if (blocked) this.stage.show(page(obstacle), [wayOut(this.design)]);
      else this.stage.show(draw(this.stage.size));

      const event = await this.input.next();
      const goesOn = event.kind === (confirming ? "no" : "space");
      if (goesOn && this.#windowed) await this.#enterFullScreen();
      if (!blocked || event.kind === "escape") return event;
    }
  }
}
