// Merges lists whose order matters, such as layers, and sets, such as formats.

import { isEqual } from "../project/edits.js";
import { itemsOf, pairItems, withReplacements } from "./pairing.js";
import { isNeverEmpty } from "./shapes.js";
import { mergeWhole } from "./site.js";
import { mergeThread, threadsOf } from "./threads.js";

/**
 * @typedef {import("./site.js").Site} Site
 * @typedef {import("./site.js").Merged} Merged
 * @typedef {import("./site.js").Merger} Merger
 * @typedef {import("./threads.js").Thread} Thread
 */

/** @type {Merger} */
export function mergeSet(base, mine, theirs, site) {
  const has = (set, member) => set.some((other) => isEqual(other, member));
  const value = [
    ...theirs.filter((member) => has(mine, member) || !has(base, member)),
    ...mine.filter((member) => !has(base, member) && !has(theirs, member)),
  ];
  if (value.length === 0 && isNeverEmpty(site.path)) return mergeWhole(base, mine, theirs, site);
  return { value, base: theirs };
}

/** @type {(base: any[], mine: any[], theirs: any[], site: Site, mergeValue: Merger) => Merged} */
export function mergeList(base, mine, theirs, site, mergeValue) {
  const before = itemsOf(base);
  const [own, other] = [mine, theirs].map((side) => withReplacements(pairItems(before, itemsOf(side))));
  const threads = threadsOf(own, other, (a, b) => isEqual(a.value, b.value));
  // A clip needs a layer.
  const isGone = (thread) => thread.base && !(thread.mine && thread.theirs);
  if (site.path.at(-1) === "layers" && threads.every(isGone)) return mergeWhole(base, mine, theirs, site);

  const merged = new Map(
    threads.map((thread) => {
      const { key } = thread.theirs ?? thread.mine ?? thread.base;
      return [thread, mergeThread(thread, site.child(key, thread.mark), mergeValue)];
    }),
  );
  const [inBase, inMine, inTheirs] = ["base", "mine", "theirs"].map((side) =>
    threads.filter((thread) => thread[side]).sort((a, b) => a[side].place - b[side].place),
  );
  const shared = (order) => order.filter((thread) => thread.base && thread.mine && thread.theirs);

  let [order, baseOrder] = [mergeOrders(shared(inBase)), inTheirs];
  if (!order) {
    order = shared(site.clash("order", mine, theirs) === "mine" ? inMine : inTheirs);
    baseOrder = shared(inBase);
  }
  const list = (part, ...orders) =>
    orders
      .reduce(weave)
      .map((thread) => merged.get(thread)[part])
      .filter((value) => value !== undefined);
  return { value: list("value", order, inTheirs, inMine), base: list("base", baseOrder, inTheirs, inBase) };
}

/**
 * Two items change places if either side swapped them.
 * @type {(threads: Thread[]) => Thread[] | null} Null if no order does that for every two.
 */
function mergeOrders(threads) {
  const precedes = (a, b) => {
    const [base, mine, theirs] = ["base", "mine", "theirs"].map((side) => a[side].place < b[side].place);
    return mine === base ? theirs : mine;
  };
  const order = [];
  for (const thread of threads) {
    const rank = threads.filter((other) => precedes(other, thread)).length;
    if (order[rank]) return null;
    order[rank] = thread;
  }
  return order;
}

/** @type {(order: Thread[], side: Thread[]) => Thread[]} Adds the rest of `side`, each after its neighbour there. */
function weave(order, side) {
  const woven = [...order];
  side.forEach((thread, i) => {
    if (!woven.includes(thread)) woven.splice(woven.indexOf(side[i - 1]) + 1, 0, thread);
  });
  return woven;
}
