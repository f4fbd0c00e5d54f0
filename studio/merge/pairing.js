// Finds what became of each entry or list item in a later version. A file has no ids, so for it this is a
// guess. An item that is left unpaired counts as removed, which clashes with an edit and so is never silent.

import { isEqual, isObject } from "../project/edits.js";
import { groupBy } from "./group.js";
import { leavesOf, likeness } from "./likeness.js";
import { idOf } from "./marks.js";
import { subjectOf } from "./shapes.js";

/**
 * @typedef {{key: string | number, place: number, value: any}} Item
 * @typedef {(old: Item, item: Item) => boolean} Test
 */

/** The least likeness at which two objects are taken for one. */
const ALIKE = 0.5;
/** The same, for items of one list that show the same effect or model. */
const RELATED = 0.3;

/** @type {(container: object | unknown[]) => Item[]} */
export const itemsOf = (container) =>
  Array.isArray(container)
    ? container.map((value, place) => ({ key: place, place, value }))
    : Object.entries(container).map(([key, value], place) => ({ key, place, value }));

export class Pairing {
  /** @type {Map<Item, Item>} From each old item to its later self. */
  later = new Map();
  /** @type {Set<Item>} The old items whose partner only took their place. */
  replaced = new Set();

  /** @type {(before: Item[], after: Item[]) => Pairing} */
  static byId(before, after) {
    const pairing = new Pairing(before, after);
    const byId = groupBy(after, (item) => idOf(item.value));
    for (const old of before) {
      // A duplicate has its original's id.
      const found = (idOf(old.value) && byId.get(idOf(old.value))) || [];
      const item = found.find(({ key }) => key === old.key) ?? found[0];
      if (item && pairing.added.has(item)) pairing.join(old, item);
    }
    return pairing;
  }

  /**
   * @param {Item[]} before
   * @param {Item[]} after
   */
  constructor(before, after) {
    this.before = before;
    this.after = after;
    this.removed = new Set(before);
    this.added = new Set(after);
  }

  /** @type {(old: Item, item: Item) => void} */
  join(old, item) {
    this.later.set(old, item);
    this.removed.delete(old);
    this.added.delete(item);
  }

  /** @type {(test: Test) => void} */
  joinByKey(test) {
    const byKey = new Map(Array.from(this.added, (item) => [item.key, item]));
    for (const old of this.removed) {
      if (byKey.has(old.key) && test(old, byKey.get(old.key))) this.join(old, byKey.get(old.key));
    }
  }

  /**
   * Joins the most alike first, and then the nearest.
   * @param {(old: Item, item: Item, score: number, isGrown: boolean) => boolean} test
   * @param {boolean} isCautious Whether to give up where two items have an equal claim to one.
   */
  joinAlike(test, isCautious) {
    const leaves = new Map([...this.removed, ...this.added].map((item) => [item, leavesOf(item.value)]));
    const offers = [...this.removed]
      .flatMap((old) =>
        Array.from(this.added, (item) => ({ old, item, ...likeness(leaves.get(old), leaves.get(item)) })),
      )
      .filter(({ old, item, score, isGrown }) => test(old, item, score, isGrown));
    const distance = ({ old, item }) => Math.abs(old.place - item.place);
    offers.sort((a, b) => b.score - a.score || distance(a) - distance(b));

    const [byOld, byItem] = ["old", "item"].map((end) => groupBy(offers, (offer) => offer[end]));
    const doubtful = new Set();
    const isOpen = ({ old, item }) => this.removed.has(old) && this.added.has(item);
    for (const offer of offers) {
      const { old, item, score } = offer;
      if (!isOpen(offer) || doubtful.has(old) || doubtful.has(item)) continue;
      const ties = (rivals) => rivals.filter((rival) => rival.score === score && isOpen(rival)).length;
      if (isCautious && ties(byOld.get(old)) !== ties(byItem.get(item))) doubtful.add(old).add(item);
      else this.join(old, item);
    }
  }

