// Images made from code.

import { PNG } from "pngjs";

export const CLEAR = [0, 0, 0, 0];

/** Gives a function that draws whole numbers from `least` to `most`, the same ones for the same seed. */
export function seeded(seed) {
  return (least, most) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return least + Math.floor((seed / 2 ** 32) * (most - least + 1));
  };
}

/** An opaque colour that no other index has. */
export function colorOf(index) {
  const mixed = Math.imul(index + 1, 0x9e3779b1);
  return [mixed & 255, (mixed >> 8) & 255, (mixed >> 16) & 255, 255];
}

/** @param {{ size: number[], at: (x: number, y: number) => number[] }} image `at` gives RGBA bytes. */
export function pngOf({ size: [width, height], at }) {
  const data = Buffer.alloc(4 * width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(at(x, y), 4 * (y * width + x));
  // One filter, as trying all five is slow on thousands of files.
  return PNG.sync.write({ width, height, data }, { filterType: 1 });
}
