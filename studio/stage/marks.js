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
  context.setLineDash([]);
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

/** @type {(context: Context, segment: number[], color: string) => void} From a point, by a width and a height. */
export function line(context, [x, y, width, height], color) {
  context.beginPath();
  context.moveTo(x + 0.5, y + 0.5);
  context.lineTo(x + width + 0.5, y + height + 0.5);
  context.strokeStyle = theme(color);
  context.stroke();
}

/** @type {(context: Context, segment: number[]) => void} A dot marks where it starts. */
export function arrow(context, [x, y, width, height]) {
  line(context, [x, y, width, height], "text");
  context.fillStyle = theme("text");
  context.fillRect(x - 1, y - 1, 3, 3);
}

/** @type {(context: Context, point: number[], color: string) => void} Marks what can be dragged. */
export function knob(context, [x, y], color) {
  context.beginPath();
  context.arc(x + 0.5, y + 0.5, 4.5 * devicePixelRatio, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: theme(color), strokeStyle: "black" });
  context.fill();
  context.stroke();
}

export const captionHeight = () => Math.round(16 * devicePixelRatio);

/** @type {(context: Context, text: string, rectangle: number[]) => void} Above the rectangle, and no wider. */
export function caption(context, text, [x, y, width]) {
  context.font = `600 ${10 * devicePixelRatio}px ${theme("font")}`;
  context.fillStyle = theme("muted");
  let shown = text;
  while (shown.length > 1 && context.measureText(shown).width > width) shown = `${shown.slice(0, -2)}…`;
  context.fillText(shown, x, y - 5 * devicePixelRatio);
}
