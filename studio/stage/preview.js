// Fetches the frames on the stage, one request at a time. Each request is chosen when the one before it ends,
// so it always carries the newest value of a slider, and the values in between are never rendered.
//
// A fluid comes in three passes: the playhead's frame on a coarse grid, then all frames so, and then all exactly.
// Where the server has kept the simulation, the first two are exact already.

import * as api from "../api.js";
import { isSettled, state, update, watch } from "../state.js";
import {
  currentFrame,
  forgetExcess,
  framesThatFit,
  indexOf,
  isStuck,
  orderOf,
  tracks,
  versionOf,
} from "./tracks.js";

/**
 * @typedef {import("./tracks.js").Track} Track
 * @typedef {{track: Track, first: number, count: number, coarse: boolean}} Chunk
 */

const CHUNK_BYTES = 4 << 20;
const CHUNK_FRAMES = 4;
/** During a drag, a frame is left to finish, or none ever would. One that takes longer than this is not. */
const PATIENCE_MS = 600;

/** @type {{track: Track, order: string, isOfDraft: boolean, began: number, control: AbortController} | null} */
let running = null;
let clock = 0;

export function startPreview() {
  watch(["row", "edits", "loadedEdits", "frame", "online", "tab"], follow);
  watch(["encoding", "codec", "target", "view", "showBlend"], follow);
}

export const isPreviewBusy = () => running !== null;

/** @returns {boolean} Whether the stage has all that it is going to get for the draft. */
export const isPreviewDone = () => isSettled() && (state.row?.id ?? null) === state.selected && !nextChunk();

async function follow() {
  if (running) return isObsolete() && running.control.abort();
  for (let chunk; (chunk = nextChunk());) await fetchChunk(chunk);
}

function isObsolete() {
  const track = tracks().find(({ reel }) => reel === running.track.reel);
  if (!track) return true;
  if (JSON.stringify(orderOf(track)) === running.order) return false;
  return !running.isOfDraft || performance.now() - running.began > PATIENCE_MS;
}

/** @returns {Chunk | null} Directions take turns, so that they fill in together. */
function nextChunk() {
  if (state.row?.id !== state.selected || state.tab !== "clip") return null;
  // Vectors need the whole clip, which is too much for a drag.
  if (state.view === "motion" && !isSettled()) return null;
  const waiting = tracks()
    .filter((track) => !isStuck(track))
    .sort((a, b) => a.reel.usedAt - b.reel.usedAt);
  const reach = isSettled() ? framesThatFit() : 1;
  for (const coarse of isSettled() ? [true, false] : [true]) {
    const needs = waiting.map((track) => ({ track, ...missingFrames(track, reach, coarse) }));
    const [need] = needs.filter(({ missing }) => missing.length > 0).sort((a, b) => a.distance - b.distance);
    if (need) return { track: need.track, coarse, ...rangeOf(need, coarse) };
  }
  return null;
}

/** @type {(track: Track, reach: number, mayBeCoarse: boolean) => {missing: number[], distance: number}} Nearest first. */
function missingFrames(track, reach, mayBeCoarse) {
  const [{ length }, playhead, order] = [track.clip.durations, indexOf(track), orderOf(track)];
  const missing = Array.from(
    { length: Math.min(length, reach) },
    (_, ahead) => (playhead + ahead) % length,
  ).filter((index) => {
    const frame = track.reel.find(index, order);
    return !frame || (frame.coarse && !mayBeCoarse);
  });
  return { missing, distance: (missing[0] - playhead + length) % length };
}

/** @type {(need: {track: Track, missing: number[], distance: number}, coarse: boolean) => {first: number, count: number}} */
function rangeOf({ track, missing, distance }, coarse) {
  const needsMotion = orderOf(track).maps.includes("motion");
  const isFirstLook =
    coarse && distance === 0 && !needsMotion && missing.length === track.clip.durations.length;
  // A simulation starts again for each request, and vectors are found for the whole clip.
  const isWhole = needsMotion || (track.clip.simulated && !isFirstLook);
  const fits = framesThatFit() >= track.clip.durations.length;
  if (isWhole && fits)
    return { first: Math.min(...missing), count: Math.max(...missing) - Math.min(...missing) + 1 };

  const affordable = track.clip.simulated ? 1 : Math.floor(CHUNK_BYTES / (track.reel.frameBytes || Infinity));
  const most = isWhole ? missing.length : Math.min(CHUNK_FRAMES, affordable);
  let count = 1;
  while (count < most && missing[count] === missing[0] + count) count++;
  return { first: missing[0], count };
}

/** @param {Chunk} chunk */
async function fetchChunk({ track, first, count, coarse }) {
  const { clip, codec, reel } = track;
  const [{ version, maps }, control, isOfDraft] = [orderOf(track), new AbortController(), !isSettled()];
  const order = JSON.stringify({ version, maps });
  running = { track, order, isOfDraft, began: performance.now(), control };
  const query = {
    edits: state.edits,
    clip: clip.name,
    first,
    count,
    coarse,
    maps,
    codec,
    target: state.target,
  };
  let problems = [];
  try {
    for await (const reply of api.frames({ ...query, channel: "stage" }, control.signal)) {
      problems = reply.problems;
      receive(track, reply.frames, [versionOf(reply.key), ...(isOfDraft ? [version] : [])], maps);
    }
  } catch (failure) {
    if (!(failure instanceof api.Failure)) throw failure;
    problems = failure.problems;
  }
  // Another key than the one asked for means that a file has just been saved, and a reload is on its way.
  const arrived = reel.find(first, { version, maps });
  const isError = problems.some(({ severity }) => severity === "error");
  if (!control.signal.aborted)
    reel.outcome = { order, problems, failed: isError || !arrived || (!coarse && arrived.coarse) };
  reel.usedAt = ++clock;
  running = null;
  forgetExcess();
  update({ arrivals: state.arrivals + 1 });
}

function receive(track, frames, versions, maps) {
  track.reel.store(frames, versions, maps);
  const isStaged = state.row?.clips.includes(track.clip);
  const atPlayhead = isStaged && currentFrame(track, indexOf(track));
  track.reel.latest = atPlayhead || frames[0] || track.reel.latest;
  update({ arrivals: state.arrivals + 1 });
}
