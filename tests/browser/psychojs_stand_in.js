// A stand-in for PsychoJS 2026.1.1: the few calls that the runner makes, the requests that they
// cause, and the behaviour that can lose data (the pause between uploads, the unload handler).
// Set LIGHTNESS_PSYCHOJS to a real build to run the same tests against that instead.

const SESSIONS = "/api/v2/experiments/1/sessions";
const BETWEEN_UPLOADS_MS = 5 * 60 * 1000;
const pilot = new URLSearchParams(location.search).has("__pilotToken");
const askBeforeLeaving = (event) => event.preventDefault();

function form(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return body;
}

async function request(method, path, fields) {
  const response = await fetch(SESSIONS + path, { method, body: form(fields) });
  if (!response.ok) throw { error: `${method} ${path} failed` };
  return response.json();
}

class PsychoJS {
  #rows = [{}];
  #project;
  #fileName;
  #isOpen = false;
  #periodic;
  #upload = {};

  constructor() {
    new globalThis.createjs.LoadQueue();
  }

  openWindow() {
    this.window = {};
  }

  async start({ expInfo, dataFileName }) {
    this.#project = (await request("POST", "", {})).experiment;
    this.#fileName = `${dataFileName}.csv`;
    this.#isOpen = true;
    this.config = { experiment: { ...this.#project, resultsUpload: this.#upload } };
    this.experiment = {
      addData: (name, value) => (this.#rows.at(-1)[name] = value),
      nextEntry: () => {
        Object.assign(this.#rows.at(-1), expInfo);
        this.#rows.push({});
      },
      save: ({ sync } = {}) => this.#save(sync),
    };
    window.addEventListener("beforeunload", askBeforeLeaving);
    window.addEventListener("unload", () => {
      if (!this.#isOpen) return;
      this.#allowLastUpload();
      if (this.#project.saveIncompleteResults) this.#save(true);
      navigator.sendBeacon(`${SESSIONS}/token/delete`, form({ isCompleted: false }));
      this.#isOpen = false;
    });
    const minutes = this.#project.partialResultsUploadPeriod;
    if (minutes > 0) this.#periodic = setInterval(() => this.#save(), minutes * 60 * 1000);
  }

  #allowLastUpload() {
    clearInterval(this.#periodic);
    delete this.#upload.lastUploadTimestamp;
  }

  async #save(sync) {
    const rows = this.#rows.slice(0, -1);
    const lines = rows.length ? [Object.keys(rows[0]), ...rows.map(Object.values)] : [];
    const quoted = (cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    const text = lines.map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
    const csv = text && `\ufeff${text}`;
    if (pilot) {
      const href = URL.createObjectURL(new Blob([csv]));
      return Object.assign(document.createElement("a"), { href, download: this.#fileName }).click();
    }

    if (performance.now() - this.#upload.lastUploadTimestamp < BETWEEN_UPLOADS_MS)
      throw { error: "upload canceled by throttling" };
    this.#upload.lastUploadTimestamp = performance.now();
    const documents = rows.map((row) => ({ __participant: row.participant, ...row }));
    const fields =
      this.#project.saveFormat === "DATABASE"
        ? { key: "results", value: JSON.stringify(documents) }
        : { key: this.#fileName, value: csv };
    if (sync) navigator.sendBeacon(`${SESSIONS}/token/results`, form(fields));
    else await request("POST", "/token/results", fields);
  }

  async quit({ isCompleted }) {
    if (!this.window) throw new Error("quit needs a window");
    window.removeEventListener("beforeunload", askBeforeLeaving);
    this.#allowLastUpload();
    if (isCompleted || this.#project.saveIncompleteResults) await this.#save();
    await request("DELETE", "/token", { isCompleted });
    this.#isOpen = false;
  }
}

export const core = { PsychoJS };
export const util = { Color: class {} };
