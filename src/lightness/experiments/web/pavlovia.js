// The only module that talks to PsychoJS, which we use for the session and the data alone.

import { rememberVisit, rememberedPast } from "./visits.js";

/**
 * PsychoJS saves a closing tab's rows, and closes its session, in an `unload` handler that it adds
 * at the start. Browsers are dropping that event, so the handler is given `pagehide` instead.
 */
async function startWithPagehide(psychoJS, options) {
  window.addEventListener = (type, ...rest) =>
    EventTarget.prototype.addEventListener.call(
      window,
      type === "unload" ? "pagehide" : type,
      ...rest,
    );
  await psychoJS.start(options);
}

/**
 * Firefox can end a closed tab's process before it sends what `pagehide` asked for. So the rows also
 * go when the browser asks whether to leave. The session stays open, as the answer may be no.
 */
function sendRowsEarly(psychoJS) {
  const project = psychoJS.config.experiment;
  if (!project.saveIncompleteResults) return;
  // PsychoJS refuses an upload within five minutes of another.
  const forgetLastUpload = () => delete project.resultsUpload?.lastUploadTimestamp;
  forgetLastUpload();
  psychoJS.experiment.save({ sync: true });
  forgetLastUpload();
}

const isPilot = (id, parameters) => parameters.has("__pilotToken");

/** The backend for main.js, from the modules of the PsychoJS that Pavlovia supplies. */
export function pavlovia({ core, util }) {
  // PsychoJS makes a download queue from PreloadJS. We give it nothing to download, so an empty
  // queue serves, and the page needs no script from a third party.
  globalThis.createjs ??= {
    LoadQueue: function () {
      return new Proxy({}, { get: () => () => {} });
    },
  };

  /** This opens the session and may use a credit, so it comes after consent. */
  async function open(design, record) {
    const { participant, session } = record.protect(record.data.facts);
    const psychoJS = new core.PsychoJS({
      debug: false,
      autoStartScheduler: false,
      captureErrors: false,
    });
    psychoJS.openWindow({ fullscr: false, color: new util.Color("black") }); // quit needs one
    await startWithPagehide(psychoJS, {
      expName: design.facts.study,
      expInfo: { participant, session },
      resources: [],
      dataFileName: `${record.fileName}_${Date.now()}`, // a resumed session keeps its first file
    });

    const add = (row) => {
      // Always as strings: PsychoJS cuts numbers to about 11 characters.
      for (const [name, value] of Object.entries(record.protect(row)))
        psychoJS.experiment.addData(name, value);
      psychoJS.experiment.nextEntry();
    };
    record.data.rows.forEach(add);

    const onLeaving = () => sendRowsEarly(psychoJS);
    const uploads = !isPilot(participant, new URLSearchParams(location.search));
    if (uploads) window.addEventListener("beforeunload", onLeaving);
    const close = (isCompleted) => {
      window.removeEventListener("beforeunload", onLeaving);
      return psychoJS.quit({ isCompleted, showOK: false, closeWindow: false });
    };
    return { add, close };
  }

  return {
    isPilot,
    past: rememberedPast,
    markFinished: (design, record) => rememberVisit(design, record.address, record.visit),
    open,
  };
}
