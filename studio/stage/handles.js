// What can be dragged on the stage: the pivot, a layer, and nine-slice borders. Points are in the scene's pixels.

import { clamp, roundTo } from "../format.js";
import * as draft from "../project/draft.js";
import { isObject, valueAt } from "../project/edits.js";
import { wholeActor } from "../project/likeness.js";
import { isSettled, state } from "../state.js";
import { crosshair, knob, line } from "./marks.js";

/**
 * @typedef {import("./clip-scene.js").Cell} Cell
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {object} Handle
 * @property {string} cursor
 * @property {(point: number[]) => number} distanceTo
 * @property {(context: CanvasRenderingContext2D, camera: Camera) => void} draw
 * @property {(shift: number[], isSnapped: boolean) => void} drag By how far the pointer has come since it was pressed.
 */

/** Of the arm that turns and scales a layer, in frame heights at a scale of 1. */
const ARM = 0.3;
const SNAP = { share: 0.05, degrees: 15, scale: 0.25 };

/** @type {(place: number[]) => Handle["distanceTo"]} */
const distanceFrom =
  ([x, y]) =>
  (point) =>
    Math.hypot(point[0] - x, point[1] - y);
const numbersAt = (path) => {
  const value = valueAt(draft.recipe(), path);
  return Array.isArray(value) && value.every(Number.isFinite) ? value : undefined;
};
const write = (changes) => draft.change(changes, "handle");

/** @type {(cell: Cell) => Handle[]} */
export function handlesOn(cell) {
  if (!state.project) return [];
  return [
    ...(state.layer === null ? [] : layerHandles(cell)),
    ...(state.showPivot ? [pivotHandle(cell)] : []),
    ...(state.showSlice && canSlice() ? [0, 1, 2, 3].map((side) => borderHandle(cell, side)) : []),
  ];
}

export const canSlice = () => Boolean(state.row) && state.row.path[0] !== "actors";

/** An actor's actions share a pivot, unless one has its own. */
function pivotPath() {
  const { path, kind } = state.row;
  const own = [...path, "pivot"];
  const isShared = kind === "action" && !valueAt(wholeActor(draft.recipe(), path[1]), own.slice(2));
  return isShared ? [...path.slice(0, 2), "pivot"] : own;
}

const recipeScale = () => Number(draft.recipe().scale) || 1;

/** @type {(cell: Cell) => number[]} The picture's size without a filter's padding. A recipe's shares are of this. */
function innerSize({ clip: { written, settings }, picture }) {
  const share = (axis) => Math.min((written.frame[axis] * recipeScale()) / settings.frame[axis], 1);
  return [0, 1].map((axis) => picture[axis + 2] * share(axis));
}

/** @type {(cell: Cell) => number[]} Ahead of the server during a drag. */
function pivotOf(cell) {
  const { clip, picture } = cell;
  const dragged = (!isSettled() && numbersAt(pivotPath())) || clip.written.pivot;
  const lead = innerSize(cell).map((side, axis) => side * (dragged[axis] - clip.written.pivot[axis]));
  return clip.settings.pivot.map((share, axis) => picture[axis] + share * picture[axis + 2] + lead[axis]);
}

/** @type {(context: CanvasRenderingContext2D, camera: Camera, cell: Cell) => void} */
export const drawPivot = (context, camera, cell) =>
  crosshair(context, camera.toScreen([...pivotOf(cell), 0, 0]));

/** @type {(cell: Cell) => Handle} */
function pivotHandle(cell) {
  const path = pivotPath();
  const start = numbersAt(path) ?? cell.clip.written.pivot;
  const assumed = numbersAt(path) ? undefined : start;
  return {
    cursor: "move",
    distanceTo: distanceFrom(pivotOf(cell)),
    draw: (context, camera) => knob(context, camera.toScreen([...pivotOf(cell), 0, 0]), "pivot"),
    drag(shift, isSnapped) {
      const moved = (share, axis) =>
        roundTo(share + shift[axis] / innerSize(cell)[axis], isSnapped ? SNAP.share : 0.001);
      write([{ path, value: start.map(moved), assumed }]);
    },
  };
}

