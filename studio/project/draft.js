// The unsaved edits, and their history.

import { select, state, update } from "../state.js";
import { applyEdit, editsBetween, isSame, valueAt } from "./edits.js";

/** @typedef {{edits: import("./edits.js").Edit[], selected: string | null}} Step */

const HISTORY_LIMIT = 200;

/** @type {Step[]} */
let past = [];
/** @type {Step[]} */
let future = [];
let openGesture = null;
let baseRevision = null;

export const isDirty = () => state.edits.length > 0;
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/** @returns {string} The revision of the file when the draft was begun. */
export const revision = () => baseRevision;

/** @returns {object} The recipe as Save would leave it. */
export const recipe = () => state.edits.reduce(applyEdit, state.project.saved);

/**
 * Makes `changes` as one step of undo.
 * @param {import("./edits.js").Edit[]} changes
 * @param {string | null} [gesture] Changes of one gesture share a step, until `endGesture`.
 */
export function change(changes, gesture = null) {
  const edits = editsBetween(state.project.saved, changes.reduce(applyTidily, recipe()));
  if (isSame(edits, state.edits)) return;
  commit(edits, gesture);
}

export function endGesture() {
  openGesture = null;
}

export const discard = () => commit([], null);
export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

/**
 * Restates the draft and its history against the file just written, so that undo reaches back past a save.
 * @param {object} before The recipe that the edits were written into.
 * @param {import("./edits.js").Edit[]} written
 * @param {string} revision
 */
export function markSaved(before, written, revision) {
  const saved = written.reduce(applyEdit, before);
  const restate = (edits) => editsBetween(saved, edits.reduce(applyEdit, before));
  [past, future] = [past, future].map((steps) =>
    steps.map((step) => ({ ...step, edits: restate(step.edits) })),
  );
  baseRevision = revision;
  update({ project: { ...state.project, saved, revision }, edits: restate(state.edits) });
}

/** Resetting the only parameter leaves no empty `params` behind, unless the file had one. */
function applyTidily(root, edit) {
  const result = applyEdit(root, edit);
  const path = edit.path.slice(0, -1);
  const isLitter = isSame(valueAt(result, path), {}) && valueAt(state.project.saved, path) === undefined;
  return isLitter ? applyEdit(result, { path }) : result;
}

function commit(edits, gesture) {
  if (gesture === null || gesture !== openGesture) {
    past = [...past.slice(1 - HISTORY_LIMIT), { edits: state.edits, selected: state.selected }];
  }
  future = [];
  openGesture = gesture;
  show(edits);
}

function travel(from, to) {
  const step = from.pop();
  to.push({ edits: state.edits, selected: state.selected });
  endGesture();
  show(step.edits);
  select(step.selected);
}

function show(edits) {
  if (!isDirty()) baseRevision = state.project.revision;
  update({ edits });
}
