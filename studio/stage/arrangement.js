// Which pictures of the selected row go on the stage, and where.

import { codecName } from "../format.js";
import { timelineOf } from "../project/rows.js";
import { state } from "../state.js";
import { currentFrame, pictureOf, tracks } from "./tracks.js";

/**
 * @typedef {import("../api.js").Frame} Frame
 * @typedef {object} Slot
 * @property {import("../api.js").Clip} clip
 * @property {number} index The frame that belongs here.
 * @property {Frame | undefined} frame
 * @property {import("./tracks.js").Standing} standing
 * @property {{next: Frame, phase: number}} [blend]
 * @property {number | null} step Null if it follows the playhead.
 * @property {string} label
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

const longest = () => Math.max(0, ...(state.row?.clips ?? []).map(({ durations }) => durations.length));

export const isAnimated = () => longest() > 1;

export function canShowAllFrames() {
  if (!isAnimated()) return false;
  const { clips } = state.row;
  const [width, height] = clips[0].settings.frame;
  return longest() * clips.length <= Math.min(MOST_PICTURES, MOST_PIXELS / (width * height));
}

const showsAllFrames = () => state.showAllFrames && canShowAllFrames();
export const showsBlend = () => state.showBlend && isAnimated() && !showsAllFrames();

/** @returns {Slot[]} */
export const arrange = () => (showsAllFrames() ? allFrames() : atPlayhead());

/** Each encoding has a block of clips, and the blocks stand side by side. Blended ones go beside or under them. */
function atPlayhead() {
  const clips = state.row?.clips ?? [];
  const isCompass = clips.length > 2 && clips.every(({ direction }) => Object.hasOwn(COMPASS, direction));
  const columns = isCompass ? 3 : squareSide(clips.length);
  const rows = isCompass ? 3 : Math.ceil(clips.length / columns);
  const timeline = timelineOf(state.row);
  const isMixed = clips.some(({ durations }) => durations.length !== timeline.length);

  return tracks().flatMap((track, i) => {
    const { clip } = track;
    const [column, row] = isCompass ? COMPASS[clip.direction] : wrap(i % clips.length, columns);
    const place = [column + Math.floor(i / clips.length) * columns, row];
    const { index, phase } = timeline.frameOf(clip, state.frame, state.phase);
    const count = isMixed && `${index + 1} / ${clip.durations.length}`;
    const picture = pictureOf(track, index);
    if (picture.standing !== "other") track.reel.latest = picture.frame;
    const slot = { clip, index, ...picture, step: null, place, label: labelOf(track, count) };
    if (!showsBlend()) return [slot];

    const following = clip.settings.loop ? (index + 1) % clip.durations.length : index + 1;
    const next = currentFrame(track, index) && currentFrame(track, following);
    return [
      { ...slot, label: labelOf(track, count, "Plain") },
      {
        ...slot,
        blend: next && phase > 0 ? { next, phase } : undefined,
        label: labelOf(track, count, "Blended"),
        place: state.encoding === "both" ? [place[0], row + rows] : [place[0] + columns, row],
      },
    ];
  });
}

/** The same frame of each clip and encoding is stacked in one column. */
function allFrames() {
  const staged = tracks();
  const columns = Math.min(squareSide(longest() * staged.length), longest());
  return staged.flatMap((track, i) =>
    track.clip.durations.map((_, index) => {
      const [column, band] = wrap(index, columns);
      const picture = pictureOf(track, index);
      return {
        clip: track.clip,
        index,
        ...(picture.standing === "other"
          ? { frame: track.reel.at(index), standing: /** @type {const} */ ("old") }
          : picture),
        step: timelineOf(state.row).stepOf(track.clip, index),
        label: labelOf(track, index + 1),
        place: [column, band * staged.length + i],
      };
    }),
  );
}

/** @type {(track: import("./tracks.js").Track, ...more: unknown[]) => string} */
function labelOf({ clip, codec, reel }, ...more) {
  const name = clip.direction?.toUpperCase() ?? (state.row.clips.length > 1 && clip.name);
  const codecs = [...new Set(Object.values(reel.latest?.codecs ?? {}))]
    .filter(Boolean)
    .map(codecName)
    .join(", ");
  const encoding = state.encoding !== "source" && (codec ? codecs || "Blocks" : "Source");
  return [name, encoding, ...more].filter(Boolean).join(" · ");
}

const squareSide = (count) => Math.ceil(Math.sqrt(count));
const wrap = (index, columns) => [index % columns, Math.floor(index / columns)];
