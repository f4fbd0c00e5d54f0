// The moving pictures of the list and the finder. They are fetched one at a time, when the stage does not want the renderer.

import * as api from "../api.js";
import { element, theme } from "../dom.js";
import { alignByPivot, Sprite } from "../picture/sprite.js";
import { Timeline } from "../project/timeline.js";
import { isPreviewBusy } from "../stage/preview.js";
import { DEFAULT_LIGHT, isSettled, state, watch } from "../state.js";

/**
 * @typedef {import("./subjects.js").Subject} Subject
 * @typedef {{pictures: {index: number, image: ImageBitmap}[], timeline?: Timeline, done: boolean, failed?: boolean}} Strip
 * @typedef {{subject: Subject | null, strip?: Strip, drawn?: ImageBitmap}} Showing
 */

const MOST_FRAMES = 24;
const MOST_STRIPS = 256;
const TICK_MS = 1000 / 16;

/** @type {Map<string, Strip>} By key and size, oldest first. */
const strips = new Map();
/** @type {WeakMap<Element, Showing>} */
const showings = new WeakMap();
/** @type {Set<HTMLCanvasElement>} */
const inView = new Set();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries)
    inView[isIntersecting ? "add" : "delete"](/** @type {any} */ (target));
});
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const sprite = new Sprite();
/** @type {{canvas: HTMLCanvasElement, control: AbortController} | null} */
let running = null;

/** @type {(side: number) => HTMLCanvasElement} */
export const thumbnail = (side) =>
  element("canvas", {
    width: Math.round(side * devicePixelRatio),
    height: Math.round(side * devicePixelRatio),
  });

/** @type {(canvas: HTMLCanvasElement, subject: Subject | null) => void} With no subject, it keeps what it has. */
export function showThumbnail(canvas, subject) {
  showings.set(canvas, { ...showings.get(canvas), subject });
  observer.observe(canvas);
}

/** @param {HTMLCanvasElement} canvas */
export function dropThumbnail(canvas) {
  observer.unobserve(canvas);
  inView.delete(canvas);
}

export function startThumbnails() {
  // A failure may have had a passing cause, so each load of the project earns another try.
  watch(["problems"], () => strips.forEach((strip, id) => strip.failed && strips.delete(id)));
  watch(["edits", "selected", "baking"], () => running?.control.abort());
  setInterval(() => {
    if (document.hidden || !isSettled()) return;
    inView.forEach(animate);
    if (!running) fetchMissing();
    else if (!isWanted(running.canvas)) running.control.abort();
  }, TICK_MS);
}

const stripId = (canvas) => `${canvas.width} ${showings.get(canvas).subject?.key}`;

function animate(canvas) {
  const showing = showings.get(canvas);
  const newest = strips.get(stripId(canvas));
  // The old strip plays on until its replacement is whole.
  if (newest?.pictures.length && (newest.done || !showing.strip)) showing.strip = newest;
  if (!showing.strip) return;

  const { timeline, pictures } = showing.strip;
  const { index } = timeline.stepAt(
    stillness.matches ? timeline.seconds / 2 : (performance.now() / 1000) % timeline.seconds,
  );
  const { image } = pictures.findLast((picture) => picture.index <= index) ?? pictures[0];
  if (image !== showing.drawn) canvas.getContext("2d").drawImage((showing.drawn = image), 0, 0);
}

/** While the finder is open, only its own are wanted, and they need not wait for the stage behind it. */
function isWanted(canvas) {
  const { subject } = showings.get(canvas);
  if (!subject || !inView.has(canvas) || !isSettled() || state.baking || !state.online) return false;
  return subject.isSample || (!isPreviewBusy() && !document.querySelector("#finder[open]"));
}

async function fetchMissing() {
  const isFirst = (a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
  const isSlow = (canvas) => Number(strips.has(stripId(canvas)));
  const next = () =>
    [...inView]
      .filter((canvas) => isWanted(canvas) && !strips.get(stripId(canvas))?.done)
      .sort((a, b) => isSlow(a) - isSlow(b) || isFirst(a, b))[0];
  for (let canvas; (canvas = next());) {
    running = { canvas, control: new AbortController() };
    await extend(canvas, running.control.signal);
    running = null;
  }
}

/** @type {(canvas: HTMLCanvasElement, signal: AbortSignal) => Promise<void>} */
async function extend(canvas, signal) {
  const [id, { subject }] = [stripId(canvas), showings.get(canvas)];
  const isNew = !strips.has(id);
  if (isNew) strips.set(id, { pictures: [], done: false });
  if (strips.size > MOST_STRIPS) strips.delete(strips.keys().next().value);
  const strip = strips.get(id);
  try {
    const { edits, clip } = await subject.prepare();
    // Simulations are slow, so they go after all the others.
    if (clip.simulated && isNew) return;
    strip.timeline = new Timeline([clip]);
    const stride = Math.ceil(clip.durations.length / MOST_FRAMES);
    const start = (strip.pictures.at(-1)?.index ?? -stride) + stride;
    const isOneRequest = stride === 1 || clip.simulated;
    for (let first = start; first < clip.durations.length; first += isOneRequest ? Infinity : stride) {
      const count = isOneRequest ? clip.durations.length - first : 1;
      const query = { edits, clip: clip.name, first, count, coarse: true, channel: "thumbnails" };
      for await (const { frames } of api.frames(query, signal)) {
        const kept = frames.filter(({ index }) => index % stride === 0);
        strip.pictures.push(
          ...kept.map((frame) => ({
            index: frame.index,
            image: shrink(frame, clip, canvas.width, subject.ground),
          })),
        );
      }
    }
    strip.pictures.sort((a, b) => a.index - b.index);
    strip.done = true;
  } catch (failure) {
    if (!(failure instanceof api.Failure)) throw failure;
    strip.done = strip.failed = !signal.aborted;
  }
}

/** @type {(frame: api.Frame, clip: api.Clip, side: number, ground?: string) => ImageBitmap} */
function shrink(frame, { settings: { normalY } }, side, ground = "dark") {
  const context = new OffscreenCanvas(side, side).getContext("2d");
  const longest = Math.max(frame.width, frame.height);
  context.scale(side / longest, side / longest);
  context.fillStyle = theme(`ground-${ground}`);
  context.fillRect(0, 0, longest, longest);
  context.imageSmoothingQuality = "high";
  sprite
    .show(frame, { view: "lit", light: DEFAULT_LIGHT, normalY })
    .draw(context, alignByPivot(frame, [0.5, 0.5], [0, 0, longest, longest]));
  return context.canvas.transferToImageBitmap();
}
