// Which pictures of the selected row go on the stage, and where.

import { durationsOf, state } from "../state.js";
import { tracks, visibleFrame } from "./preview.js";

/**
 * @typedef {object} Slot
 * @property {import("../api.js").Clip} clip
 * @property {boolean} astc
 * @property {import("../api.js").Frame | undefined} frame
 * @property {number | null} index Null if it follows the playhead.
 * @property {number[]} place A column and a row.
 */

/** The columns and rows of the compass. Its middle stays empty. */
const COMPASS = {
  nw: [0, 0],
  n: [1, 0],
  ne: [2, 0],
  w: [0, 1],
  e: [2, 1],
  sw: [0, 2],
  s: [1, 2],
  se: [2, 2],
};
/** Every picture is shaded again when the light moves. */
const MOST_PICTURES = 256;
const MOST_PIXELS = 1 << 23;

export function canShowAllFrames() {
  const { length } = durationsOf(state.row);
  if (length < 2) return false;
  const { clips } = state.row;
  const [width, height] = clips[0].settings.frame;
  return length * clips.length <= Math.min(MOST_PICTURES, MOST_PIXELS / (width * height));
}

/** @returns {Slot[]} */
export function arrange() {
  return state.showAllFrames && canShowAllFrames() ? allFrames() : atPlayhead();
}

/** Each encoding has a block of directions, and the blocks stand side by side. */
function atPlayhead() {
  const clips = state.row?.clips ?? [];
  const isCompass = clips.length > 2 && clips.every(({ direction }) => Object.hasOwn(COMPASS, direction));
  const columns = isCompass ? 3 : squareSide(clips.length);
  return tracks().map((track, i) => {
    const [column, row] = isCompass ? COMPASS[track.clip.direction] : wrap(i % clips.length, columns);
    const block = Math.floor(i / clips.length);
    return { ...track, frame: visibleFrame(track), index: null, place: [column + block * columns, row] };
  });
}

/** The same frame of each direction and encoding is stacked in one column. */
function allFrames() {
  const durations = durationsOf(state.row);
  const staged = tracks();
  const columns = Math.min(squareSide(durations.length * staged.length), durations.length);
  return staged.flatMap((track, i) =>
    durations.map((_, index) => {
      const [column, band] = wrap(index, columns);
      return { ...track, frame: track.reel.at(index), index, place: [column, band * staged.length + i] };
    }),
  );
}

const squareSide = (count) => Math.ceil(Math.sqrt(count));
const wrap = (index, columns) => [index % columns, Math.floor(index / columns)];
