// Which visit comes next. A person's past is {visits, atMs, prolificSession}: the numbers of their
// finished visits, and the time and Prolific submission of the latest.

import { isBegun, sessionKey } from "./record.js";
import { recall, store } from "./storage.js";

const JUST_FINISHED_MS = 60 * 60 * 1000;

export const NO_PAST = { visits: [], atMs: 0, prolificSession: "" };

// All of Pavlovia's projects share one storage, so the key holds the project's path. It holds no
// hash, so that a text may be reworded between visits.
const pastKey = (design, id) => [
  "lightness visits",
  new URL(".", location.href).pathname,
  design.facts.study,
  id,
];

/** What this browser remembers of the person. */
export function rememberedPast(design, address) {
  const past = recall(pastKey(design, address.id));
  // A study of one visit that was changed may be taken again, as when its author tries it.
  if (past && (design.session.count > 1 || past.hash === design.facts.study_hash)) return past;
  // Format version 1 left a mark in the place of the session.
  const marked = recall(sessionKey(design, address, 1))?.saved;
  return marked ? { ...NO_PAST, visits: [1] } : NO_PAST;
}

export function rememberVisit(design, address, visit) {
  store(pastKey(design, address.id), {
    visits: [...rememberedPast(design, address).visits, visit],
    atMs: Date.now(),
    prolificSession: address.prolificSession,
    hash: design.facts.study_hash,
  });
}

/**
 * `next` is the visit to take now, if one is left. `finished` is given where the person has more
 * likely come back to that visit's last page, by a reload or for its completion link.
 */
export function whichVisit(design, address, past) {
  if (address.visit)
    return past.visits.includes(address.visit)
      ? { finished: address.visit }
      : { next: address.visit };
  const last = Math.max(0, ...past.visits);
  if (last >= design.session.count) return { finished: design.session.count };

  const next = last + 1;
  const sameVisit =
    address.prolificSession && past.prolificSession
      ? address.prolificSession === past.prolificSession
      : Date.now() - past.atMs < JUST_FINISHED_MS;
  return last && sameVisit && !isBegun(design, address, next) ? { finished: last, next } : { next };
}

/** A text with its {visit} and {count} filled in. */
export const numbered = (design, text, visit) =>
  text.replaceAll("{visit}", visit).replaceAll("{count}", design.session.count);

/** A page's text under "Visit 2 of 3", where the study has several. */
export const underVisit = (design, text, visit) =>
  design.session.count > 1
    ? `${numbered(design, design.texts.visit_number, visit)}\n\n${text}`
    : text;
