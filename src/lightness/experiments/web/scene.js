// A state as things to draw, in whole device pixels. The twin of scene.py.
// A screen is {width, height, unit}; sizes are fractions of unit, which is normally the height.

import { startTrial } from "./machine.js";

const whole = (value) => Math.floor(value + 0.5);

export const page = (text) => ({ pictures: [], fills: [], texts: { page: text } });

export function centred(x, wide, high, { width, height, unit }) {
  const [w, h] = [whole(wide * unit), whole(high * unit)];
  return [whole((width - w) / 2 + x * unit), whole((height - h) / 2), w, h];
}

export function disc(x, y, radius, colour) {
  const fills = [];
  for (let row = -radius; row <= radius; row++) {
    const reach = Math.floor(Math.sqrt(radius * radius + radius - row * row));
    fills.push({ box: [x - reach, y + row, 2 * reach + 1, 1], colour });
  }
  return fills;
}

function dots(panel, [left, top, width, height], unit) {
  return panel.dots.flatMap(([across, down, radius, colour]) => {
    const [x, y] = [Math.floor(across * width), Math.floor(down * height)];
    return disc(
      left + (panel.flip_x ? width - 1 - x : x),
      top + (panel.flip_y ? height - 1 - y : y),
      Math.max(1, Math.floor(radius * unit)),
      colour,
    );
  });
}

function inPixels({ shown = [], marked = [], patches = [] }, screen) {
  const box = (panel) => centred(panel.x, panel.width, panel.height, screen);
  const pictures = shown.map((panel) => ({
    image: panel.image,
    box: box(panel),
    flipX: panel.flip_x,
    flipY: panel.flip_y,
    transposed: panel.transposed,
    paint: panel.paint,
  }));
  const fills = [
    ...marked.flatMap((panel) => dots(panel, box(panel), screen.unit)),
    ...patches.map(({ x, size, code }) => ({
      box: centred(x, size, size, screen),
      colour: [code, code, code],
    })),
  ];
  return { pictures, fills };
}

export function scene(plan, state, screen) {
  if (state.confirming) return page(plan.texts.confirm_quit);
  if (state.screen === "done") return page("");
  if (!["blank", "trial"].includes(state.screen)) {
    return page(plan.texts[state.pages[0] ?? state.screen]);
  }
  const trial = plan.trials[state.index];
  if (state.screen === "blank") {
    return { ...page(""), ...inPixels(plan.twin.viewBefore?.(plan, trial) ?? {}, screen) };
  }
  const count = `${state.index + 1 - plan.nPractice} / ${plan.trials.length - plan.nPractice}`;
  const texts = {
    count: trial.practice ? plan.texts.practice : count,
    prompt: plan.texts[`${trial.kind}_prompt`],
  };
  return { ...inPixels(plan.twin.view(plan, trial, state.progress), screen), texts };
}

/** The first scene of the next trial, so that it can be made ready during the blank. */
export const coming = (plan, state, screen) => scene(plan, startTrial(plan, state, 0), screen);

function sourceIndices(count, side, flip) {
  return Array.from({ length: count }, (_, i) =>
    Math.floor(((2 * (flip ? count - 1 - i : i) + 1) * side) / (2 * count)),
  );
}

/**
 * RGBA for a picture: the source pixel under each screen pixel's centre. `images` maps names to
 * {width, height, codes}, and `table`, if given, has the code to show for each of theirs.
 */
export function resample(images, picture, table) {
  const { box, flipX, flipY, transposed, paint } = picture;
  const image = images.get(picture.image);
  const codes = paint.length ? image.codes.slice() : image.codes;
  for (const [name, code] of paint) {
    const mask = images.get(name).codes;
    for (let i = 0; i < codes.length; i++) if (mask[i]) codes[i] = code;
  }
  const [across, down] = transposed ? [image.height, image.width] : [image.width, image.height];
  const [columnStride, rowStride] = transposed ? [image.width, 1] : [1, image.width];
  const [, , width, height] = box;
  const columns = sourceIndices(width, across, flipX);
  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  let at = 0;
  for (const row of sourceIndices(height, down, flipY)) {
    for (const column of columns) {
      const code = codes[row * rowStride + column * columnStride];
      rgba[at] = rgba[at + 1] = rgba[at + 2] = table ? table[code] : code;
      at += 4;
    }
  }
  return rgba;
}
