// Playback, and the timeline under the stage.

import { byId, onDrag, painter, theme } from "../dom.js";
import { clamp } from "../format.js";
import { timelineOf } from "../project/rows.js";
import { isSettled, state, update, watch } from "../state.js";
import { showsBlend } from "./arrangement.js";
import { isStuck, standingAt, tracks } from "./tracks.js";

/** A longer gap means that the tab was hidden, and is not worth catching up on. */
const LONGEST_TICK_SECONDS = 0.25;

const canvas = byId("timeline");

/**
 * Pauses on a step. Either end wraps round to the other.
 * @param {number} step
 */
export function goToFrame(step) {
  const { length } = timelineOf(state.row);
  if (length > 0) update({ playing: false, frame: (step + length) % length, phase: 0 });
}

export function startTransport() {
  const repaint = painter(canvas, paintTimeline);
  watch(["row", "frame", "phase", "arrivals", "edits", "loadedEdits"], repaint);
  watch(["encoding", "codec", "target", "view", "showBlend"], repaint);
  watch(["row", "frame"], showPosition);
  watch(["showBlend"], () => update({ phase: 0 }));
  onDrag(canvas, ({ offsetX }) => {
    const timeline = timelineOf(state.row);
    if (timeline.length === 0) return;
    const { index, phase } = timeline.stepAt(clamp(offsetX / canvas.clientWidth, 0, 1) * timeline.seconds);
    update({ playing: false, frame: index, phase: showsBlend() ? phase : 0 });
  });
  byId("speed").onchange = ({ target }) => update({ speed: target.value });
  play();
}

/** Playback waits for a frame that is on its way, so a simulation plays as it is computed. */
function isAwaited(step) {
  const staged = tracks().filter((track) => !isStuck(track));
  return isSettled() && standingAt(step, staged) === "missing";
}

function play() {
  let before = 0;
  let owed = 0;
  requestAnimationFrame(function tick(now) {
    const { durations, length } = timelineOf(state.row);
    if (state.playing && state.tab === "clip" && length > 1) {
      let { frame } = state;
      owed += Math.min((now - before) / 1000, LONGEST_TICK_SECONDS) * Number(state.speed);
      for (; owed >= durations[frame] && !isAwaited((frame + 1) % length); frame = (frame + 1) % length) {
        owed -= durations[frame];
      }
      owed = Math.min(owed, durations[frame]);
      update({ frame, phase: showsBlend() ? (owed / durations[frame]) % 1 : 0 });
    } else {
      owed = 0;
    }
    before = now;
    requestAnimationFrame(tick);
  });
}

function showPosition() {
  const timeline = timelineOf(state.row);
  const { length, seconds } = timeline;
  byId("position").textContent = length ? `${state.frame + 1} / ${length}` : "";
  byId("time").textContent = length
    ? `${timeline.timeOf(state.frame).toFixed(2)} / ${seconds.toFixed(2)} s`
    : "";
  Object.assign(canvas, { ariaValueNow: state.frame + 1, ariaValueMax: length });
}

/** A block for each step, as wide as it is long, and dim until it is up to date. */
function paintTimeline(context, width, height) {
  context.clearRect(0, 0, width, height);
  const [timeline, staged] = [timelineOf(state.row), tracks()];
  const gap = width / timeline.length > 6 ? Math.round(2 * devicePixelRatio) : 0;
  const colors = {
    exact: theme("frame-ready"),
    coarse: theme("frame-coarse"),
    missing: theme("frame-waiting"),
  };
  const inset = Math.round(height / 5);
  const edge = (step, phase) => Math.round((timeline.timeOf(step, phase) * width) / timeline.seconds);
  for (let step = 0; step < timeline.length; step++) {
    const [left, right] = [edge(step, 0), edge(step, 1) - gap];
    context.fillStyle = colors[standingAt(step, staged)];
    context.fillRect(left, inset, right - left, height - 2 * inset);
  }
  // A still picture has no playhead.
  if (timeline.length <= 1) return;
  const left = edge(state.frame, state.phase);
  context.fillStyle = theme("accent");
  context.fillRect(
    left - 1,
    0,
    showsBlend() ? 3 * devicePixelRatio : edge(state.frame, 1) - gap - left + 2,
    height,
  );
}
