// The end of a session: upload its rows, and only then offer the way back to the recruiter.

import { button, link, wayOut } from "./stage.js";
import { underVisit } from "./visits.js";

const TRY_AFTER_MS = [0, 1000, 3000];
const PATIENCE_MS = 20000;

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The page of a finished visit, with its completion link. */
export function saySaved(stage, design, visit, more = []) {
  const { online, texts } = design;
  const address = Array.isArray(online.completion_url)
    ? online.completion_url[visit - 1]
    : online.completion_url;
  const links = address ? [link(texts.completion_link, address)] : [];
  stage.say(underVisit(design, texts.saved, visit), [...links, ...more]);
}

/**
 * Try three times. After that, or if the server is slow to answer, offer the rows as a download.
 * `connection` is that of the session, if it was opened.
 */
export function save({ stage, design, backend, record }, completed, connection) {
  const { texts } = design;
  let saved = false;

  function succeed() {
    saved = true;
    if (!completed) return stage.say(texts.stopped, [wayOut(design)]);
    if (record.address.id && !record.address.pilot) backend.markFinished(design, record);
    record.forget();
    saySaved(stage, design, record.visit);
  }

  function offerDownload() {
    if (saved) return;
    const file = URL.createObjectURL(new Blob([record.csv()], { type: "text/csv" }));
    stage.say(texts.save_failed, [
      button(texts.retry, upload),
      link(texts.download, file, { download: `${record.fileName}.csv` }),
    ]);
  }

  async function upload() {
    stage.say(texts.saving);
    const impatience = setTimeout(offerDownload, PATIENCE_MS); // the upload may still get through
    for (const pause of TRY_AFTER_MS) {
      await wait(pause);
      if (saved) break;
      try {
        connection ??= await backend.open(design, record);
        await connection.close(completed);
        if (!saved) succeed();
        break;
      } catch (error) {
        console.warn(error);
      }
    }
    clearTimeout(impatience);
    offerDownload();
  }

  if (document.fullscreenElement) document.exitFullscreen().catch(console.warn);
  return upload();
}
