// Adding, copying, renaming and removing what the list shows.

import { select, state, update } from "../state.js";
import * as draft from "./draft.js";
import { valueAt } from "./edits.js";
import { rowId } from "./rows.js";
import { reload } from "./sync.js";

/** @param {string} effect */
export function addClip(effect) {
  const path = freePath(["clips", effect]);
  update({ tab: "clip" });
  changeAndShow([{ path, value: { effect } }], path);
}

export function duplicateRow() {
  const path = freePath(state.row.path);
  changeAndShow(copyOf(state.row, path), path);
}

export function removeRow() {
  update({ notice: { text: `Removed ${state.row.name}. Undo brings it back.` } });
  changeAndShow([{ path: state.row.path }], state.row.path);
}

/** @param {string} name */
export function renameRow(name) {
  const { row } = state;
  const path = row.path.with(-1, name);
  if (!name || name === row.name) return;
  const refuse = (text) => update({ notice: { text, failed: true } });
  if (isTaken(path)) return refuse(`There is already a ${name}.`);
  if (/^[_$]/.test(name)) return refuse("A recipe ignores names that start with _ or $.");
  changeAndShow([...copyOf(row, path), { path: row.path }], path);
}

/** @returns {boolean} Whether the selected row has an entry of its own to copy or remove. */
export const isEditable = () => Boolean(state.row && state.project) && isTaken(state.row.path);

const isTaken = (path) => valueAt(draft.recipe(), path) !== undefined;

function freePath(path) {
  const stem = path.at(-1).replace(/_\d+$/, "");
  for (let number = 2; isTaken(path); number++) path = path.with(-1, `${stem}_${number}`);
  return path;
}

/**
 * The default seed comes from the name, so under another name the seed has to be written down.
 * @type {(row: import("./rows.js").Row, path: string[]) => draft.Change[]}
 */
function copyOf(row, path) {
  const entry = valueAt(draft.recipe(), row.path);
  const seed = row.actor ? undefined : row.clips[0]?.layers[0]?.seed;
  const copy = { path, value: entry };
  if (seed === undefined || "seed" in entry) return [copy];
  return [copy, { path: [...path, "seed"], value: seed, assumed: seed }];
}

function changeAndShow(changes, path) {
  draft.change(changes);
  select(rowId(path));
  reload();
}
