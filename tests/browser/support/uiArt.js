// A small tree of sprites whose every pixel is known, and a recipe that spreads it over several pages.

import { CLEAR, colorOf, pngOf } from "./art.js";

const BLACK = [0, 0, 0, 255];

/** Coloured squares of 2 px, so that half the scale loses nothing. Outside `[left, top, w, h]` it is clear. */
function chequered(seed, size, [left, top, w, h] = [0, 0, ...size]) {
  const isInside = (x, y) => x >= left && x < left + w && y >= top && y < top + h;
  return { size, at: (x, y) => (isInside(x, y) ? colorOf(4096 * seed + 64 * (y >> 1) + (x >> 1)) : CLEAR) };
}

/** By clip. No two of a nine-slice's borders are alike. `pivot` is in pixels from the top left. */
export const ART = {
  "buttons/ok": chequered(1, [32, 20], [6, 2, 22, 12]),
  "icons/ok": chequered(2, [16, 16]),
  "icons/small/a & b": { ...chequered(3, [24, 40], [2, 10, 14, 26]), pivot: [6, 30] },
  // Its clear margin would be trimmed from any other sprite.
  "panels/plain": { ...chequered(4, [28, 24], [2, 0, 26, 22]), slice: [4, 6, 8, 10] },
  "panels/patch": { ...chequered(5, [30, 26]), slice: [10, 8, 6, 4], padding: [2, 4, 8, 6] },
};

/** Inside Android's border of marks: what stretches along the top and left, the content along the others. */
function ninePatch({ size: [width, height], at, slice, padding }) {
  const mark = (isMarked) => (isMarked ? BLACK : CLEAR);
  const across = (x, [left, , right]) => mark(x >= left && x < width - right);
  const down = (y, [, top, , bottom]) => mark(y >= top && y < height - bottom);
  const marked = (x, y) => {
    if (y < 0 || y === height) return across(x, y < 0 ? slice : padding);
    if (x < 0 || x === width) return down(y, x < 0 ? slice : padding);
    return at(x, y);
  };
  return { size: [width + 2, height + 2], at: (x, y) => marked(x - 1, y - 1) };
}

export const FILES = Object.fromEntries(
  Object.entries(ART).map(([name, art]) =>
    art.padding ? [`art/${name}.9.png`, pngOf(ninePatch(art))] : [`art/${name}.png`, pngOf(art)],
  ),
);

export function uiRecipe({ scale = 1, ...keys }) {
  const settings = {
    "panels/plain": { slice: ART["panels/plain"].slice },
    "icons/small": { pivot: [0.25, 0.75] },
  };
  return {
    name: "ui",
    maps: ["albedo"],
    formats: ["png"],
    scale,
    atlas: { layout: "maxrects", shape: "any", trim: true, maxSize: 52 * scale, maxPages: 9 },
    // The default filter would mix the squares.
    sprites: [{ from: "art", resize: "nearest", settings }],
    ...keys,
  };
}
