// A session's rows, kept in the browser until they are safely uploaded.

import { recall, store } from "./storage.js";

const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/** Where a visit is stored. The first one's place is as in format version 1, whose sessions resume. */
export function sessionKey({ facts }, { id, pilot }, visit) {
  return ["lightness", facts.study, facts.study_hash, id, pilot, ...(visit > 1 ? [visit] : [])];
}

export const isBegun = (design, address, visit) =>
  Boolean(recall(sessionKey(design, address, visit))?.rows);

export class SessionRecord {
  /** Nothing is stored until `keep` is first called, which is after consent. */
  constructor(design, address, visit) {
    Object.assign(this, { design, address, visit, key: sessionKey(design, address, visit) });
    this.data = isBegun(design, address, visit) ? recall(this.key) : this.#fresh();

    const { facts, rows } = this.data;
    facts.visit = String(visit);
    // Who comes back through a new submission is paid through that one.
    facts.prolific_study = address.prolificStudy || facts.prolific_study;
    facts.prolific_session = address.prolificSession || facts.prolific_session;
    // Rows of format version 1 lack some columns.
    this.data.rows = rows.map((row) => this.#whole({ visit: facts.visit, ...row }));
  }

  #fresh() {
    return {
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
      rows: [],
      facts: {
        participant: this.address.id || `anonymous-${randomHex(5)}`,
        session: `${randomHex(5)}s`, // the letter keeps a spreadsheet from reading a number
        started_at: new Date().toISOString().replace(/\.\d+/, ""),
        runner: "browser",
        simulated: "0",
        pilot: this.address.pilot ? "1" : "0",
      },
    };
  }

  #whole(cells) {
    return Object.fromEntries(this.design.columns.map((name) => [name, cells[name] ?? ""]));
  }

  keep() {
    this.data.keptAtMs = Date.now();
    store(this.key, this.data);
  }

  forget() {
    store(this.key, null);
  }

  add(cells) {
    const row = this.#whole({ ...this.design.facts, ...this.data.facts, ...cells });
    this.data.rows.push(row);
    this.keep();
    return row;
  }

  /** The row with an apostrophe before text that a spreadsheet would run as a formula. */
  protect(row) {
    const formula = new RegExp(this.design.formula);
    const risky = (name) => this.design.freeText.includes(name) && formula.test(row[name]);
    return Object.fromEntries(
      Object.keys(row).map((name) => [name, risky(name) ? `'${row[name]}` : row[name]]),
    );
  }

  csv() {
    const line = (cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\n`;
    return [this.design.columns, ...this.data.rows.map((row) => Object.values(this.protect(row)))]
      .map(line)
      .join("");
  }

  get fileName() {
    const { participant, session } = this.data.facts;
    const who = participant.replace(/[^A-Za-z0-9]+/g, "_").slice(0, 40);
    return `${who}_${this.design.facts.study}_${session}`;
  }
}
