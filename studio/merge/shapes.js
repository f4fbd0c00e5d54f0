// What the parts of a recipe mean, as far as a merge must know.

import { isEqual, isObject } from "../project/edits.js";

/** @typedef {import("../project/edits.js").Path} Path */

const SETS = ["maps", "formats", "exports", "hide"];
const NEVER_EMPTY = ["maps", "formats"];
/** Leaving one out means the same as leaving it empty. */
const GROUPS = [
  "clips",
  "actors",
  "sprites",
  "targets",
  "packs",
  "events",
  "filters",
  "atlas",
  "params",
  "credit",
  "gate",
  "attach",
  "inputs",
  "hide",
  "exports",
];
const SOURCES = ["effect", "layers", "images", "sheet"];

/** The keys that say what is drawn. */
export const SOURCE_KEYS = [...SOURCES, "params", "inputs", "grid"];
/** In the order of the list that `glow` may be written as. */
export const GLOW_PARTS = ["radius", "strength"];

/** By each top-level key that holds entries, the key under which those hold entries of their own. */
const ENTRIES = new Map([
  ["clips", "variants"],
  ["actors", "actions"],
  ["targets", null],
]);

/** @type {(path: Path) => boolean} Whether it holds entries such as clips or actions, by the user's names. */
export const holdsEntries = (path) =>
  path.length === 1
    ? ENTRIES.has(String(path[0]))
    : path.length === 3 && ENTRIES.get(String(path[0])) === path[2];

/** @type {(path: Path) => string} The last key, or "" if it is a name that the user chose. */
export function settingOf(path) {
  const parent = path.slice(0, -1);
  const isName = path.length === 0 || holdsEntries(parent) || settingOf(parent) === "params";
  return isName ? "" : String(path.at(-1));
}

/** @type {(path: Path) => boolean} */
export const isSet = (path) => SETS.includes(settingOf(path));
/** @type {(path: Path) => boolean} */
export const isNeverEmpty = (path) => NEVER_EMPTY.includes(settingOf(path));
/** @type {(path: Path) => boolean} */
export const isGroup = (path) => GROUPS.includes(settingOf(path));
/** @type {(path: Path) => boolean} Whether it is a clip or a layer. */
export const hasSource = (path) =>
  path[0] === "clips" && (path.length === 2 || (path.length === 4 && path[2] === "layers"));

/** @type {(value: unknown) => boolean} */
export const isVector = (value) =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((part) => typeof part === "number" || typeof part === "boolean");

/** @type {(value: any) => unknown} The effect, art, model or folder that it shows, if it names one. */
export const subjectOf = (value) =>
  value?.effect ?? value?.images ?? value?.sheet ?? value?.model ?? value?.from;

/** @type {(value: object) => string | undefined} */
const kindOf = (value) => SOURCES.find((key) => key in value);

/**
 * Whether `changer` has a new source, which the edits of `other` were not written for. Merged key by key,
 * they would make a clip with two sources, or with a parameter of another effect.
 * @type {(base: any, changer: any, other: any) => boolean}
 */
export function strandsEdits(base, changer, other) {
  if (kindOf(changer) !== kindOf(other)) {
    return kindOf(changer) !== kindOf(base) && SOURCE_KEYS.some((key) => !isEqual(base[key], other[key]));
  }
  const names = (owner) => (isObject(owner.params) ? Object.keys(owner.params) : []);
  const known = [...names(base), ...names(changer)];
  const hasNewEffect = changer.effect !== base.effect && changer.effect !== other.effect;
  return hasNewEffect && names(other).some((name) => !known.includes(name));
}
