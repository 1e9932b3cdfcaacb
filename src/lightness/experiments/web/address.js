// Who has come, and for which visit, as the page's address tells.

const PLACEHOLDER = /^\{\{%.*%\}\}$/; // as in an address that was copied from Prolific's form

const oneLine = (design, text) =>
  text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, "")
    .trim()
    .slice(0, design.longestId)
    .trim();

/** What the address does not give is empty, or null for `visit`. */
export function readAddress(design, backend) {
  const { online, session } = design;
  const parameters = new URLSearchParams(location.search);
  const given = (...names) =>
    names
      .flatMap((name) => parameters.getAll(name))
      .map((text) => oneLine(design, text))
      .find((text) => text && !PLACEHOLDER.test(text)) ?? "";
  const id = given(online.participant_parameter, "PROLIFIC_PID");
  const visit = Number(given("visit"));
  return {
    id,
    pilot: backend.isPilot(id, parameters),
    visit: Number.isInteger(visit) && visit >= 1 && visit <= session.count ? visit : null,
    prolificStudy: given(online.study_parameter, "STUDY_ID"),
    prolificSession: given(online.session_parameter, "SESSION_ID"),
  };
}

/** Put a typed id into the address, so that a reload knows the person. */
export function writeId(design, id) {
  const address = new URL(location.href);
  address.searchParams.set(design.online.participant_parameter, id);
  history.replaceState(null, "", address);
}
