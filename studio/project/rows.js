// A row is what the list shows and the stage plays: one clip, or every direction of an actor's action.

import { isObject, valueAt } from "./edits.js";

/**
 * @typedef {import("../api.js").Problem} Problem
 * @typedef {object} Row
 * @property {string} id
 * @property {string} name
 * @property {string[]} path Where the recipe defines it.
 * @property {string} [actor]
 * @property {import("../api.js").Clip[]} clips If it is broken, those that it last had.
 * @property {boolean} broken
 * @property {Problem[]} problems
 */

/** @type {(path: string[]) => string} */
export const rowId = (path) => JSON.stringify(path);

/** @type {(problem: Problem) => boolean} */
export const isError = (problem) => problem.severity === "error";

/** @type {(clip: import("../api.js").Clip) => string[]} */
const pathOf = ({ name, actor, action }) => (actor ? ["actors", actor, "actions", action] : ["clips", name]);

/**
 * @param {import("../api.js").Project} project
 * @param {Row[]} previous
 * @returns {Row[]}
 */
export function rowsOf({ recipe, clips, problems }, previous) {
  const resolved = Map.groupBy(clips, (clip) => rowId(pathOf(clip)));
  const lastGood = new Map(previous.map((row) => [row.id, row.clips]));
  const before = previous.map((row) => row.path);
  const declared = recipe ? declaredPaths(recipe, clips.map(pathOf), before) : before;
  const paths = new Map([...declared, ...clips.map(pathOf)].map((path) => [rowId(path), path]));
  return Array.from(paths, ([id, path]) => ({
    id,
    path,
    name: path.at(-1),
    actor: path[0] === "actors" ? path[1] : undefined,
    clips: resolved.get(id) ?? lastGood.get(id) ?? [],
    broken: !resolved.has(id),
    problems: problems.filter((problem) => isAbout(problem, path)),
  }));
}

/** An actor that lists no actions has those found in its model, or while it is broken, those it had. */
function declaredPaths(recipe, found, before) {
  const under = (...path) => {
    const entries = valueAt(recipe, path);
    const names = isObject(entries) ? Object.keys(entries) : [];
    return names.filter((name) => !/^[_$]/.test(name)).map((name) => [...path, name]);
  };
  const actionsOf = ([section, name]) => {
    const own = (paths) => paths.filter((path) => path[0] === section && path[1] === name);
    return [under(section, name, "actions"), own(found), own(before)].find(({ length }) => length > 0) ?? [];
  };
  return [...under("clips"), ...under("actors").flatMap(actionsOf)];
}

/** @type {(problem: Problem, path: string[]) => boolean} */
function isAbout(problem, [section, name]) {
  const prefix = `${section}.${name}`;
  return problem.path?.startsWith(prefix) && /^($|[.[])/.test(problem.path.slice(prefix.length));
}
