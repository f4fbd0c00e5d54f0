// Everything that the page shows. Modules talk by changing it, and by watching the keys that they draw.

import { timelineOf } from "./project/rows.js";

export const DEFAULT_LIGHT = [-0.5, 0.6, 0.62];

export const state = {
  /** @type {object | null} The recipe's JSON Schema. */
  schema: null,
  /** @type {import("./api.js").Project | null} The last project whose recipe parsed. */
  project: null,
  /** @type {import("./api.js").Problem[]} */
  problems: [],
  /** @type {import("./project/rows.js").Row[]} */
  rows: [],
  /** @type {string | null} A row's id. It is ahead of `row` while a clip loads. */
  selected: null,
  /** @type {import("./project/rows.js").Row | null} */
  row: null,

  /** @type {import("./project/edits.js").Edit[]} The unsaved draft. */
  edits: [],
  /** @type {import("./project/edits.js").Edit[] | null} The draft that `rows` describe. */
  loadedEdits: null,

  /** Counts the changes to the project's files on disk. */
  generation: 0,
  /** @type {Map<string, object>} What is in each model and image that the inspector has asked about. */
  contents: new Map(),

  /** @type {import("./code/buffers.js").Buffer | null} The shader in the editor, if that is open. */
  shader: null,
  /** Counts the changes to shaders in the page, which are made in place. */
  shaderEdits: 0,

  tab: "clip",
  /** @type {string | undefined} Without one, the stage shows the recipe's top level. */
  target: undefined,
  view: "lit",
  map: "albedo",
  page: 0,
  ground: "dark",
  encoding: "source",
  codec: "own",
  showBlend: false,
  showSlice: false,
  /** @type {number | null} The layer that has handles on the stage. */
  layer: null,
  showPivot: false,
  showTrim: false,
  showTiles: false,
  showAllFrames: false,
  showCells: true,
  showProblems: false,
  light: DEFAULT_LIGHT,

  /** A step of the row's timeline. */
  frame: 0,
  /** The share of that step which has passed. It stays 0 unless frames are blended. */
  phase: 0,
  playing: true,
  speed: "1",
  /** Counts the preview's answers, so that whatever draws frames can watch for them. */
  arrivals: 0,

  /** @type {import("./project/bake.js").Atlas | null} */
  atlas: null,
  /** @type {import("./project/bake.js").Staleness} */
  stale: { clips: new Set(), atlas: false },
  /** @type {import("./api.js").Problem[]} Why the baked files cannot be read. */
  atlasProblems: [],
  judging: false,
  /** @type {{unit: string, done: number, total: number} | null} */
  baking: null,
  /** @type {import("./api.js").Problem[]} */
  bakeProblems: [],

  online: true,
  /** @type {import("./notices.js").Notice | null} */
  notice: null,
};

/** @typedef {keyof typeof state} Key */

const watchers = [];
let changed = new Set();

/**
 * Watchers run once, after the current task's changes are all in.
 * @param {Partial<typeof state>} patch
 */
export function update(patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (state[key] === value) continue;
    state[key] = value;
    if (changed.size === 0) queueMicrotask(notify);
    changed.add(key);
  }
}

function notify() {
  const keys = changed;
  changed = new Set();
  for (const watcher of watchers) if (watcher.keys.some((key) => keys.has(key))) watcher.run();
}

/**
 * Calls `run` now, and after each change to one of `keys`.
 * @param {Key[]} keys
 * @param {() => void} run
 */
export function watch(keys, run) {
  watchers.push({ keys, run });
  run();
}

/** @param {string | null} id */
export function select(id) {
  const listed = state.rows.find((row) => row.id === id);
  const row = id === null ? null : listed && !listed.isBrief ? listed : state.row;
  const isNew = row?.id !== state.row?.id;
  const frame = state.playing && isNew ? 0 : state.frame;
  update({ selected: id, row, frame: Math.min(frame, Math.max(timelineOf(row).length - 1, 0)) });
  if (isNew) update({ layer: null, phase: 0 });
}

/** @returns {boolean} False from an edit until the project is loaded with it, as during a drag. */
export function isSettled() {
  return state.edits === state.loadedEdits;
}
