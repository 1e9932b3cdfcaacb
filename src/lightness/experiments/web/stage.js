// The page: a canvas in device pixels, with text over it. Text is never parsed as markup.

import { page, resample } from "./scene.js";

const element = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

export class Stage {
  images = new Map();
  #design = { background: 51, ink: 200 };
  #codes = Uint8Array.from({ length: 256 }, (_, code) => code);
  #context = element("canvas").getContext("2d", { alpha: false });
  #ready = new Map();
  #shown = { scene: page(""), actions: [] };

  constructor() {
    addEventListener("resize", () => this.show(this.#shown.scene, this.#shown.actions));
    element("panel").addEventListener("scroll", () => this.#hintAtMore());
  }

  /** Take on a study's greys, title and language. */
  dress(design) {
    const { texts, language, direction } = design;
    this.#design = design;
    document.title = texts.page_title;
    Object.assign(document.documentElement, { lang: language, dir: direction });
    element("more").textContent = texts.read_on;
  }

  /** From now on, show each grey code as `codes[code]`. */
  recode(codes) {
    this.#codes = codes;
    this.#ready.clear();
    this.#shown.look = null;
  }

  /** The drawing area in device pixels. It changes with the window and with zoom. */
  get size() {
    const { width, height } = element("stage").getBoundingClientRect();
    return {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
  }

  get takesDrags() {
    return Boolean(this.#shown.scene.takesDrags);
  }

  /** Do the slow part of drawing ahead of time. Pictures that stay are not made again. */
  prepare({ pictures }) {
    if (!pictures.length) return;
    const make = (picture) =>
      new ImageData(resample(this.images, picture, this.#codes), picture.box[2]);
    this.#ready = new Map(
      pictures.map((picture) => {
        const key = JSON.stringify(picture);
        return [key, this.#ready.get(key) ?? make(picture)];
      }),
    );
  }

  /** A page of text, over links and buttons. */
  say(text, actions = []) {
    this.show(page(text), actions);
  }

  /** It may be called on every frame: only a change is drawn. */
  show(scene, actions = []) {
    const labels = (elements) => elements.map((action) => action.textContent).join();
    const before = this.#shown;
    const look = JSON.stringify([scene, labels(actions), this.size, devicePixelRatio]);
    if (look === before.look) return;
    this.#shown = { scene, actions, look };

    this.#paint(scene);
    for (const place of ["page", "count", "prompt"])
      element(place).textContent = scene.texts[place] ?? "";
    if (actions !== before.actions) element("actions").replaceChildren(...actions);
    element("stage").style.color = this.#css(Array(3).fill(this.#design.ink));
    element("stage").classList.toggle("in-trial", !scene.texts.page && !scene.takesDrags);
    if (scene.texts.page !== before.scene.texts.page) element("panel").scrollTop = 0;
    this.#hintAtMore();
  }

  /** Scroll a long text by a share of its window. False if it can go no further that way. */
  scroll(share) {
    const panel = element("panel");
    if (share > 0 ? !this.#hasMore : panel.scrollTop < 1) return false;
    panel.scrollBy(0, share * panel.clientHeight);
    return true;
  }

  get #hasMore() {
    const { scrollHeight, scrollTop, clientHeight } = element("panel");
    return scrollHeight - scrollTop - clientHeight > 2;
  }

  #hintAtMore() {
    element("more").hidden = !this.#hasMore;
  }

  #paint(scene) {
    const { width, height } = this.size;
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    canvas.style.width = `${width / devicePixelRatio}px`;
    canvas.style.height = `${height / devicePixelRatio}px`;
    this.prepare(scene);
    this.#fill({ box: [0, 0, width, height], colour: Array(3).fill(this.#design.background) });
    for (const picture of scene.pictures) {
      const [x, y] = picture.box;
      this.#context.putImageData(this.#ready.get(JSON.stringify(picture)), x, y);
    }
    for (const fill of scene.fills) this.#fill(fill);
  }

  #fill({ box, colour }) {
    this.#context.fillStyle = this.#css(colour);
    this.#context.fillRect(...box);
  }

  #css(colour) {
    return `rgb(${colour.map((code) => this.#codes[code]).join(" ")})`;
  }
}

export const link = (text, href, more = {}) => create("a", { textContent: text, href, ...more });

export const button = (text, onclick) => create("button", { textContent: text, onclick });

/** One line to type in, and a button. `onsubmit` gets the text. */
export function field(label, buttonText, onsubmit) {
  const input = create("input", {
    ariaLabel: label,
    required: true,
    spellcheck: false,
    dir: "auto",
  });
  const form = create("form", { autocomplete: "off" });
  form.append(input, button(buttonText, null));
  form.onsubmit = (event) => {
    event.preventDefault();
    onsubmit(input.value);
  };
  return form;
}

/** For every page on which a participant cannot go on. */
export function wayOut({ online, texts }) {
  return online.cancellation_url
    ? link(texts.cancellation_link, online.cancellation_url)
    : create("p", { textContent: texts.close_tab });
}