/** @type {(cell: Cell) => Handle[]} One moves it, and one at the end of an arm turns and scales it. */
function layerHandles(cell) {
  const path = [...state.row.path, "layers", state.layer];
  const layer = valueAt(draft.recipe(), path);
  if (!isObject(layer)) return [];
  const unit = innerSize(cell)[1];
  const offset = numbersAt([...path, "offset"]) ?? [0, 0];
  const scale = numbersAt([...path, "scale"]) ?? (Number(layer.scale) || 1);
  const [degrees, size] = [Number(layer.rotationDeg) || 0, Math.abs([scale].flat().at(-1)) || 1];
  const origin = pivotOf(cell).map((value, axis) => value + (axis ? -unit : unit) * offset[axis]);
  const arm = [Math.sin, Math.cos].map((part) => -ARM * unit * size * part((degrees * Math.PI) / 180));
  const tip = origin.map((value, axis) => value + arm[axis]);

  const move = (shift, isSnapped) => {
    const moved = (share, axis) =>
      roundTo(share + shift[axis] / (axis ? -unit : unit), isSnapped ? SNAP.share : 0.001);
    write([{ path: [...path, "offset"], value: offset.map(moved) }]);
  };
  const turn = (shift, isSnapped) => {
    const [x, y] = arm.map((value, axis) => value + shift[axis]);
    const step = isSnapped ? SNAP.scale : 0.01;
    const factor = Math.max(roundTo(Math.hypot(x, y) / (ARM * unit), step), step) / size;
    const grown = (part) => roundTo(part * factor, 0.001);
    const rotation = roundTo((Math.atan2(-x, -y) * 180) / Math.PI, isSnapped ? SNAP.degrees : 1);
    write([
      { path: [...path, "rotationDeg"], value: rotation || undefined },
      { path: [...path, "scale"], value: Array.isArray(scale) ? scale.map(grown) : grown(scale) },
    ]);
  };
  const drawArm = (context, camera) => {
    line(context, camera.toScreen([...origin, ...arm]), "accent");
    for (const point of [origin, tip]) knob(context, camera.toScreen([...point, 0, 0]), "accent");
  };
  return [
    { cursor: "move", distanceTo: distanceFrom(origin), draw: drawArm, drag: move },
    { cursor: "alias", distanceTo: distanceFrom(tip), draw() {}, drag: turn },
  ];
}

/** @type {(cell: Cell, side: number) => Handle} `side` is left, top, right or bottom, from 0. */
function borderHandle({ clip, picture }, side) {
  const [path, axis, inward] = [[...state.row.path, "slice"], side % 2, side < 2 ? 1 : -1];
  // The recipe's pixels are those before any `scale`.
  const scale = recipeScale();
  const magnified = (picture[axis + 2] / clip.settings.frame[axis]) * scale;
  const reported = (clip.slice || [0, 0, 0, 0]).map((border) => Math.round(border / scale));
  const start = numbersAt(path) ?? reported;
  const inset = (isSettled() ? reported : start)[side] * magnified;
  const at = picture[axis] + (side < 2 ? inset : picture[axis + 2] - inset);
  const [from, length] = [picture[1 - axis], picture[3 - axis]];
  const segment = axis ? [from, at, length, 0] : [at, from, 0, length];
  return {
    cursor: axis ? "ns-resize" : "ew-resize",
    distanceTo: (point) =>
      Math.hypot(point[axis] - at, point[1 - axis] - clamp(point[1 - axis], from, from + length)),
    draw(context, camera) {
      const [x, y, width, height] = camera.toScreen(segment);
      line(context, [x, y, width, height], "slice");
      knob(context, [x + width / 2, y + height / 2], "slice");
    },
    drag(shift) {
      const room = Math.round(picture[axis + 2] / magnified) - start[(side + 2) % 4] - 1;
      const value = start.with(
        side,
        clamp(Math.round(start[side] + (inward * shift[axis]) / magnified), 0, room),
      );
      write([{ path, value }]);
    },
  };
}
