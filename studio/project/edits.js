// JSON values, and edits to them. Nothing here changes its arguments.

/**
 * @typedef {(string | number)[]} Path
 * @typedef {object} Edit With only a path, it removes.
 * @property {Path} path
 * @property {unknown} [value]
 * @property {string} [rename] A member's new key. It keeps its place.
 * @property {number} [move] An item's or a member's new place.
 */

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(a: unknown, b: unknown) => boolean} */
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(key: string | number) => boolean} Whether the order of this object's members is the user's to edit. */
export const keepsOrder = (key) => key === "variants";

/** @type {(a: any, b: any, isOrdered?: boolean) => boolean} Like `isSame`, but the order of keys seldom counts. */
export function isEqual(a, b, isOrdered = false) {
  if (a === b) return true;
  if (![isObject, Array.isArray].some((is) => is(a) && is(b))) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  if (isOrdered ? !isSame(keys, others) : keys.length !== others.length) return false;
  return keys.every((key) => isEqual(a[key], valueAt(b, [key]), keepsOrder(key)));
}

/** @type {(path: Path, start: Path) => boolean} */
export const startsWith = (path, start) => start.every((step, i) => step === path[i]);

/** @type {(path: Path) => string} As problems give it, such as `clips.a.layers[0]`. */
export const pathText = (path) =>
  path.map((step, i) => (typeof step === "number" ? `[${step}]` : i > 0 ? `.${step}` : step)).join("");

/** @type {(entries: unknown) => string[]} The keys of an object that a recipe does not ignore. */
export const namesIn = (entries) =>
  Object.keys(isObject(entries) ? entries : {}).filter((name) => !/^[_$]/.test(name));

/** @type {(value: unknown) => any[]} For a key that should hold a list, in a recipe that may be broken. */
export const listOf = (value) => (Array.isArray(value) ? value : []);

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
export function applyEdit(root, { path, value, rename, move }) {
  if (rename !== undefined || move !== undefined) {
    const owner = path.slice(0, -1);
    return applyEdit(root, {
      path: owner,
      value: rearranged(valueAt(root, owner), path.at(-1), { rename, move }),
    });
  }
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

/** @type {(owner: any, step: string | number, change: Omit<Edit, "path">) => unknown} */
function rearranged(owner, step, { rename, move }) {
  const members = Object.entries(owner);
  const place = members.findIndex(([key]) => key === String(step));
  const result = members
    .toSpliced(place, 1)
    .toSpliced(move ?? place, 0, [rename ?? String(step), owner[step]]);
  return Array.isArray(owner) ? result.map(([, item]) => item) : Object.fromEntries(result);
}
