// A session from start to end: who has come, checks, consent, the trials, saving.
//
// A backend (pavlovia.js or preview.js) has isPilot, past, markFinished and open. `open` gives a
// connection, with add(row) and close(completed); if `close` rejects, it may be called again.

import { readAddress, writeId } from "./address.js";
import { Frames } from "./frames.js";
import { AlteredPictures, loadImages } from "./images.js";
import { Input, isHandheld } from "./input.js";
import { begin, isOver, step } from "./machine.js";
import { SessionRecord, isBegun } from "./record.js";
import { save, saySaved } from "./saving.js";
import { page, scene } from "./scene.js";
import { schedule } from "./schedule.js";
import { Stage, button, field, wayOut } from "./stage.js";
import { claim } from "./storage.js";
import { playTrials } from "./trials.js";
import { fits, fullScreenSize } from "./viewing.js";
import { NO_PAST, numbered, underVisit, whichVisit } from "./visits.js";

const OPENING_LIMIT_MS = 30000;

/** With no backend, which is when PsychoJS did not load, it only says that it cannot start. */
export async function run(backend) {
  const stage = new Stage();
  // A page that is brought back by the Back button has closed its session.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  let design;
  try {
    const response = await fetch(new URL("plan.json", import.meta.url), { cache: "no-cache" });
    design = await response.json();
    stage.dress(design);
    if (!backend) throw new Error("PsychoJS was not found in lib/.");
    await runSession(stage, design, backend);
  } catch (error) {
    console.error(error);
    if (document.fullscreenElement) document.exitFullscreen().catch(console.warn);
    if (!design) return stage.say("The study could not be loaded. Please reload this page.");
    const { texts } = design;
    if (error instanceof AlteredPictures)
      return stage.say(texts.altered_pictures, [wayOut(design)]);
    stage.say(texts.load_failed, [button(texts.retry, () => location.reload()), wayOut(design)]);
  }
}

async function runSession(stage, design, backend) {
  const { texts } = design;
  const turnAway = (text) => stage.say(text, [wayOut(design)]);
  if (isHandheld()) return turnAway(texts.needs_computer);

  const address = await identify(stage, design, backend);
  const visit = await chooseVisit(stage, design, backend, address);
  const record = new SessionRecord(design, address, visit);
  if (!(await claim(record.key))) return turnAway(texts.other_tab);
  const plan = await schedule(design, record.data.seed);
  const session = { stage, design, backend, record };
  if (record.data.rows.length === plan.trials.length) return save(session, true);

  const input = new Input(stage);
  while (!fits(design, fullScreenSize(stage.size))) {
    turnAway(texts.wrong_screen);
    await input.next();
  }
  stage.say(texts.loading);
  stage.images = await loadImages(design);
  input.clear();

  const frames = new Frames(design, stage, input);
  const state = await welcome(plan, record, frames);
  if (state.screen === "declined") {
    record.forget();
    return turnAway(texts.declined);
  }
  if (isOver(state)) return save(session, false); // the earlier trials may never have arrived

  await frames.start();
  stage.say(texts.loading);
  const connection = await inTime(backend.open(design, record), OPENING_LIMIT_MS);
  input.clear();
  const completed = await playTrials(plan, state, frames, record, connection);
  return save(session, completed, connection);
}

/** The address, once it holds an id: with none, a session could not be paid. */
async function identify(stage, design, backend) {
  const { texts } = design;
  for (;;) {
    const address = readAddress(design, backend);
    const begunWithout = isBegun(design, address, 1);
    if (address.id || address.pilot || begunWithout) return address;
    const typed = await new Promise((resolve) => {
      stage.say(""); // so that a second try gets a new form
      const form = field(texts.ask_id, texts.go_on, resolve);
      stage.say(texts.ask_id, [form, wayOut(design)]);
      form.elements[0].focus();
    });
    writeId(design, typed);
  }
}

/** The visit to take now. For someone who has none left, it never resolves. */
async function chooseVisit(stage, design, backend, address) {
  const past = address.id && !address.pilot ? await backend.past(design, address) : NO_PAST;
  const { finished, next } = whichVisit(design, address, past);
  if (!finished) return next;
  return new Promise((resolve) => {
    const start = button(numbered(design, design.texts.next_visit, next), () => resolve(next));
    saySaved(stage, design, finished, next ? [start] : []);
  });
}

/** The first page: consent, or the welcome to a resumed session. Full screen needs its key press. */
async function welcome(plan, record, frames) {
  const first = begin(plan, record.data.rows);
  let state = first;
  const draw = (size) => page(underVisit(plan, scene(plan, state, size).texts.page, record.visit));
  while (state.screen === first.screen && state.pages.length === first.pages.length)
    [state] = step(plan, state, await frames.next(draw));
  return state;
}

function inTime(promise, limitMs) {
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject);
    setTimeout(() => reject(new Error("The server did not answer.")), limitMs);
  });
}
