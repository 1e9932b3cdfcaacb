// The study's pictures, as the grey codes that were exported.

export class AlteredPictures extends Error {}

async function download({ file }) {
  const response = await fetch(new URL(file, import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${file} could not be loaded: ${response.status}`);
  return response.blob();
}

async function decode(blob, { sum }) {
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const rgba = context.getImageData(0, 0, width, height).data;
  const codes = new Uint8Array(width * height);
  let total = 0;
  for (let i = 0; i < codes.length; i++) total += codes[i] = rgba[4 * i];
  // Against fingerprinting, some browsers add noise to pixels that a script reads.
  if (total !== sum) throw new AlteredPictures();
  return { width, height, codes };
}

/** Every picture as {width, height, codes}, by name. */
export async function loadImages(design) {
  const blobs = await Promise.all(design.images.map(download));
  const images = new Map();
  // One at a time, since decoding takes many times the memory of the result.
  for (const [i, entry] of design.images.entries())
    images.set(entry.name, await decode(blobs[i], entry));
  return images;
}
