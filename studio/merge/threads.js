// Follows each entry or list item through the three versions, and merges what it holds.

import { isEqual, isObject } from "../project/edits.js";
import { idOf, withId } from "./marks.js";
import { mergeWhole } from "./site.js";

/**
 * @typedef {import("./pairing.js").Item} Item
 * @typedef {import("./pairing.js").Pairing} Pairing
 * @typedef {import("./site.js").Site} Site
 * @typedef {import("./site.js").Merged} Merged
 * @typedef {{mark: string, base?: Item, mine?: Item, theirs?: Item, isReplaced?: boolean}} Thread
 */

/**
 * @param {Pairing} mine
 * @param {Pairing} theirs
 * @param {(mine: Item, theirs: Item) => boolean} isOneAddition Whether both sides added the same thing.
 * @returns {Thread[]}
 */
export function threadsOf(mine, theirs, isOneAddition) {
  const kept = mine.before.map((base) => ({
    mark: `base ${base.key}`,
    base,
    mine: mine.later.get(base),
    theirs: theirs.later.get(base),
    isReplaced: mine.replaced.has(base) || theirs.replaced.has(base),
  }));
  const onlyMine = new Set(mine.added);
  const fromTheirs = Array.from(theirs.added, (item) => {
    const twin = [...onlyMine].find((own) => isOneAddition(own, item));
    onlyMine.delete(twin);
    return { mark: `theirs ${item.key}`, mine: twin, theirs: item };
  });
  return [
    ...kept,
    ...fromTheirs,
    ...Array.from(onlyMine, (item) => ({ mark: `mine ${item.key}`, mine: item })),
  ];
}

/** @type {(thread: Thread, site: Site, mergeValue: import("./site.js").Merger) => Merged} */
export function mergeThread({ base, mine, theirs, isReplaced }, site, mergeValue) {
  // Two things that only share a name or a place are never mixed.
  const merger = base && mine && theirs && !isReplaced ? mergeValue : mergeWhole;
  const merged = merger(base?.value, mine?.value, theirs?.value, site);
  const id = idOf(theirs?.value);
  const isOne = merger === mergeValue || isEqual(merged.base, theirs?.value);
  return id && isOne && isObject(merged.value) ? { ...merged, value: withId(merged.value, id) } : merged;
}
