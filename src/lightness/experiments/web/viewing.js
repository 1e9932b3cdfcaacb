// What the participant's screen is like, from their measurements; and what follows if it is applied.
// `measured` is {pxPerCm, distanceCm, gamma}, each absent if it is off or was not plausible.

const CARD_CM = 8.56; // ISO/IEC 7810
const SCREEN_HEIGHT_CM = [10, 50]; // from a small laptop to a monitor of 40 inches
const BLIND_SPOT_DEG = 13.5; // Li, Joo, Yeatman & Reinecke (2020)

const median = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
const within = (value, low, high) => (value >= low && value <= high ? value : undefined);
const radians = (degrees) => (degrees * Math.PI) / 180;

/** From the card's width on a screen of this height, both in device pixels. */
export function pxPerCm(cardPx, heightPx) {
  return within(heightPx / (cardPx / CARD_CM), ...SCREEN_HEIGHT_CM) && cardPx / CARD_CM;
}

/** From how far the dot had gone each time it vanished. Most of the repeats must agree. */
export function distanceCm(offsetsPx, perCm) {
  const middle = median(offsetsPx);
  const agreeing = offsetsPx.filter((offset) => Math.abs(offset - middle) <= 0.2 * middle);
  if (agreeing.length < offsetsPx.length - 1) return undefined;
  return within(middle / perCm / Math.tan(radians(BLIND_SPOT_DEG)), 25, 120);
}

/** From the grey codes that matched black and white lines, whose luminance is one half. */
export function gamma(codes) {
  if (Math.max(...codes) - Math.min(...codes) > 16) return undefined;
  return within(Math.log(0.5) / Math.log(median(codes) / 255), 1.4, 3.2);
}

const appliesGamma = (plan, measured) => plan.online.gamma === "apply" && measured.gamma;

/** The gamma that the screen is taken to have, and for each exported grey code the one to show. */
export function shownGreys(plan, measured) {
  const exported = Number(plan.facts.gamma);
  const gamma = appliesGamma(plan, measured) ? measured.gamma : exported;
  const shown = (code) => Math.round(255 * (code / 255) ** (exported / gamma));
  return { gamma, codes: Uint8Array.from({ length: 256 }, (_, code) => shown(code)) };
}

/** It changes on a screen of another resolution or density, and with zoom. */
export const screenName = () => `${screen.width} x ${screen.height} at ${devicePixelRatio}`;

/** The size, in device pixels, that the study will have once it has asked for full screen. */
export function fullScreenSize(windowSize) {
  if (!document.fullscreenEnabled) return windowSize;
  const ratio = Math.max(devicePixelRatio, 1); // zooming out lowers it, and takes away no pixel
  return { width: screen.width * ratio, height: screen.height * ratio };
}

export const fits = (plan, { width, height }) =>
  width >= plan.widthNeeded * height && height >= plan.pixelsNeeded;

/** The screen for scene.js. A size that is applied shrinks, if it must, to what the screen can hold. */
export function screenFor(plan, measured, { width, height }) {
  if (plan.online.screen_size !== "apply" || !measured.distanceCm)
    return { width, height, unit: height };
  const imagePx =
    2 * measured.distanceCm * Math.tan(radians(plan.nominalDeg / 2)) * measured.pxPerCm;
  const largest = Math.min((0.85 * height) / plan.imageHeight, width / plan.widthNeeded);
  return {
    width,
    height,
    unit: Math.min(Math.max(imagePx / plan.imageHeight, plan.pixelsNeeded), largest),
  };
}

/** The columns that say how a trial was seen, whose picture is `height` of the screen's unit. */
export function viewingColumns(plan, measured, screen, height) {
  const columns = {
    screen_width_px: String(screen.width),
    screen_height_px: String(screen.height),
    pixel_ratio: String(Number(devicePixelRatio.toFixed(3))),
    gamma_estimate: measured.gamma?.toFixed(2) ?? "",
  };
  if (measured.pxPerCm) columns.screen_height_cm = (screen.height / measured.pxPerCm).toFixed(1);
  if (measured.distanceCm) {
    const half = (height * screen.unit) / 2 / measured.pxPerCm / measured.distanceCm;
    columns.distance_cm = measured.distanceCm.toFixed(1);
    columns.image_height_deg = ((2 * Math.atan(half)) / radians(1)).toFixed(2);
  }
  if (appliesGamma(plan, measured))
    Object.assign(columns, { display_source: "estimated", gamma: columns.gamma_estimate });
  return columns;
}
