// Playback, and the timeline under the stage.

import { byId, onDrag, painter, theme } from "../dom.js";
import { clamp, sum } from "../format.js";
import { durationsOf, state, update, watch } from "../state.js";
import { isCurrent, tracks } from "./preview.js";

/** A longer gap means that the tab was hidden, and is not worth catching up on. */
const LONGEST_TICK_SECONDS = 0.25;

const timeline = byId("timeline");

/**
 * Pauses on a frame. Either end wraps round to the other.
 * @param {number} index
 */
export function goToFrame(index) {
  const { length } = durationsOf(state.row);
  if (length > 0) update({ playing: false, frame: (index + length) % length });
}

/** @type {(durations: number[], seconds: number) => number} */
export function frameAt(durations, seconds) {
  let end = 0;
  const index = durations.findIndex((duration) => (end += duration) > seconds);
  return index < 0 ? durations.length - 1 : index;
}

export function startTransport() {
  watch(["row", "frame", "arrivals", "encoding", "edits", "loadedEdits"], painter(timeline, paintTimeline));
  watch(["row", "frame"], showPosition);
  onDrag(timeline, ({ offsetX }) => {
    const durations = durationsOf(state.row);
    goToFrame(frameAt(durations, clamp(offsetX / timeline.clientWidth, 0, 1) * sum(durations)));
  });
  play();
}

function play() {
  let before = 0;
  let owed = 0;
  requestAnimationFrame(function tick(now) {
    const durations = durationsOf(state.row);
    if (state.playing && state.tab === "clip" && durations.length > 1) {
      let { frame } = state;
      owed += Math.min((now - before) / 1000, LONGEST_TICK_SECONDS) * Number(state.speed);
      for (; owed >= durations[frame]; frame = (frame + 1) % durations.length) owed -= durations[frame];
      update({ frame });
    } else {
      owed = 0;
    }
    before = now;
    requestAnimationFrame(tick);
  });
}

function showPosition() {
  const durations = durationsOf(state.row);
  const { length } = durations;
  const seconds = (frames) => sum(durations.slice(0, frames)).toFixed(2);
  byId("position").textContent = length ? `${state.frame + 1} / ${length}` : "";
  byId("time").textContent = length ? `${seconds(state.frame)} / ${seconds(length)} s` : "";
  Object.assign(timeline, { ariaValueNow: state.frame + 1, ariaValueMax: length });
}

/** A block for each frame, as wide as it is long, and dim until it is up to date. */
function paintTimeline(context, width, height) {
  context.clearRect(0, 0, width, height);
  const durations = durationsOf(state.row);
  const staged = tracks();
  const scale = width / sum(durations);
  const gap = width / durations.length > 6 ? Math.round(2 * devicePixelRatio) : 0;
  const [ready, waiting, accent] = ["frame-ready", "frame-waiting", "accent"].map(theme);
  const inset = Math.round(height / 5);
  let start = 0;
  for (const [index, duration] of durations.entries()) {
    const left = Math.round(start * scale);
    const span = Math.round((start += duration) * scale) - left - gap;
    context.fillStyle = staged.every((track) => isCurrent(track, index)) ? ready : waiting;
    context.fillRect(left, inset, span, height - 2 * inset);
    if (index !== state.frame) continue;
    context.fillStyle = accent;
    context.fillRect(left - 1, 0, span + 2, height);
  }
}
