// How alike two JSON values are.

import { isVector } from "./shapes.js";

/** @typedef {Map<string, unknown[]>} Leaves The plain values at each path. A list's items share one. */

/** The same key with another value is weak evidence, but it breaks ties. */
const CHANGED_WEIGHT = 0.1;

/** @type {(value: unknown, path?: string, leaves?: Leaves) => Leaves} */
export function leavesOf(value, path = "", leaves = new Map()) {
  if (typeof value !== "object" || value === null)
    return leaves.set(path, [...(leaves.get(path) ?? []), value]);
  const isList = Array.isArray(value) && !isVector(value);
  for (const [key, child] of Object.entries(value)) {
    leavesOf(child, isList ? path : path + JSON.stringify(key), leaves);
  }
  return leaves;
}

/**
 * @param {Leaves} before
 * @param {Leaves} after
 * @returns {{score: number, isGrown: boolean}} The score is from 0, for nothing in common, to 1. It has grown if
 *   it still has every value that it had.
 */
export function likeness(before, after) {
  let [same, changed] = [0, 0];
  for (const [path, values] of before) {
    const others = [...(after.get(path) ?? [])];
    const lost = values.filter(
      (value) => !(others.includes(value) && others.splice(others.indexOf(value), 1)),
    );
    same += values.length - lost.length;
    changed += Math.min(lost.length, others.length);
  }
  const size = sizeOf(before) + sizeOf(after);
  return {
    score: size === 0 ? 1 : (2 * (same + CHANGED_WEIGHT * changed)) / size,
    isGrown: same === sizeOf(before),
  };
}

/** @type {(leaves: Leaves) => number} */
const sizeOf = (leaves) => [...leaves.values()].reduce((total, { length }) => total + length, 0);
