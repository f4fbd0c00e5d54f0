// What the stage wants from the server, and what it has. A track is one clip in one encoding.

import { sum } from "../format.js";
import { valueAt } from "../project/edits.js";
import { timelineOf } from "../project/rows.js";
import { isSettled, state, watch } from "../state.js";
import { Reel } from "./reel.js";
import { mapsToAskFor } from "./views.js";

/**
 * @typedef {import("../api.js").Frame} Frame
 * @typedef {{clip: import("../api.js").Clip, codec?: string, reel: Reel}} Track With no codec, it is the source.
 * @typedef {"exact" | "coarse" | "old" | "other"} Standing An old frame is from before an edit, and another stands in.
 */

const MEMORY_BYTES = 384 << 20;

/** @type {Map<string, Reel>} */
const reels = new Map();

export function startTracks() {
  // A failure may have had a passing cause, so each load of the project earns another try.
  watch(["problems"], () => reels.forEach((reel) => reel.outcome?.failed && (reel.outcome = undefined)));
}

/** @returns {Track[]} */
export function tracks() {
  const codecs = { source: [undefined], blocks: [state.codec], both: [undefined, state.codec] }[
    state.encoding
  ];
  return codecs.flatMap((codec) =>
    (state.row?.clips ?? []).map((clip) => {
      const id = JSON.stringify([state.target, codec, clip.name]);
      if (!reels.has(id)) reels.set(id, new Reel());
      return { clip, codec, reel: reels.get(id) };
    }),
  );
}

/** @type {(key: string) => string} A clip's key says nothing of what a target changes. */
export const versionOf = (key) =>
  state.target ? key + JSON.stringify(valueAt(state.project.recipe, ["targets", state.target])) : key;

/**
 * Until the project is loaded with the draft, the clip's key is not known, and the draft stands for it.
 * @type {(track: Track) => import("./reel.js").Order}
 */
export const orderOf = ({ clip }) => ({
  version: isSettled() ? versionOf(clip.key) : JSON.stringify(state.edits),
  maps: mapsToAskFor(),
});

/** @type {(track: Track, step?: number) => number} Its frame at a step of the row's timeline. */
export const indexOf = ({ clip }, step = state.frame) => timelineOf(state.row).frameOf(clip, step).index;

/** @type {(track: Track, index: number) => Frame | undefined} */
export const currentFrame = (track, index) => track.reel.find(index, orderOf(track));

/** @type {(track: Track, index: number) => {frame: Frame | undefined, standing: Standing}} The best that there is. */
export function pictureOf(track, index) {
  const { reel } = track;
  const current = currentFrame(track, index);
  if (current) return { frame: current, standing: current.coarse ? "coarse" : "exact" };
  // During a drag, the newest picture says more than an older one of the right frame.
  const frame = isSettled() || isStuck(track) ? (reel.at(index) ?? reel.latest) : reel.latest;
  return { frame, standing: frame?.index === index ? "old" : "other" };
}

/** @type {(step: number, staged: Track[]) => "exact" | "coarse" | "missing"} The worst among the tracks. */
export function standingAt(step, staged) {
  const frames = staged.map((track) => currentFrame(track, indexOf(track, step)));
  if (frames.includes(undefined)) return "missing";
  return frames.some(({ coarse }) => coarse) ? "coarse" : "exact";
}

const outcomeOf = (track) =>
  track.reel.outcome?.order === JSON.stringify(orderOf(track)) ? track.reel.outcome : null;

/** @type {(track: Track) => boolean} Whether asking for its frames is of no use for now. */
export const isStuck = (track) =>
  (state.row.broken && isSettled()) || Boolean(outcomeOf(track)?.failed) || !state.online;

/** @returns {import("../api.js").Problem[]} What went wrong in rendering the selected row. */
export const renderProblems = () => tracks().flatMap((track) => outcomeOf(track)?.problems ?? []);

/** @returns {number} How many frames of each track there is room for. */
export function framesThatFit() {
  const bytes = sum(tracks().map(({ reel }) => reel.frameBytes));
  return Math.max(2, Math.floor(MEMORY_BYTES / bytes));
}

/** A clip too big to hold keeps the frames ahead of the playhead, and other clips share what room is left. */
export function forgetExcess() {
  const [staged, reach] = [tracks(), framesThatFit()];
  let bytes = 0;
  for (const track of staged) {
    const [{ length }, playhead] = [track.clip.durations, indexOf(track)];
    track.reel.keepOnly((index) => index < length && (index - playhead + length) % length < reach);
    bytes += track.reel.bytes;
  }
  for (const [id, reel] of [...reels].sort(([, a], [, b]) => b.usedAt - a.usedAt)) {
    if (!staged.some((track) => track.reel === reel) && (bytes += reel.bytes) > MEMORY_BYTES)
      reels.delete(id);
  }
}
