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
 * Edits that are as narrow as they can be, so that Save rewrites little, and they still apply after the file
 * has changed elsewhere.
 * @param {unknown} from
 * @param {unknown} to
 * @param {Path} [path]
 * @returns {Edit[]}
 */
export function editsBetween(from, to, path = []) {
  if (isSame(from, to)) return [];
  if (to === undefined) return [{ path }];
  const steps = stepsInto(from, to);
  if (steps.length === 0) return [{ path, value: to }];
  return steps.flatMap((step) => editsBetween(valueAt(from, [step]), valueAt(to, [step]), [...path, step]));
}

function stepsInto(from, to) {
  if (isObject(to) && (from === undefined || isObject(from))) return Object.keys({ ...from, ...to });
  const listsMatch = Array.isArray(from) && Array.isArray(to) && from.length === to.length;
  return listsMatch && to.every(isObject) ? [...to.keys()] : [];
}