  /** @type {(among: Item[]) => void} Old items that are equal cannot be told apart, so they keep their order. */
  uncross(among) {
    const paired = among.filter((old) => this.later.has(old));
    for (const twins of groupBy(paired, (old) => JSON.stringify(old.value)).values()) {
      const partners = twins.map((old) => this.later.get(old)).sort((a, b) => a.place - b.place);
      twins.forEach((old, i) => this.later.set(old, partners[i]));
    }
  }
}

/** @type {Test} */
const areEqual = (old, item) => isEqual(old.value, item.value);
/** @type {Test} */
const areObjects = (old, item) => isObject(old.value) && isObject(item.value);
/** @type {Test} */
const shareSubject = (old, item) => subjectOf(old.value) === subjectOf(item.value);

/**
 * Pairs clips, actors or actions.
 * @param {Item[]} before
 * @param {Item[]} after
 * @param {boolean} isTracked Whether the ids tell all, so that nothing need be guessed.
 */
export function pairEntries(before, after, isTracked) {
  const pairing = Pairing.byId(before, after);
  const unknown = [...pairing.removed];
  if (!isTracked) guessRenames(pairing);
  pairing.joinByKey(() => true);
  if (isTracked) pairing.replaced = new Set(unknown);
  return pairing;
}

/** @param {Pairing} pairing */
function guessRenames(pairing) {
  pairing.joinByKey(areEqual);
  const unknown = [...pairing.removed];

  // An exact copy under another name is a rename if the old name is gone, or is taken by another such copy.
  const isCopy = (item) => unknown.some((old) => areEqual(old, item));
  const held = new Set([...pairing.added].filter((item) => !isCopy(item)).map(({ key }) => key));
  pairing.joinAlike(
    (old, item, score) => score === 1 && areObjects(old, item) && areEqual(old, item) && !held.has(old.key),
    true,
  );

  pairing.joinByKey(shareSubject);
  const oldNames = new Set(Array.from(pairing.removed, ({ key }) => key));
  const newNames = new Set(Array.from(pairing.added, ({ key }) => key));
  // While either name is on both sides, a changed source is likelier than a rename, unless the source moved too.
  const mayBeRename = (old, item) =>
    shareSubject(old, item) || old.key === item.key || !(newNames.has(old.key) || oldNames.has(item.key));
  pairing.joinAlike(
    (old, item, score) => score >= ALIKE && areObjects(old, item) && mayBeRename(old, item),
    true,
  );
  pairing.uncross(unknown.filter((old) => pairing.later.get(old)?.key !== old.key));
}

/**
 * Pairs the items of a list, such as layers.
 * @param {Item[]} before
 * @param {Item[]} after
 */
export function pairItems(before, after) {
  const pairing = Pairing.byId(before, after);
  const unknown = [...pairing.removed];
  // The ends go first, so that of equal items, those with unchanged neighbours are paired.
  for (const inward of [(items) => [...items], (items) => [...items].reverse()]) {
    const [olds, items] = [inward(pairing.removed), inward(pairing.added)];
    for (let i = 0; olds[i] && items[i] && areEqual(olds[i], items[i]); i++) pairing.join(olds[i], items[i]);
  }
  const isSameThing = (old, item) => subjectOf(old.value) !== undefined && shareSubject(old, item);
  pairing.joinAlike(
    (old, item, score, isGrown) => score === 1 || (isSameThing(old, item) && (isGrown || score >= RELATED)),
    false,
  );
  pairing.joinAlike((_old, _item, score) => score >= ALIKE, true);
  pairing.uncross(unknown);
  return pairing;
}

/**
 * Also pairs list items that have nothing in common, where as many came as went after the same neighbour.
 * @type {(pairing: Pairing) => Pairing}
 */
export function withReplacements(pairing) {
  const gaps = (items, loose, anchorOf) =>
    groupBy(loose, ({ place }) => anchorOf(items.slice(0, place).findLast((item) => !loose.has(item))));
  const went = gaps(pairing.before, pairing.removed, (old) => pairing.later.get(old));
  const came = gaps(pairing.after, pairing.added, (item) => item);
  for (const [anchor, olds] of went) {
    if (came.get(anchor)?.length !== olds.length) continue;
    olds.forEach((old, i) => {
      pairing.join(old, came.get(anchor)[i]);
      pairing.replaced.add(old);
    });
  }
  return pairing;
}
