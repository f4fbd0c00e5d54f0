// What is drawn under and over the pictures on the stage. Rectangles are in screen pixels.

import { theme } from "../dom.js";

/** @typedef {CanvasRenderingContext2D} Context */

const CHECKER_SIDE = 10;

/** @type {(rectangle: number[], point: number[]) => boolean} */
export const contains = ([left, top, width, height], [x, y]) =>
  x >= left && x < left + width && y >= top && y < top + height;

/** @type {(context: Context, ground: string) => string | CanvasPattern} */
export function groundStyle(context, ground) {
  if (ground !== "checker") return theme(`ground-${ground}`);
  const side = Math.round(CHECKER_SIDE * devicePixelRatio);
  const tile = new OffscreenCanvas(2 * side, 2 * side).getContext("2d");
  tile.fillStyle = theme("checker-dark");
  tile.fillRect(0, 0, 2 * side, 2 * side);
  tile.fillStyle = theme("checker-light");
  tile.fillRect(0, 0, side, side);
  tile.fillRect(side, side, side, side);
  return context.createPattern(tile.canvas, "repeat");
}

/**
 * Draws just outside the rectangle, so as to hide none of its pixels.
 * @type {(context: Context, rectangle: number[], color: string, dashes?: number[]) => void}
 */
export function outline(context, [x, y, width, height], color, dashes = []) {
  context.strokeStyle = theme(color);
  context.setLineDash(dashes);
  context.strokeRect(x - 0.5, y - 0.5, width + 1, height + 1);
}

/** @type {(context: Context, point: number[]) => void} */
export function crosshair(context, [x, y]) {
  const arm = Math.round(10 * devicePixelRatio);
  for (const spread of [1, 0]) {
    context.fillStyle = spread ? "black" : theme("pivot");
    context.fillRect(x - arm - spread, y - spread, 2 * (arm + spread) + 1, 2 * spread + 1);
    context.fillRect(x - spread, y - arm - spread, 2 * spread + 1, 2 * (arm + spread) + 1);
  }
}

/** @type {(context: Context, text: string, rectangle: number[]) => void} */
export function caption(context, text, [x, y]) {
  const size = 10 * devicePixelRatio;
  context.font = `600 ${size}px ${theme("font")}`;
  context.fillStyle = theme("veil");
  context.fillRect(x, y, context.measureText(text).width + size, 1.7 * size);
  context.fillStyle = theme("text");
  context.fillText(text, x + size / 2, y + 1.2 * size);
}
