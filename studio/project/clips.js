// Copying, renaming and removing what the list shows.

import * as api from "../api.js";
import { confirmWith } from "../panels/question.js";
import { freeName } from "../format.js";
import { announce, complain } from "../notices.js";
import { isSettled, state } from "../state.js";
import * as draft from "./draft.js";
import { isObject, listOf, namesIn, startsWith, valueAt } from "./edits.js";
import { isInherited, wholeActor } from "./likeness.js";
import { rowsOf, titleOf } from "./rows.js";
import { reload, restructure } from "./sync.js";

/**
 * @typedef {import("./edits.js").Path} Path
 * @typedef {import("./rows.js").Row} Row
 */

/** @type {(path: Path) => boolean} */
const isTaken = (path) => valueAt(draft.recipe(), path) !== undefined || isInherited(draft.recipe(), path);

/** @returns {boolean} Whether the selected row is an entry with a name of its own in the recipe. */
export function isNamed() {
  const path = state.project && state.row?.path;
  return Boolean(path) && path[0] !== "sprites" && isTaken(path) && !isInherited(draft.recipe(), path);
}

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
  return isTaken(path) ? `There is already a ${name}.` : objectionToName(name);
}

/** @type {(name: string) => string | undefined} */
export function objectionToName(name) {
  if (name === "") return "It needs a name.";
  return /^[_$]/.test(name) ? "A recipe ignores names that start with _ or $." : undefined;
}

export function duplicateRow() {
  const from = state.row.path;
  const to = freePath(from);
  return takeName("Duplicate", { from, to }, [{ path: to, value: valueAt(draft.recipe(), from) }]);
}

/**
 * @param {Path} from Of the selected row, or of its actor.
 * @param {string} name
 */
export function rename(from, name) {
  const to = from.with(-1, name);
  if (name === from.at(-1)) return;
  const objection = objectionTo(to);
  if (objection) return complain(objection);
  const likenesses = heirsOf(from).map((heir) => ({ path: ["actors", heir, "like"], value: name }));
  return takeName("Rename", { from, to }, [...likenesses, { path: from, rename: name }]);
}

export function removeRow() {
  const { kind, path } = state.row;
  const isLastAction = kind === "action" && namesIn(wholeActor(draft.recipe(), path[1]).actions).length === 1;
  if (kind === "actor" || isLastAction) return removeActor(path.slice(0, 2));
  return remove(titleOf(state.row), kind === "sprite" ? exclusionOf(path) : [{ path }]);
}

/** @param {Path} path */
export function removeActor(path) {
  const [heir] = heirsOf(path);
  if (heir) return complain(`${heir} is like ${path[1]}, so ${path[1]} cannot be removed.`);
  return remove(path[1], [{ path }]);
}

/** @type {(title: string | number, changes: draft.Change[]) => Promise<void>} */
function remove(title, changes) {
  announce(`Removed ${title}. Undo brings it back.`);
  return restructure(changes);
}

/** @type {(path: Path) => string[]} If it is an actor, those that are `like` it. */
function heirsOf(path) {
  const actors = path[0] === "actors" && path.length === 2 ? draft.recipe().actors : {};
  return Object.keys(actors).filter((name) => actors[name]?.like === path[1]);
}

/** @type {(path: Path) => draft.Change[]} A sprite's file stays, and its folder leaves it out. */
function exclusionOf(path) {
  const exclude = [...path.slice(0, 2), "exclude"];
  return [{ path }, { path: exclude, value: [valueAt(draft.recipe(), exclude) ?? [], path.at(-1)].flat() }];
}

/**
 * Gives an entry, or its copy, another name. A picture can depend on the name, so it asks before that changes one.
 * @type {(verb: string, paths: {from: Path, to: Path}, edits: draft.Change[]) => Promise<void>}
 */
async function takeName(verb, { from, to }, edits) {
  const selected = [...to, ...state.row.path.slice(to.length)];
  if (!isSettled()) await reload();
  const changes = [...edits, ...seedKeeping(from, to)];
  const before = state.rows.filter((row) => startsWith(row.path, from) && !row.broken);
  const after = await api.project([...state.edits, ...changes]).then(
    (project) => rowsOf(project, []).filter((row) => startsWith(row.path, to)),
    () => null,
  );
  const text = after && pictureChange(to, before, after);
  if (text && !(await confirmWith({ title: "The picture may change", text, verb: `${verb} anyway` }))) return;
  if (isTaken(from) && !isTaken(to)) await restructure(changes, selected);
}

/** @type {(path: Path, before: Row[], after: Row[]) => string | undefined} */
function pictureChange(path, before, after) {
  const [old, fresh] = [before, after].map((rows) => rows.flatMap((row) => row.clips));
  const lost = old.find(({ key }) => !fresh.some((clip) => clip.key === key));
  if (!lost) return undefined;
  if (lost.override) {
    return `${lost.override} overrides ${lost.name} by its name. Until a file has the new name, you will see the recipe's own source.`;
  }
  const gained = fresh.find(({ override }) => override);
  if (gained) return `${gained.override} has the new name, so it will override ${gained.name}.`;
  if (path[0] !== "actors") return "The seeds of numbered variants, and any override, come from the name.";
  return path.length > 2
    ? "The action's animation is matched to its name. Choose its Animation first to keep it."
    : "The seeds of an actor's filters, and any override of its model, come from its name.";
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
const seedFromName = (name) =>
  [...new TextEncoder().encode(name)].reduce(
    (hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0,
    0x811c9dc5,
  );
