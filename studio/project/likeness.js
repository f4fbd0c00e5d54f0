// What an actor takes from those that it is `like`, by the rules of src/recipe/likeness.rs.

import { isObject, namesIn, valueAt } from "./edits.js";

/** @type {(recipe: object, name: string | number) => string[]} The actor that it is like, the one that that is like, and so on. */
export function ancestorsOf(recipe, name) {
  const lineage = [String(name)];
  for (;;) {
    const like = valueAt(recipe, ["actors", lineage.at(-1), "like"]);
    const isNew = typeof like === "string" && !lineage.includes(like);
    if (!isNew || !isObject(valueAt(recipe, ["actors", like]))) return lineage.slice(1);
    lineage.push(like);
  }
}

/** @type {(recipe: object, name: string | number) => Record<string, any>} The keys that hold where it has none of its own. */
export const inheritanceOf = (recipe, name) =>
  ancestorsOf(recipe, name).reduceRight((weaker, other) => actorOver(recipe.actors[other], weaker), {});

/** @type {(recipe: object, name: string | number) => Record<string, any>} Its own keys, over those that it inherits. */
export const wholeActor = (recipe, name) =>
  actorOver(valueAt(recipe, ["actors", name]) ?? {}, inheritanceOf(recipe, name));

/** @type {(recipe: object, path: import("./edits.js").Path) => boolean} Whether an action would be there without its entry. */
export const isInherited = (recipe, path) =>
  path[2] === "actions" && valueAt(inheritanceOf(recipe, path[1]), path.slice(2)) !== undefined;

/** Actions are merged by name, and then key by key. */
function actorOver(own, weaker) {
  if (!isObject(own.actions) || !isObject(weaker.actions)) return { ...weaker, ...own };
  const merged = namesIn(own.actions).map((name) => [
    name,
    actionOver(own.actions[name], valueAt(weaker.actions, [name])),
  ]);
  return { ...weaker, ...own, actions: { ...weaker.actions, ...Object.fromEntries(merged) } };
}

/** Drawn frames replace an animation whole, and the other way around. */
function actionOver(own, weaker) {
  const isReplaced = weaker?.images === undefined ? own?.images : own?.animation;
  return isReplaced === undefined ? { ...weaker, ...own } : own;
}
