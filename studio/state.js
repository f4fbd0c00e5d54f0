// Everything that the page shows. Modules talk by changing it, and by watching the keys that they draw.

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
  /** @type {string | null} A row's id. It is ahead of `row` while a new clip loads. */
  selected: null,
  /** @type {import("./project/rows.js").Row | null} */
  row: null,

  /** @type {import("./project/edits.js").Edit[]} The unsaved draft. */
  edits: [],
  /** @type {import("./project/edits.js").Edit[] | null} The draft that `rows` describe. */
  loadedEdits: null,

  tab: "clip",
  view: "lit",
  map: "albedo",
  page: 0,
  ground: "dark",
  encoding: "source",
  showPivot: false,
  showTrim: false,
  showTiles: false,
  showAllFrames: false,
  showCells: true,
  showProblems: false,
  light: DEFAULT_LIGHT,

  frame: 0,
  playing: true,
  speed: "1",
  /** Counts the preview's answers, so that whatever draws frames can watch for them. */
  arrivals: 0,

  /** @type {import("./project/bake.js").Atlas | null} */
  atlas: null,
  judging: false,
  /** @type {{unit: string, done: number, total: number} | null} */
  baking: null,
  /** @type {import("./api.js").Problem[]} */
  bakeProblems: [],

  online: true,
  /** @type {{text: string, failed?: boolean} | null} */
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
  const row = id === null ? null : (state.rows.find((row) => row.id === id) ?? state.row);
  const frame = state.playing && row?.id !== state.row?.id ? 0 : state.frame;
  update({ selected: id, row, frame: Math.min(frame, Math.max(durationsOf(row).length - 1, 0)) });
}

/**
 * @param {import("./project/rows.js").Row | null} row
 * @returns {number[]} Seconds for each frame.
 */
export function durationsOf(row) {
  return row?.clips[0]?.durations ?? [];
}

/** @returns {boolean} False from an edit until the project is loaded with it, as during a drag. */
export function isSettled() {
  return state.edits === state.loadedEdits;
}
