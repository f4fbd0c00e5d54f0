// What is in a model or an image: its nodes, animations and tags.

import * as api from "../api.js";
import { state, update } from "../state.js";

/** @type {Map<string, number>} By path, the state of the disk in which each was last asked about. */
const asked = new Map();

/**
 * Asks the server if need be, and `state.contents` changes when it answers.
 * @type {(path: unknown) => Awaited<ReturnType<typeof api.inspect>> | undefined}
 */
export function contentsOf(path) {
  if (typeof path !== "string") return undefined;
  if (asked.get(path) !== state.generation) {
    asked.set(path, state.generation);
    // A file that cannot be read is an error of the recipe, which is shown already.
    const answer = api.inspect(state.edits, path).catch(() => undefined);
    answer.then((contents) => update({ contents: new Map(state.contents).set(path, contents) }));
  }
  return state.contents.get(path);
}
