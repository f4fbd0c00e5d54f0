// JSON values, and the edits that turn one into another. Nothing here changes its arguments.

/**
 * @typedef {(string | number)[]} Path
 * @typedef {{path: Path, value?: unknown}} Edit With no value, it removes.
 */

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(a: unknown, b: unknown) => boolean} */
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(a: any, b: any) => boolean} Like `isSame`, but the order of keys does not count. */
export function isEqual(a, b) {
  if (a === b) return true;
  if (![isObject, Array.isArray].some((is) => is(a) && is(b))) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isEqual(a[key], valueAt(b, [key])));
}

/**
 * @param {unknown} root
 * @param {Path} path
 */
export function valueAt(root, path) {
  const child = (node, step) =>
    typeof node === "object" && node !== null && Object.hasOwn(node, step) ? node[step] : undefined;
  return path.reduce(child, root);
}

/**
 * @param {unknown} root
 * @param {Edit} edit
 */
export function applyEdit(root, { path, value }) {
  if (path.length === 0) return value;
  if (value === undefined && valueAt(root, path) === undefined) return root;
  const [step, ...rest] = path;
  const child = applyEdit(valueAt(root, [step]), { path: rest, value });
  if (Array.isArray(root) && typeof step === "number") {
    return child === undefined ? root.toSpliced(step, 1) : root.toSpliced(step, 1, child);
  }
  const copy = { ...(isObject(root) && root), [step]: child };
  if (child === undefined) delete copy[step];
  return copy;
}

/**
 * Edits that are as narrow as they can be, so that Save rewrites little. They hold positions in lists, so they
 * apply only to `from`, and only in order.
 * @param {unknown} from
 * @param {unknown} to
 * @param {Path} [path]
 * @returns {Edit[]}
 */
export function editsBetween(from, to, path = []) {
  if (isEqual(from, to)) return [];
  if (to === undefined) return [{ path }];
  if (Array.isArray(from) && Array.isArray(to)) return listEdits(from, to, path);
  const keys = keysInto(from, to);
  if (keys.length === 0) return [{ path, value: to }];
  return keys.flatMap((key) => editsBetween(valueAt(from, [key]), valueAt(to, [key]), [...path, key]));
}

/** @type {(from: unknown, to: unknown) => string[]} */
function keysInto(from, to) {
  if (!isObject(to)) return [];
  if (isObject(from)) return Object.keys({ ...from, ...to });
  // The server reads an edit to null as a removal, so a null has to be written with its object.
  return from === undefined && !Object.values(to).includes(null) ? Object.keys(to) : [];
}

/**
 * The server can remove an item or add one at the end, but cannot insert one.
 * @type {(from: unknown[], to: unknown[], path: Path) => Edit[]}
 */
function listEdits(from, to, path) {
  const [kept, removals] = [[...from], []];
  const cost = (place) => listEdits(kept.toSpliced(place, 1).slice(0, to.length), to, path).length;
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
