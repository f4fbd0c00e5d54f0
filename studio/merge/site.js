// A place in the recipes that are being merged, and the record of the clashes met there.

import { isEqual } from "../project/edits.js";

/**
 * @typedef {import("../project/edits.js").Path} Path
 * @typedef {"mine" | "theirs"} Side The page's draft, or the file on disk.
 * @typedef {object} Clash
 * @property {string} id The same whatever is chosen for the others.
 * @property {"value" | "source" | "name" | "taken" | "order"} kind
 * @property {Path} path
 * @property {unknown} mine Undefined if it was removed.
 * @property {unknown} theirs
 * @typedef {object} Merged
 * @property {any} value
 * @property {any} base Theirs, but for the clashes, so that a merge against it finds just those again.
 * @typedef {(base: any, mine: any, theirs: any, site: Site) => Merged} Merger
 * @typedef {object} Run
 * @property {Map<string, Side>} choices
 * @property {Clash[]} clashes
 * @property {{from: Path, to: string}[]} followed The renames on disk that edits were carried across.
 * @property {boolean} isTracked Whether the ids in mine can be relied on.
 */

export class Site {
  /**
   * @param {Run} run
   * @param {Path} [path]
   * @param {Path} [trail] Like the path, but no choice changes it.
   */
  constructor(run, path = [], trail = []) {
    this.run = run;
    this.path = path;
    this.trail = trail;
  }

  /** @type {(step: string | number, mark?: string | number) => Site} */
  child(step, mark = step) {
    return new Site(this.run, [...this.path, step], [...this.trail, mark]);
  }

  /** @type {(kind: Clash["kind"], mine: unknown, theirs: unknown) => Side} Lists a clash. */
  clash(kind, mine, theirs) {
    const id = JSON.stringify([kind, ...this.trail]);
    this.run.clashes.push({ id, kind, path: this.path, mine, theirs });
    return this.run.choices.get(id) ?? "mine";
  }
}

/**
 * Undefined if both made different changes.
 * @type {(base: any, mine: any, theirs: any, isOrdered?: boolean) => Merged | undefined}
 */
export function mergeOneSided(base, mine, theirs, isOrdered = false) {
  const isAsMine = (other) => isEqual(other, mine, isOrdered);
  if (isAsMine(base) || isAsMine(theirs)) return { value: theirs, base: theirs };
  return isEqual(base, theirs, isOrdered) ? { value: mine, base: theirs } : undefined;
}

/** @type {Merger} Takes one side's value or the other's, without looking inside. */
export function mergeWhole(base, mine, theirs, site) {
  return (
    mergeOneSided(base, mine, theirs) ?? {
      value: { mine, theirs }[site.clash("value", mine, theirs)],
      // No control sets null, so a slider that passes over the old value does not end the clash.
      base: base === undefined || typeof base === "object" ? base : null,
    }
  );
}
