// The edits that turn one recipe into another. They are as narrow as they can be, so that Save rewrites little, and
// comments stay with what they are about. They hold positions in lists, so they apply only to `from`, and only in order.

import { freeName } from "../format.js";
import { idOf } from "../merge/marks.js";
import { isEqual, isObject, keepsOrder, valueAt } from "./edits.js";

/**
 * @typedef {import("./edits.js").Edit} Edit
 * @typedef {import("./edits.js").Path} Path
 */

/** @type {(from: unknown, to: unknown, path?: Path) => Edit[]} */
export function editsBetween(from, to, path = []) {
  if (isEqual(from, to, keepsOrder(path.at(-1)))) return [];
  if (to === undefined) return [{ path }];
  if (Array.isArray(from) && Array.isArray(to)) {
    return [...from, ...to].every(idOf) ? itemEdits(from, to, path) : valueEdits(from, to, path);
  }
  if (isObject(from) && isObject(to)) return memberEdits(from, to, path);
  // The server reads an edit to null as a removal, so a null has to be written with its object.
  const values = from === undefined && isObject(to) ? Object.values(to) : [];
  return values.length > 0 && !values.includes(null) ? memberEdits({}, to, path) : [{ path, value: to }];
}

/** @type {(from: object, to: object, path: Path) => Edit[]} */
function memberEdits(from, to, path) {
  const newKeys = newKeysOf(from, to);
  const removals = Object.keys(from).filter((key) => !newKeys.has(key));
  const kept = Object.fromEntries(Array.from(newKeys, ([key, newKey]) => [newKey, from[key]]));
  const keys = Object.keys({ ...kept, ...to });
  const moves = keepsOrder(path.at(-1)) ? movesTo(Object.keys(to), keys) : [];
  return [
    ...removals.map((key) => ({ path: [...path, key] })),
    ...renames(newKeys).map(({ key, rename }) => ({ path: [...path, key], rename })),
    ...keys.flatMap((key) => editsBetween(valueAt(kept, [key]), to[key], [...path, key])),
    ...moves.map(({ item, move }) => ({ path: [...path, item], move })),
  ];
}

/** @type {(from: object, to: object) => Map<string, string>} The key in `to` of each member that lives on. */
function newKeysOf(from, to) {
  const keysById = new Map(Object.keys(to).map((key) => [idOf(to[key]), key]));
  keysById.delete(undefined);
  const followed = new Set(Object.values(from).map((member) => keysById.get(idOf(member))));
  const newKeys = new Map();
  for (const [key, member] of Object.entries(from)) {
    const newKey =
      keysById.get(idOf(member)) ?? (Object.hasOwn(to, key) && !followed.has(key) ? key : undefined);
    if (newKey !== undefined) newKeys.set(key, newKey);
    keysById.delete(idOf(member));
  }
  return newKeys;
}

/** @type {(newKeys: Map<string, string>) => {key: string, rename: string}[]} No step takes a key that is in use. */
function renames(newKeys) {
  const wanted = new Set(newKeys.values());
  const [direct, deferred] = [[], []];
  for (const [key, newKey] of newKeys) {
    if (key === newKey) continue;
    const isInUse = newKeys.has(newKey);
    const rename = isInUse ? freeName(key, (name) => newKeys.has(name) || wanted.has(name)) : newKey;
    wanted.add(rename);
    direct.push({ key, rename });
    if (isInUse) deferred.push({ key: rename, rename: newKey });
  }
  return [...direct, ...deferred];
}

/** @type {<T>(wanted: T[], items: T[]) => {item: T, place: number, move: number}[]} */
function movesTo(wanted, items) {
  return wanted.flatMap((item, move) => {
    const place = items.indexOf(item);
    items = items.toSpliced(place, 1).toSpliced(move, 0, item);
    return place === move ? [] : [{ item, place, move }];
  });
}

/** @type {(from: object[], to: object[], path: Path) => Edit[]} For things such as layers, which have ids. */
function itemEdits(from, to, path) {
  const earlier = to.map((item) => from.findIndex((old) => idOf(old) === idOf(item)));
  const later = from.map((_, place) => earlier.indexOf(place));
  const kept = later.filter((place) => place >= 0);
  const added = [...to.keys()].filter((place) => !kept.includes(place));
  return [
    ...later.flatMap((place, old) => (place < 0 ? [{ path: [...path, old] }] : [])).reverse(),
    ...added.map((place, i) => ({ path: [...path, kept.length + i], value: to[place] })),
    ...movesTo([...to.keys()], [...kept, ...added]).map(({ place, move }) => ({
      path: [...path, place],
      move,
    })),
    ...kept.flatMap((place) => editsBetween(from[earlier[place]], to[place], [...path, place])),
  ];
}

/** @type {(from: unknown[], to: unknown[], path: Path) => Edit[]} Removes items, and rewrites the rest in place. */
function valueEdits(from, to, path) {
  const [kept, removals] = [[...from], []];
  const cost = (place) => valueEdits(kept.toSpliced(place, 1).slice(0, to.length), to, path).length;
  while (kept.length > to.length) {
    const costs = kept.map((_, place) => cost(place));
    // Removing the first of `["a", "b"]` would leave `[ "b"]`, so the second goes, and the first is rewritten.
    const least = to.length > 0 && !isObject(kept[0]) ? 1 : 0;
    const place = Math.max(costs.indexOf(Math.min(...costs)), least);
    removals.push({ path: [...path, place] });
    kept.splice(place, 1);
  }
  const write = (value, i) =>
    i < kept.length ? editsBetween(kept[i], value, [...path, i]) : [{ path: [...path, i], value }];
  return [...removals, ...to.flatMap(write)];
}
