// The only module that talks to PsychoJS, which we use for the session and the data alone.

import { rememberVisit, rememberedPast } from "./visits.js";

/**
 * PsychoJS saves a closing tab's rows, and closes its session, in an `unload` handler that it adds
 * at the start. Browsers are dropping that event, so the handler is given `pagehide` instead. Only
 * that handler knows how to get past the pause that PsychoJS keeps after a periodic upload.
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
    return {
      add,
      close: (isCompleted) => psychoJS.quit({ isCompleted, showOK: false, closeWindow: false }),
    };
  }

  return {
    isPilot: (id, parameters) => parameters.has("__pilotToken"),
    past: rememberedPast,
    markFinished: (design, record) => rememberVisit(design, record.address, record.visit),
    open,
  };
}
