// Which map each view needs, and whether the atlas has it.

import * as draft from "../project/draft.js";
import { listOf, valueAt } from "../project/edits.js";
import { restructure } from "../project/sync.js";
import { isSettled, state } from "../state.js";

/** The server makes these for a look, even if the atlas lacks them. */
const ON_REQUEST = ["height", "motion", "sixWay"];

/** @returns {import("../project/edits.js").Path} Where the recipe lists the maps of the target on the stage. */
function mapsPath() {
  const own = ["targets", state.target, "maps"];
  return state.target && valueAt(draft.recipe(), own) ? own : ["maps"];
}

/** @returns {string[]} */
export function atlasMaps() {
  if (!state.project) return [];
  return listOf(valueAt(draft.recipe(), mapsPath()) ?? state.schema?.properties.maps.default);
}

/** @returns {string[]} Those that the stage is set to show. */
function shownMaps() {
  const map = ["lit", "alpha"].includes(state.view) ? "albedo" : state.view;
  return state.showBlend && map !== "motion" ? [map, "motion"] : [map];
}

/** @returns {{map: string, isPreviewed: boolean} | undefined} A map on the stage that the atlas will not have. */
export function lackingMap() {
  const map = state.row && shownMaps().find((map) => !atlasMaps().includes(map));
  return map ? { map, isPreviewed: ON_REQUEST.includes(map) } : undefined;
}

/** @returns {string[]} Vectors are made only on request, and not during a drag. */
export const mapsToAskFor = () =>
  shownMaps().filter((map) =>
    map === "motion" ? isSettled() : ON_REQUEST.includes(map) && !atlasMaps().includes(map),
  );

export const addLackingMap = () =>
  restructure([{ path: mapsPath(), value: [...atlasMaps(), lackingMap().map] }]);
