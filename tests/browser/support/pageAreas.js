// The page area that vfxbake and maxrects-packer need for the same rectangles.

// The package's `main` is not a module, though its `type` says so.
import { MaxRectsPacker } from "maxrects-packer/dist/maxrects-packer.mjs";
import { bake } from "../engines/site.js";
import { colorOf, pngOf, seeded } from "./art.js";

const MAX_SIDE = 2048;
const PADDING = 1;

/** Each draws the size of one rectangle. */
const KINDS = {
  mixed: (draw) => [draw(8, 128), draw(8, 128)],
  "small and a few large": (draw) => (draw(0, 9) ? [draw(6, 40), draw(6, 40)] : [draw(6, 250), draw(6, 250)]),
  bars: (draw) => (draw(0, 1) ? [draw(60, 300), draw(6, 24)] : [draw(6, 24), draw(60, 300)]),
  icons: (draw) => Array(2).fill(16 << draw(0, 3)),
  "nearly equal": (draw) => [draw(56, 68), draw(56, 68)],
};

/** Files under `art/`. Each has a colour of its own, so that none is stored once for two. */
export function rectangles(kind, count) {
  const draw = seeded(count);
  const file = (_, n) => [`art/${n}.png`, pngOf({ size: KINDS[kind](draw), at: () => colorOf(n) })];
  return Object.fromEntries(Array.from({ length: count }, file));
}

const areaOf = (sizes) => sizes.reduce((sum, [width, height]) => sum + width * height, 0);

/** It does not search for a page's shape, so it is given every width. */
function peersBest(cells) {
  let best = Infinity;
  for (let limit = Math.max(...cells.map(([width]) => width)); limit <= MAX_SIDE; limit++) {
    for (const logic of [0, 1]) {
      const options = { smart: true, pot: false, square: false, allowRotation: false, logic };
      const packer = new MaxRectsPacker(limit, MAX_SIDE, 0, options);
      packer.addArray(cells.map(([width, height]) => ({ width, height })));
      best = Math.min(best, areaOf(packer.bins.map(({ width, height }) => [width, height])));
    }
  }
  return best;
}

/**
 * Packs `files` both ways. `cells` is the area of the padded rectangles, which no packer can beat.
 * @param {import("node:test").TestContext} test
 */
export async function pageAreas(test, files, { trim = false } = {}) {
  const atlas = { layout: "maxrects", shape: "any", padding: PADDING, trim, maxPages: 99 };
  const sprites = [{ from: "art", pairMaps: false }];
  const project = await bake(test, { name: "a", maps: ["albedo"], formats: ["png"], atlas, sprites }, files);
  const manifest = project.manifest("a");
  const frames = Object.values(manifest.clips).flatMap((clip) => clip.frames);
  // The peer gets what we stored: trimmed alike, and equal sprites once.
  const stored = new Map(frames.map(({ page, x, y, w, h }) => [`${page} ${x} ${y}`, [w, h]]));
  const cells = Array.from(stored.values(), (size) => size.map((side) => side + 2 * PADDING));
  return {
    count: cells.length,
    cells: areaOf(cells),
    ours: areaOf(manifest.pageSizes),
    peer: peersBest(cells),
  };
}
