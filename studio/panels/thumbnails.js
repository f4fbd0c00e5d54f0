// The list's moving pictures. They are fetched only when nothing else wants the renderer.

import * as api from "../api.js";
import { theme } from "../dom.js";
import { sum } from "../format.js";
import { Sprite } from "../picture/sprite.js";
import { alignByPivot } from "../stage/clip-scene.js";
import { isPreviewBusy } from "../stage/preview.js";
import { frameAt } from "../stage/transport.js";
import { DEFAULT_LIGHT, isSettled, state, watch } from "../state.js";

/** @typedef {{key: string, indices: number[], pictures: ImageBitmap[], done: boolean, failed?: boolean}} Strip */

export const THUMBNAIL_SIDE = Math.round(40 * devicePixelRatio);
const MOST_FRAMES = 24;
const MOST_STRIPS = 256;
const CHUNK_FRAMES = 4;
const CHUNK_PIXELS = 4 * 128 * 128;
const TICK_MS = 1000 / 16;

/** @type {Map<string, Strip>} By clip key, oldest first. */
const strips = new Map();
/** @type {WeakMap<Element, {row: import("../project/rows.js").Row, strip?: Strip, drawn?: ImageBitmap}>} */
const subjects = new WeakMap();
/** @type {Set<Element>} */
const inView = new Set();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
});
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const sprite = new Sprite();
let busy = false;

/** @type {(canvas: HTMLCanvasElement, row: import("../project/rows.js").Row) => void} */
export function showThumbnail(canvas, row) {
  subjects.set(canvas, { ...subjects.get(canvas), row });
  observer.observe(canvas);
}

/** @param {HTMLCanvasElement} canvas */
export function dropThumbnail(canvas) {
  observer.unobserve(canvas);
  inView.delete(canvas);
}

export function startThumbnails() {
  // A failure may have had a passing cause, so each load of the project earns another try.
  watch(["rows"], () => strips.forEach((strip) => strip.failed && strips.delete(strip.key)));
  setInterval(() => {
    if (document.hidden || !isSettled()) return;
    inView.forEach(animate);
    fetchMissing();
  }, TICK_MS);
}

function animate(canvas) {
  const subject = subjects.get(canvas);
  const [clip] = subject.row.clips;
  const newest = strips.get(clip?.key);
  // The old strip plays on until its replacement is whole.
  if (newest?.pictures.length && (newest.done || !subject.strip)) subject.strip = newest;
  if (!subject.strip) return;

  const { indices, pictures } = subject.strip;
  const length = sum(clip.durations);
  const frame = frameAt(clip.durations, stillness.matches ? length / 2 : (performance.now() / 1000) % length);
  const picture = pictures[indices.findLastIndex((index) => index <= frame)] ?? pictures.at(-1);
  if (picture !== subject.drawn) canvas.getContext("2d").drawImage((subject.drawn = picture), 0, 0);
}

async function fetchMissing() {
  if (busy) return;
  busy = true;
  for (let clip; (clip = nextClip());) await extend(stripOf(clip), clip);
  busy = false;
}

function nextClip() {
  if (isPreviewBusy() || !isSettled() || state.baking || !state.online) return undefined;
  const rows = Array.from(inView, (canvas) => subjects.get(canvas).row);
  return rows.find((row) => !row.broken && !strips.get(row.clips[0].key)?.done)?.clips[0];
}

function stripOf({ key, durations }) {
  if (!strips.has(key)) {
    const length = Math.min(durations.length, MOST_FRAMES);
    const indices = Array.from({ length }, (_, i) => Math.floor((i * durations.length) / length));
    strips.set(key, { key, indices, pictures: [], done: false });
    if (strips.size > MOST_STRIPS) strips.delete(strips.keys().next().value);
  }
  return strips.get(key);
}

async function extend(strip, { name, durations, settings }) {
  const { indices, pictures } = strip;
  const affordable = Math.floor(CHUNK_PIXELS / (settings.frame[0] * settings.frame[1]));
  const count = indices.length < durations.length ? 1 : Math.max(Math.min(affordable, CHUNK_FRAMES), 1);
  const query = { edits: state.edits, clip: name, first: indices[pictures.length], count, astc: false };
  const { key, frames = [] } = await api.frames({ ...query, channel: "thumbnails" }).catch((error) => error);
  // Under another key, they are of a file that has just been saved again.
  strip.failed = key !== strip.key || frames.length === 0;
  if (!strip.failed) pictures.push(...frames.map((frame) => shrink(frame, settings)));
  strip.done = strip.failed || pictures.length >= indices.length;
}

function shrink(frame, { frame: nominal, pivot, normalY }) {
  const context = new OffscreenCanvas(THUMBNAIL_SIDE, THUMBNAIL_SIDE).getContext("2d");
  const [width, height] = [Math.max(nominal[0], frame.width), Math.max(nominal[1], frame.height)];
  const side = Math.max(width, height);
  context.scale(THUMBNAIL_SIDE / side, THUMBNAIL_SIDE / side);
  context.fillStyle = theme("ground-dark");
  context.fillRect(0, 0, side, side);
  context.imageSmoothingQuality = "high";
  const place = alignByPivot(frame, pivot, [(side - width) / 2, (side - height) / 2, width, height]);
  sprite.show(frame, { view: "lit", light: DEFAULT_LIGHT, normalY }).draw(context, place);
  return context.canvas.transferToImageBitmap();
}
