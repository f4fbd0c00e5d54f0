// Merges entries such as clips or actions, which may have been renamed.

import { freeName } from "../format.js";
import { isEqual, keepsOrder } from "../project/edits.js";
import { groupBy } from "./group.js";
import { itemsOf, pairEntries } from "./pairing.js";
import { mergeThread, threadsOf } from "./threads.js";

/**
 * @typedef {import("./site.js").Site} Site
 * @typedef {import("./site.js").Merged} Merged
 * @typedef {import("./site.js").Merger} Merger
 * @typedef {import("./threads.js").Thread} Thread
 * @typedef {Merged & {thread: Thread, name: string, baseName: string}} Entry
 */

/** @type {(base: object, mine: object, theirs: object, site: Site, mergeValue: Merger) => Merged} */
export function mergeEntries(base, mine, theirs, site, mergeValue) {
  const before = itemsOf(base);
  const threads = threadsOf(
    pairEntries(before, itemsOf(mine), site.run.isTracked),
    pairEntries(before, itemsOf(theirs), false),
    (own, other) => own.key === other.key,
  );
  const entries = threads.map((thread) => mergeEntry(thread, site, mergeValue));
  const present = entries.filter(({ value }) => value !== undefined);
  for (const rivals of groupBy(present, ({ name }) => name).values()) {
    if (rivals.length > 1) awardName(rivals, entries, site);
  }
  const onDisk = inOrderOf("theirs", entries);
  const ordered = keepsOrder(site.path.at(-1)) && isReordered(entries) ? inOrderOf("mine", onDisk) : onDisk;
  return { value: gather(ordered, "name", "value"), base: gather(onDisk, "baseName", "base") };
}

/** @type {(side: "mine" | "theirs", entries: Entry[]) => Entry[]} Those that the side lacks come last. */
function inOrderOf(side, entries) {
  const placeOf = ({ thread }) => thread[side]?.place ?? entries.length;
  return entries.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** @type {(entries: Entry[]) => boolean} Whether the page has moved any. `entries` are in the order of the base. */
function isReordered(entries) {
  const places = entries.filter(({ thread }) => thread.mine).map(({ thread }) => thread.mine.place);
  return places.some((place, i) => place < places[i - 1]);
}

/** @type {(thread: Thread, site: Site, mergeValue: Merger) => Entry} */
function mergeEntry(thread, site, mergeValue) {
  const { base, mine, theirs, mark } = thread;
  const [old, own, other] = [base, mine, theirs].map((item) => item && String(item.key));
  const isRenamed = (name) => base && name !== undefined && name !== old;

  if ((!mine || !theirs) && isRenamed(own ?? other)) {
    // A rename is an edit, so it clashes with a removal.
    const sides = { mine: mine && { [own]: mine.value }, theirs: theirs && { [other]: theirs.value } };
    const side = site.child(old, mark).clash("value", sides.mine, sides.theirs);
    return { thread, name: own ?? other, value: thread[side]?.value, baseName: old, base: base.value };
  }

  let name = isRenamed(own) ? own : (other ?? own ?? old);
  let baseName = other ?? old;
  if (isRenamed(own) && isRenamed(other) && own !== other) {
    name = site.child(old, mark).clash("name", own, other) === "mine" ? own : other;
    baseName = old;
  } else if (isRenamed(other) && !isEqual(base.value, mine.value)) {
    site.run.followed.push({ from: [...site.path, old], to: other });
  }
  return { thread, name, baseName, ...mergeThread(thread, site.child(name, mark), mergeValue) };
}

/**
 * Two entries want one name. The loser goes back to its old name, or is dropped if it is new.
 * @type {(rivals: Entry[], entries: Entry[], site: Site) => void}
 */
function awardName(rivals, entries, site) {
  const [{ name }] = rivals;
  const theirs = rivals.find(({ thread }) => thread.theirs?.key === name);
  const mine = rivals.find((entry) => entry !== theirs);
  const side = site.child(name).clash("taken", mine.value, theirs.value);
  const loser = side === "mine" ? theirs : mine;
  const oldName = ({ thread }) => thread.base && String(thread.base.key);

  if (loser.thread.base) {
    const others = entries.filter((entry) => entry !== loser && entry.value !== undefined);
    loser.name = freeName(oldName(loser), (wanted) => others.some((entry) => entry.name === wanted));
  } else {
    loser.value = undefined;
  }
  if (theirs.thread.base) theirs.baseName = oldName(theirs);
  else theirs.base = undefined;
}

/** @type {(entries: Entry[], nameKey: "name" | "baseName", valueKey: "value" | "base") => object} */
function gather(entries, nameKey, valueKey) {
  const present = entries.filter((entry) => entry[valueKey] !== undefined);
  const isAsOnDisk = (entry) => entry[nameKey] === entry.thread.theirs?.key;
  const [names, taken] = [new Map(), new Set()];
  // What is on disk is named first, so that it keeps its name.
  for (const entry of [...present.filter(isAsOnDisk), ...present.filter((entry) => !isAsOnDisk(entry))]) {
    names.set(
      entry,
      freeName(entry[nameKey], (wanted) => taken.has(wanted)),
    );
    taken.add(names.get(entry));
  }
  return Object.fromEntries(present.map((entry) => [names.get(entry), entry[valueKey]]));
}
