// What the page knows about a recipe beyond its JSON. Symbol keys survive a spread, and are never sent or saved.

import { applyEdit, valueAt } from "../project/edits.js";

/** @typedef {import("../project/edits.js").Path} Path */

const ID = Symbol("id");
const ASSUMED = Symbol("assumed");

/**
 * @param {any} value
 * @returns {symbol | undefined} Shared by every version of one clip, actor, action, layer or attachment.
 */
export const idOf = (value) => value?.[ID];

/** @type {(object: object, id: symbol) => object} */
export const withId = (object, id) => ({ ...object, [ID]: id });

/** @type {(owner: any, key: string) => unknown} What held for `key` before the page wrote it down. */
export const assumedIn = (owner, key) => owner?.[ASSUMED]?.get(key);

/**
 * Notes what held at `path` while it was unset. The page writes a whole pair to change half of it, and the
 * other half must not count as an edit.
 * @type {(recipe: object, path: Path, value: unknown) => object}
 */
export function assume(recipe, path, value) {
  const owner = valueAt(recipe, path.slice(0, -1));
  const assumed = new Map(owner[ASSUMED]).set(path.at(-1), value);
  return applyEdit(recipe, { path: path.slice(0, -1), value: { ...owner, [ASSUMED]: assumed } });
}
