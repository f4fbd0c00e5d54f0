// Fetches the frames on the stage, one request at a time. Each request is chosen when the one before it ends,
// so it always carries the newest value of a slider, and the values in between are never rendered.

import * as api from "../api.js";
import { durationsOf, isSettled, state, update, watch } from "../state.js";
import { Reel } from "./reel.js";

/** @typedef {{clip: import("../api.js").Clip, astc: boolean, reel: Reel}} Track */

const MEMORY_BYTES = 384 << 20;
const CHUNK_BYTES = 4 << 20;
const CHUNK_FRAMES = 4;
const ENCODINGS = { source: [false], astc: [true], both: [false, true] };

/** @type {Map<string, Reel>} */
const reels = new Map();
let busy = false;
let clock = 0;

export function startPreview() {
  // A failure may have had a passing cause, so each load of the project earns another try.
  watch(["rows"], () => reels.forEach((reel) => reel.outcome?.failed && (reel.outcome = undefined)));
  watch(["row", "edits", "loadedEdits", "frame", "encoding", "online"], fetchMissing);
}

export const isPreviewBusy = () => busy;

/** @returns {boolean} Whether the stage has all that it is going to get for the draft. */
export const isPreviewDone = () => isSettled() && state.row?.id === state.selected && !nextChunk();

/** @returns {Track[]} One for each picture on the stage. */
export function tracks() {
  return ENCODINGS[state.encoding].flatMap((astc) =>
    (state.row?.clips ?? []).map((clip) => {
      const id = `${astc} ${clip.name}`;
      if (!reels.has(id)) reels.set(id, new Reel());
      return { clip, astc, reel: reels.get(id) };
    }),
  );
}

/**
 * @param {Track} track
 * @returns {import("../api.js").Frame | undefined} The best picture there is for the playhead.
 */
export function visibleFrame(track) {
  const { reel } = track;
  if (isCurrent(track, state.frame) || isStuck(track)) reel.latest = reel.at(state.frame) ?? reel.latest;
  return reel.latest;
}

/** @type {(track: Track, index: number) => boolean} */
export const isCurrent = (track, index) => track.reel.has(index, versionOf(track));

/** @returns {import("../api.js").Problem[]} What went wrong in rendering the selected row. */
export const renderProblems = () => tracks().flatMap((track) => outcomeOf(track)?.problems ?? []);

// Until the project is loaded with the draft, the clip's key is not known, and the draft stands for it.
const versionOf = ({ clip }) => (isSettled() ? clip.key : JSON.stringify(state.edits));
const outcomeOf = (track) => (track.reel.outcome?.version === versionOf(track) ? track.reel.outcome : null);
const isStuck = (track) => (state.row.broken && isSettled()) || outcomeOf(track)?.failed || !state.online;

async function fetchMissing() {
  if (busy) return;
  busy = true;
  for (let chunk; (chunk = nextChunk());) {
    await fetchChunk(chunk);
    forgetExcess();
    update({ arrivals: state.arrivals + 1 });
  }
  busy = false;
}

/** The missing frames nearest the playhead. Directions take turns, so that they fill in together. */
function nextChunk() {
  if (state.row?.id !== state.selected) return null;
  const waiting = tracks()
    .filter((track) => !isStuck(track))
    .sort((a, b) => a.reel.usedAt - b.reel.usedAt);
  const length = durationsOf(state.row).length;
  const reach = isSettled() ? Math.min(length, framesThatFit()) : 1;
  for (let ahead = 0; ahead < reach; ahead++) {
    const first = (state.frame + ahead) % length;
    const track = waiting.find((track) => !isCurrent(track, first));
    if (!track) continue;
    const affordable = Math.floor(CHUNK_BYTES / (track.reel.frameBytes || Infinity));
    const most = Math.min(CHUNK_FRAMES, affordable, reach - ahead, length - first);
    let count = 1;
    while (count < most && !isCurrent(track, first + count)) count++;
    return { track, first, count, isVisible: ahead === 0 };
  }
  return null;
}

async function fetchChunk({ track, first, count, isVisible }) {
  const { clip, astc, reel } = track;
  const version = versionOf(track);
  const query = { edits: state.edits, clip: clip.name, first, count, astc, channel: "stage" };
  const { key, frames = [], problems } = await api.frames(query).catch((failure) => failure);
  const isOfDraft = version !== clip.key;
  reel.store(frames, isOfDraft ? [key, version] : [key]);
  // Another key than the one asked for means that a file has just been saved, and a reload is on its way.
  reel.outcome = { version, problems, failed: frames.length === 0 || !reel.has(first, version) };
  reel.usedAt = ++clock;
  if (isVisible) reel.latest = frames[0] ?? reel.latest;
}

function framesThatFit() {
  const bytes = tracks().reduce((sum, { reel }) => sum + reel.frameBytes, 0);
  return Math.max(1, Math.floor(MEMORY_BYTES / bytes));
}

/** A clip too big to hold keeps the frames ahead of the playhead, and other clips share what room is left. */
function forgetExcess() {
  const length = durationsOf(state.row).length;
  const reach = framesThatFit();
  const staged = tracks().map(({ reel }) => reel);
  let bytes = 0;
  for (const reel of staged) {
    reel.keepOnly((index) => index < length && (index - state.frame + length) % length < reach);
    bytes += reel.bytes;
  }
  for (const [id, reel] of [...reels].sort(([, a], [, b]) => b.usedAt - a.usedAt)) {
    if (!staged.includes(reel) && (bytes += reel.bytes) > MEMORY_BYTES) reels.delete(id);
  }
}
