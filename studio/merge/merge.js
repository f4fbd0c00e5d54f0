// The three-way merge of recipes. Nothing in this folder uses the page, or changes a recipe that it is given.

import { isObject, keepsOrder, valueAt } from "../project/edits.js";
import { mergeEntries } from "./entries.js";
import { mergeList, mergeSet } from "./lists.js";
import { assumedIn, idOf } from "./marks.js";
import * as shapes from "./shapes.js";
import { mergeOneSided, mergeWhole, Site } from "./site.js";

/**
 * @typedef {import("./site.js").Merger} Merger
 * @typedef {object} Merge
 * @property {object} recipe
 * @property {object} base With `recipe`, the same draft as if begun on theirs. Its clashes are still open.
 * @property {import("./site.js").Clash[]} clashes A choice can bring up another.
 * @property {import("./site.js").Run["followed"]} followed
 */

/**
 * @param {object} base The recipe when the edits began.
 * @param {object} mine The page's draft.
 * @param {object} theirs The file on disk.
 * @param {Map<string, import("./site.js").Side>} [choices] By clash. Mine stands in where there is none.
 * @returns {Merge}
 */
export function merge(base, mine, theirs, choices = new Map()) {
  const run = { choices, clashes: [], followed: [], isTracked: idOf(mine) !== undefined };
  const merged = mergeValue(base, mine, theirs, new Site(run));
  return { recipe: merged.value, base: merged.base, clashes: run.clashes, followed: run.followed };
}

/** @type {Merger} */
function mergeValue(base, mine, theirs, site) {
  const oneSided = mergeOneSided(base, mine, theirs, keepsOrder(site.path.at(-1)));
  return oneSided ?? mergerFor(base, mine, theirs, site.path)(base, mine, theirs, site);
}

/** @type {(base: any, mine: any, theirs: any, path: import("./site.js").Path) => Merger} */
function mergerFor(base, mine, theirs, path) {
  const sides = [mine, theirs];
  if (sides.includes(undefined)) {
    const isSameKind = [isObject, Array.isArray].some((is) => is(base) && is(mine ?? theirs));
    return shapes.isGroup(path) && isSameKind ? mergeEmptied : mergeWhole;
  }
  if (sides.every(isObject) && !(shapes.settingOf(path) === "glow" && Array.isArray(base)))
    return mergeObjects;
  if (shapes.settingOf(path) === "glow" && sides.every(Boolean)) return mergeGlow;
  if (sides.some(shapes.isVector)) return mergeVector;
  return sides.every(Array.isArray) ? mergeArrays : mergeWhole;
}

/** @type {Merger} A group that one side took out whole, such as `params`. */
function mergeEmptied(base, mine, theirs, site) {
  const empty = Array.isArray(base) ? [] : {};
  const merged = mergeValue(base, mine ?? empty, theirs ?? empty, site);
  const unlessEmpty = (group) => (Object.keys(group).length > 0 ? group : undefined);
  return { value: unlessEmpty(merged.value), base: theirs ? merged.base : unlessEmpty(merged.base) };
}

/** @type {Merger} */
function mergeArrays(base, mine, theirs, site) {
  // An unset list may stand for a default, so what each side took out of it is not known.
  if (!Array.isArray(base) && !shapes.isGroup(site.path)) return mergeWhole(base, mine, theirs, site);
  const old = Array.isArray(base) ? base : [];
  if (shapes.isSet(site.path)) return mergeSet(old, mine, theirs, site);
  return mergeList(old, mine, theirs, site, mergeValue);
}

/** @type {Merger} */
function mergeObjects(base, mine, theirs, site) {
  const old = isObject(base) ? base : {};
  if (shapes.holdsEntries(site.path)) return mergeEntries(old, mine, theirs, site, mergeValue);
  const isSplit =
    shapes.hasSource(site.path) &&
    (shapes.strandsEdits(old, mine, theirs) || shapes.strandsEdits(old, theirs, mine));
  const source = isSplit ? chooseSource(mine, theirs, site) : null;

  const members = Object.keys({ ...theirs, ...mine, ...old }).map((key) => {
    const [was, own, other] = [old, mine, theirs].map((owner) => valueAt(owner, [key]));
    if (source && shapes.SOURCE_KEYS.includes(key)) return { key, value: source[key], base: was };
    const isNewToBoth = was === undefined && own !== undefined && other !== undefined;
    return { key, ...mergeValue(isNewToBoth ? assumedIn(mine, key) : was, own, other, site.child(key)) };
  });
  const gather = (part, marked) => {
    const marks = Object.getOwnPropertySymbols(marked).map((mark) => [mark, marked[mark]]);
    const present = members.filter((member) => member[part] !== undefined);
    return Object.fromEntries([...present.map((member) => [member.key, member[part]]), ...marks]);
  };
  return { value: gather("value", mine), base: gather("base", theirs) };
}

/** @type {(mine: object, theirs: object, site: Site) => object} */
function chooseSource(mine, theirs, site) {
  const sourceOf = (owner) =>
    Object.fromEntries(Object.entries(owner).filter(([key]) => shapes.SOURCE_KEYS.includes(key)));
  return site.clash("source", sourceOf(mine), sourceOf(theirs)) === "mine" ? mine : theirs;
}

/** @type {Merger} One number is short for a vector of equal ones. */
function mergeVector(base, mine, theirs, site) {
  const { length } = [mine, theirs].find(shapes.isVector);
  const spread = (value) => (Array.isArray(value) ? value : Array(length).fill(value));
  const [old, own, other] = [base, mine, theirs].map(spread);
  const isAlike = (side) => side.length === length && typeof side[0] === typeof own[0];
  const fits = old.length === length && [own, other].every((side) => shapes.isVector(side) && isAlike(side));
  if (!fits) return mergeWhole(base, mine, theirs, site);
  const parts = old.map((part, i) => mergeWhole(part, own[i], other[i], site.child(i)));
  return { value: parts.map(({ value }) => value), base: parts.map(({ base }) => base ?? null) };
}

/** @type {Merger} `glow` is true, an object, or a list of that object's values. */
function mergeGlow(base, mine, theirs, site) {
  const { GLOW_PARTS } = shapes;
  const named = (glow) => {
    if (Array.isArray(glow)) return Object.fromEntries(GLOW_PARTS.map((part, i) => [part, glow[i]]));
    return isObject(glow) ? glow : {};
  };
  const { value, base: open } = mergeObjects(named(base), named(mine), named(theirs), site);
  const list = GLOW_PARTS.map((part) => value[part]);
  return { value: Array.isArray(theirs) && !list.includes(undefined) ? list : value, base: open };
}
