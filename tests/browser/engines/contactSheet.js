// Cuts the frames out of the picture that `check --sheet` writes.

import { pixelsOf } from "./pixels.js";

/** What the frames are drawn on. */
export const GROUND = [58, 62, 66];

/** The RGBA bytes of each `side` px square that stands alone on the paper, in reading order. */
export async function framesOfSheet(url, side) {
  const { data, width, height } = pixelsOf(await createImageBitmap(await (await fetch(url)).blob()));
  const words = new Uint32Array(data.buffer);
  const isPaper = (x, y) => words[y * width + x] === words[0];
  const along = Array.from({ length: side }, (_, step) => step);
  const isTopLeft = (x, y) =>
    along.every((step) => isPaper(x + step, y - 1) && !isPaper(x + step, y) && isPaper(x - 1, y + step));
  const rowAt = (x, y) => Array.from(data.subarray(4 * (y * width + x), 4 * (y * width + x + side)));

  const frames = [];
  for (let y = 1; y + side <= height; y++) {
    for (let x = 1; x + side <= width; x++) {
      if (isTopLeft(x, y)) frames.push(along.flatMap((row) => rowAt(x, y + row)));
    }
  }
  return frames;
}
