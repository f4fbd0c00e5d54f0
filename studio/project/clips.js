// Copying, renaming and removing what the list shows.

import * as api from "../api.js";
import { confirmWith } from "../panels/question.js";
import { freeName } from "../format.js";
import { announce, complain } from "../notices.js";
import { isSettled, state } from "../state.js";
import * as draft from "./draft.js";
import { isObject, listOf, namesIn, startsWith, valueAt } from "./edits.js";
import { rowsOf, titleOf } from "./rows.js";
import { reload, restructure } from "./sync.js";

/**
 * @typedef {import("./edits.js").Path} Path
 * @typedef {import("./rows.js").Row} Row
 */

/** @type {(path: Path) => boolean} */
const isTaken = (path) => valueAt(draft.recipe(), path) !== undefined;

/** @returns {boolean} Whether the selected row is an entry with a name of its own in the recipe. */
export const isNamed = () =>
  Boolean(state.row && state.project) && state.row.path[0] !== "sprites" && isTaken(state.row.path);

export const isRemovable = () =>
  Boolean(state.row && state.project) && (state.row.kind !== "action" || isNamed());

/** @type {(path: Path) => Path} With a number after its last key, if that is taken. */
export function freePath(path) {
  const [owner, name] = [path.slice(0, -1), String(path.at(-1)).replace(/^[_$]+/, "") || "clip"];
  const stem = isTaken([...owner, name]) ? name.replace(/_\d+$/, "") : name;
  return [...owner, freeName(stem, (name) => isTaken([...owner, name]))];
}

/** @type {(path: Path) => string | undefined} Why an entry cannot have this path. */
export function objectionTo(path) {
  const name = String(path.at(-1));
  if (name === "") return "It needs a name.";
  if (isTaken(path)) return `There is already a ${name}.`;
  return /^[_$]/.test(name) ? "A recipe ignores names that start with _ or $." : undefined;
}

export function duplicateRow() {
  const from = state.row.path;
  const to = freePath(from);
  return takeName("Duplicate", { from, to }, { path: to, value: valueAt(draft.recipe(), from) });
}

/**
 * @param {Path} from Of the selected row, or of its actor.
 * @param {string} name
 */
export function rename(from, name) {
  const to = from.with(-1, name);
  if (name === from.at(-1)) return;
  const objection = objectionTo(to);
  return objection ? complain(objection) : takeName("Rename", { from, to }, { path: from, rename: name });
}

export function removeRow() {
  const { kind, path } = state.row;
  announce(`Removed ${titleOf(state.row)}. Undo brings it back.`);
  if (kind === "sprite") return restructure(exclusionOf(path));
  const isLastAction = kind === "action" && namesIn(valueAt(draft.recipe(), path.slice(0, -1))).length === 1;
  return restructure([{ path: isLastAction ? path.slice(0, 2) : path }]);
}

/** @type {(path: Path) => draft.Change[]} A sprite's file stays, and its folder leaves it out. */
function exclusionOf(path) {
  const exclude = [...path.slice(0, 2), "exclude"];
  return [{ path }, { path: exclude, value: [valueAt(draft.recipe(), exclude) ?? [], path.at(-1)].flat() }];
}

/**
 * Gives an entry, or its copy, another name. A picture can depend on the name, so it asks before that changes one.
 * @type {(verb: string, paths: {from: Path, to: Path}, edit: import("./edits.js").Edit) => Promise<void>}
 */
async function takeName(verb, { from, to }, edit) {
  const selected = [...to, ...state.row.path.slice(to.length)];
  if (!isSettled()) await reload();
  const changes = [edit, ...seedKeeping(from, to)];
  const before = state.rows.filter((row) => startsWith(row.path, from) && !row.broken);
  const after = await api.project([...state.edits, ...changes]).then(
    (project) => rowsOf(project, []),
    () => null,
  );
  const reason =
    after &&
    pictureChange(
      before,
      after.filter((row) => startsWith(row.path, to)),
    );
  if (
    reason &&
    !(await confirmWith({ title: "The picture will change", text: reason, verb: `${verb} anyway` }))
  )
    return;
  if (isTaken(from) && !isTaken(to)) await restructure(changes, selected);
}

/** @type {(before: Row[], after: Row[]) => string | undefined} */
function pictureChange(before, after) {
  const [old, fresh] = [before, after].map((rows) => rows.flatMap((row) => row.clips));
  const lost = old.find(({ key }) => !fresh.some((clip) => clip.key === key));
  if (!lost) return undefined;
  if (lost.override) {
    return `${lost.override} overrides ${lost.name} by its name. Until a file has the new name, you will see the recipe's own source.`;
  }
  const gained = fresh.find(({ override }) => override);
  if (gained) return `${gained.override} has the new name, so it will override ${gained.name}.`;
  return lost.action
    ? "The action's animation is matched to its name. Choose its Animation first to keep it."
    : "The seeds of numbered variants, and any override, come from the name.";
}

/** @type {(from: Path, to: Path) => draft.Change[]} The default seed comes from the name, so it is written down. */
function seedKeeping(from, to) {
  const entry = valueAt(draft.recipe(), from);
  if (from[0] !== "clips" || from.length > 2 || !isObject(entry)) return [];
  const hasSeed = "effect" in entry || "layers" in entry || listOf(entry.filters).length > 0;
  if (!hasSeed || "seed" in entry || typeof entry.variants === "number") return [];
  const seed = seedFromName(String(from[1]));
  return [{ path: [...to, "seed"], value: seed, assumed: seed }];
}

/** @type {(name: string) => number} 32-bit FNV-1a. */
export const seedFromName = (name) =>
  [...new TextEncoder().encode(name)].reduce(
    (hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0,
    0x811c9dc5,
  );
