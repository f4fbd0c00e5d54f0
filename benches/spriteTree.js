// A seeded tree of small sprites, no two alike.

import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLEAR, colorOf, pngOf, seeded } from "../tests/browser/support/art.js";

const FOLDERS = 50;

/** A shaded diamond, ellipse or rounded box, with a soft edge and a clear border. */
function shape(index, draw) {
  const size = [draw(8, 64), draw(8, 64)];
  const spans = size.map((side) => [draw(1, side >> 2), side - draw(1, side >> 2)]);
  const [[centreX, reachX], [centreY, reachY]] = spans.map(([from, to]) => [
    (from + to) / 2,
    (to - from) / 2,
  ]);
  const power = 1 << draw(0, 2);
  const [red, green, blue] = colorOf(index);
  const at = (x, y) => {
    const out =
      Math.abs((x + 0.5 - centreX) / reachX) ** power + Math.abs((y + 0.5 - centreY) / reachY) ** power;
    if (out >= 1) return CLEAR;
    // The middle has the colour itself, which is what keeps the sprites distinct.
    const shade = Math.min(1.25 - 0.5 * out, 1);
    return [red * shade, green * shade, blue * shade, 255 * Math.min(4 * (1 - out), 1)];
  };
  return { size, at };
}

/** Gives the path of the tree of `count` sprites under `parent`, and makes it if it is not there. */
export function spriteTree(parent, count) {
  const tree = join(parent, String(count));
  if (existsSync(tree)) return tree;
  // Renamed at the end, so that a run cut short leaves nothing to be taken for whole.
  const unfinished = `${tree}.unfinished`;
  const draw = seeded(1);
  for (let index = 0; index < count; index++) {
    const folder = join(unfinished, `set${index % FOLDERS}`);
    if (index < FOLDERS) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `sprite${index}.png`), pngOf(shape(index, draw)));
  }
  renameSync(unfinished, tree);
  return tree;
}
