// Hands ids on from one version of a recipe to the next.

import { isObject, valueAt } from "../project/edits.js";
import { idOf, withId } from "./marks.js";
import { itemsOf, pairEntries, pairItems } from "./pairing.js";
import { holdsEntries } from "./shapes.js";

/** @typedef {import("../project/edits.js").Path} Path */

/**
 * @param {object | undefined} previous
 * @param {object} next
 * @returns {object} `next`, in which each entry and list item has the id that it had before, or a new one.
 */
export const identify = (previous, next) => identifyItem(previous, next, []);

/** @type {(previous: any, next: any, path: Path) => any} */
function identifyItem(previous, next, path) {
  if (!isObject(next) || (previous === next && idOf(next))) return next;
  return withId(identifyWithin(previous, next, path), idOf(previous) ?? Symbol());
}

/** @type {(previous: any, next: any, path: Path) => any} */
function identifyWithin(previous, next, path) {
  const isList = Array.isArray(next);
  if (!isList && !isObject(next)) return next;
  const after = itemsOf(next);
  const rebuild = (make) => {
    if (isList) return after.map(make);
    return { ...next, ...Object.fromEntries(after.map((item) => [item.key, make(item)])) };
  };
  if (!isList && !holdsEntries(path)) {
    return rebuild(({ key, value }) => identifyWithin(valueAt(previous, [key]), value, [...path, key]));
  }
  const before = (isList ? Array.isArray(previous) : isObject(previous)) ? itemsOf(previous) : [];
  const { later } = isList ? pairItems(before, after) : pairEntries(before, after, false);
  const earlier = new Map(Array.from(later, ([old, item]) => [item, old.value]));
  return rebuild((item) => identifyItem(earlier.get(item), item.value, [...path, item.key]));
}

/** @type {(path: Path, from: object, to: object) => Path} The path in `to` of an entry of `from`. */
export function follow(path, from, to) {
  return path.reduce((found, step, i) => {
    const id = idOf(valueAt(from, path.slice(0, i + 1)));
    const item = id && itemsOf(valueAt(to, found) ?? {}).find(({ value }) => idOf(value) === id);
    return [...found, item ? item.key : step];
  }, []);
}
