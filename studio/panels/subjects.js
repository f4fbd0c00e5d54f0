// What a thumbnail shows, and how to ask the server for it.

import * as api from "../api.js";
import { state } from "../state.js";

/**
 * @typedef {object} Subject
 * @property {string} key Changes whenever its pictures would.
 * @property {boolean} [isSample] Whether it is not in the recipe.
 * @property {"dark" | "light"} [ground]
 * @property {() => Promise<{edits: api.Edit[], clip: api.Clip}>} prepare
 */

/** The name under which something is tried out. It is only ever in a request. */
const SAMPLE = "~sample";
const SAMPLE_SIDE = 112;
const SAMPLE_FRAMES = 16;
/** What a filter is tried on. */
const FILTERED = { effect: "fury", frames: 8 };

/** @type {(clip: api.Clip, side: number) => api.Edit[]} Renders it no larger than it is shown. */
function shrinking({ settings }, side) {
  const scale = ((Number(state.project.recipe.scale) || 1) * side) / Math.max(...settings.frame);
  return side < Math.max(...settings.frame) ? [{ path: ["scale"], value: Math.max(scale, 0.01) }] : [];
}

/** @type {(row: import("../project/rows.js").Row) => Subject | null} */
export function subjectOfRow({ clips: [clip], broken, simulated }) {
  if (broken) return null;
  // At its own size, any other clip is likely to be in the cache.
  const prepare = async () => ({
    edits: [...state.edits, ...(simulated ? shrinking(clip, SAMPLE_SIDE / 2) : [])],
    clip: { ...clip, simulated },
  });
  return { key: clip.key, prepare };
}

/** @type {(choice: import("./finder.js").Choice) => Subject} How it would look if it were added. */
export function subjectOfChoice({ kind, id }) {
  const actor = { model: id, directions: 1, actions: { pose: { animation: false, frames: 1 } } };
  const value = {
    effect: { effect: id },
    filter: { ...FILTERED, filters: [{ effect: id }] },
    art: { images: id },
    model: actor,
  }[kind];
  const [path, name] =
    kind === "model" ? [["actors", SAMPLE], `${SAMPLE}_pose_s`] : [["clips", SAMPLE], SAMPLE];
  const prepare = async () => {
    const edits = [...state.edits, { path, value }];
    const clip = await api.clip(edits, name);
    edits.push(...shrinking(clip, SAMPLE_SIDE));
    if (kind !== "effect" || clip.durations.length <= SAMPLE_FRAMES) return { edits, clip };
    const seconds = (clip.durations[0] * clip.durations.length) / SAMPLE_FRAMES;
    edits.push({ path: [...path, "frames"], value: SAMPLE_FRAMES });
    return { edits, clip: { ...clip, durations: Array(SAMPLE_FRAMES).fill(seconds) } };
  };
  // A black outline or shadow would not show on the dark ground.
  const ground = kind === "filter" ? "light" : "dark";
  return value && { key: JSON.stringify([kind, id, state.generation]), isSample: true, ground, prepare };
}
