// The unsaved edits, and their history. A draft keeps the recipe that it began from, and the page shows its
// merge with the file, so the edits that go to the server are always against the file as it is now.

import { follow, identify } from "../merge/identity.js";
import { assume, idOf } from "../merge/marks.js";
import { merge } from "../merge/merge.js";
import { select, state, update } from "../state.js";
import { editsBetween } from "./difference.js";
import { applyEdit, isEqual, isObject, isSame, valueAt } from "./edits.js";
import { rowId } from "./rows.js";

/**
 * @typedef {import("../merge/merge.js").Merge} Merge
 * @typedef {{base: object, recipe: object}} Draft
 * @typedef {Draft & {selected: string | null}} Step
 * @typedef {import("./edits.js").Edit & {assumed?: unknown}} Change `assumed` is what held while it was unset.
 * @typedef {{base: object, edits: import("./edits.js").Edit[], revision: string}} Stored
 * @typedef {object} Proposal The draft and the file at one moment.
 * @property {object} saved
 * @property {string} revision
 * @property {(choices?: Map<string, import("../merge/site.js").Side>) => Merge} merge
 */

const HISTORY_LIMIT = 200;

/** @type {Step[]} */
let past = [];
/** @type {Step[]} */
let future = [];
let openGesture = null;
/** @type {{saved?: object, revision?: string}} The file, when it last parsed. */
let disk = {};
/** @type {Draft} */
let current;
/** @type {Merge | undefined} Of `current` with `disk`. */
let shown;
/** @type {string | undefined} The revision of the file when the draft was begun. */
let firstRevision;

export const isDirty = () => state.edits.length > 0;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/** @returns {string | undefined} The revision of the file that `state.edits` apply to. */
export const revision = () => disk.revision;

/** @returns {number} */
export const clashCount = () => shown?.clashes.length ?? 0;

/** @returns {boolean} Whether the file has changed under the unsaved edits. */
export const isBehind = () => isDirty() && (firstRevision !== disk.revision || clashCount() > 0);

/** @returns {object} The recipe as Save would leave it, if the draft won every clash. */
export const recipe = () => shown.recipe;

/**
 * Makes `changes` as one step of undo.
 * @param {Change[]} changes
 * @param {string | null} [gesture] Changes of one gesture share a step, until `endGesture`.
 */
export function change(changes, gesture = null) {
  const changed = changes.reduce(applyTidily, recipe());
  if (isEqual(changed, recipe())) return;
  commit({ base: shown.base, recipe: identify(recipe(), changed) }, gesture);
}

export function endGesture() {
  openGesture = null;
}

export const discard = () => commit(cleanDraft(), null);
export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/**
 * Puts the draft on top of a new version of the file. The selection follows a rename.
 * @param {object} saved
 * @param {string} revision
 */
export function rebase(saved, revision) {
  const before = shown?.recipe;
  disk = { saved: identify(disk.saved, saved), revision };
  show(isDirty() ? current : cleanDraft());
  reselect(state.selected, before);
}

/** @returns {Stored | null} The draft as JSON, or null if nothing is unsaved. */
export const toStored = () =>
  isDirty()
    ? { base: current.base, edits: editsBetween(current.base, current.recipe), revision: firstRevision }
    : null;

/**
 * Takes up a draft from before a reload, as one step of undo. The file may have changed since.
 * @param {Stored} stored
 */
export function restore(stored) {
  const base = identify(disk.saved, stored.base);
  commit({ base, recipe: identify(base, stored.edits.reduce(applyEdit, base)) }, null);
  firstRevision = stored.revision;
}

/** @returns {Proposal} */
export function propose() {
  const [{ base, recipe }, { saved, revision }] = [current, disk];
  return { saved, revision, merge: (choices) => merge(base, recipe, saved, choices) };
}

/**
 * Restates the draft and its history against the file just written, so that undo reaches back past a save.
 * @param {Proposal} proposal
 * @param {object} saved The recipe that was written.
 * @param {string} revision
 */
export function markSaved(proposal, saved, revision) {
  const restate = (step) => ({
    ...step,
    base: saved,
    recipe: merge(step.base, step.recipe, proposal.saved).recipe,
  });
  [past, future] = [past.map(restate), future.map(restate)];
  const before = recipe();
  disk = { saved, revision };
  firstRevision = revision;
  // What was edited while the save was on its way is still unsaved.
  show({ base: proposal.merge().recipe, recipe: before });
  update({ project: { ...state.project, saved, revision } });
  reselect(state.selected, before);
}

/** @type {(id: string | null, before: object) => void} Selects a row of `before`, by the name that it has now. */
const reselect = (id, before) => select(id && rowId(follow(JSON.parse(id), before, recipe())));

/** @returns {Draft} */
const cleanDraft = () => ({ base: disk.saved, recipe: disk.saved });

/**
 * Removing the only parameter or filter leaves no empty `params` or `filters` behind, unless the file had one.
 * @type {(root: object, change: Change) => object}
 */
function applyTidily(root, change) {
  const result = applyEdit(root, change);
  if (change.assumed !== undefined && change.value !== undefined) {
    return assume(result, change.path, change.assumed);
  }
  const path = change.path.slice(0, -1);
  const owner = valueAt(result, path);
  const isEmpty = isObject(owner) ? isSame(owner, {}) && !idOf(owner) : isSame(owner, []);
  const isLitter = path.length > 0 && isEmpty && !isSame(valueAt(disk.saved, path), owner);
  return isLitter ? applyTidily(result, { path }) : result;
}

/** @type {(draft: Draft, gesture: string | null) => void} */
function commit(draft, gesture) {
  if (gesture === null || gesture !== openGesture) {
    past = [...past.slice(1 - HISTORY_LIMIT), { ...current, selected: state.selected }];
  }
  future = [];
  openGesture = gesture;
  edit(draft);
}

/** @type {(from: Step[], to: Step[]) => void} */
function travel(from, to) {
  const step = from.pop();
  to.push({ ...current, selected: state.selected });
  endGesture();
  edit(step);
  reselect(step.selected, step.recipe);
}

/** @param {Draft} draft */
function edit(draft) {
  if (!isDirty()) firstRevision = disk.revision;
  show(draft);
}

/** @param {Draft} draft */
function show({ base, recipe }) {
  shown = merge(base, recipe, disk.saved);
  const edits = editsBetween(disk.saved, shown.recipe);
  current = edits.length > 0 ? { base, recipe } : cleanDraft();
  update({ edits });
}
