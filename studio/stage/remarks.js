// What is said over the stage about its picture: that it is not final, or not in the atlas.

import { byId } from "../dom.js";
import { sentence } from "../format.js";
import { timelineOf } from "../project/rows.js";
import { isSettled, state, watch } from "../state.js";
import { loadPage, pageFailure } from "./atlas-scene.js";
import { showCosts } from "./costs.js";
import { indexOf, isStuck, pictureOf, standingAt, tracks } from "./tracks.js";
import { addLackingMap, lackingMap } from "./views.js";

/** @type {import("../state.js").Key[]} */
const PICTURE = [
  "row",
  "arrivals",
  "edits",
  "loadedEdits",
  "view",
  "showBlend",
  "encoding",
  "codec",
  "target",
  "tab",
];

export function startRemarks() {
  watch([...PICTURE, "frame", "playing", "online"], () => (byId("standing").textContent = standingText()));
  watch([...PICTURE, "page", "map", "schema"], showLack);
  watch(PICTURE, showCosts);
}

function standingText() {
  const [staged, { length }] = [tracks(), timelineOf(state.row)];
  const pictures = staged
    .map((track) => ({ track, ...pictureOf(track, indexOf(track)) }))
    .filter(({ frame }) => frame);
  const is = (standing) => pictures.find((picture) => picture.standing === standing);
  const other = is("other");
  if (other && !state.playing) {
    const why = isStuck(other.track) ? "has no picture" : "is on its way";
    return `Frame ${indexOf(other.track) + 1} ${why}. This is frame ${other.frame.index + 1}.`;
  }
  if (pictures.some(({ track }) => isStuck(track))) return is("old") || other ? "The last good picture" : "";
  if (!isSettled()) return pictures.some(({ frame }) => frame.coarse) ? "Coarse grid" : "";
  if (!state.row?.simulated) return is("old") ? "Rendering…" : "";
  const exact = Array.from({ length }, (_, step) => standingAt(step, staged)).filter(
    (at) => at === "exact",
  ).length;
  return exact < length ? `${is("coarse") ? "Coarse grid · " : ""}Simulating ${exact} / ${length}` : "";
}

function showLack() {
  const [banner, button] = [byId("lack"), byId("lack-remedy")];
  const [lack, failure] = state.tab === "clip" ? [lackingMap()] : [undefined, pageFailure()];
  banner.hidden = !lack && !failure;
  const name = lack && sentence(lack.map).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
  const text = lack && `${lack.isPreviewed ? "A preview: the" : "The"} atlas has no ${name} map.`;
  byId("lack-text").textContent = text ?? `The page did not load: ${failure}`;
  Object.assign(
    button,
    lack
      ? { textContent: "Add it", onclick: addLackingMap }
      : { textContent: "Try again", onclick: loadPage },
  );
}
