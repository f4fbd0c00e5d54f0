// The atlas tab's bars: the baked pages, and the maps of each. Also the choice of target and codec.

import { byId, element } from "../dom.js";
import { clamp, memory, sentence } from "../format.js";
import { namesIn } from "../project/edits.js";
import { state, update, watch } from "../state.js";

export function startPages() {
  watch(["row", "tab", "atlas"], followSelection);
  watch(["atlas", "page", "row", "tab"], showPages);
  watch(["atlas", "page", "map"], showMaps);
  watch(["project", "target"], showTargets);
  byId("target").onchange = ({ target }) => update({ target: target.value || undefined });
  byId("codec").onchange = ({ target }) =>
    update({ codec: target.value, encoding: state.encoding === "source" ? "both" : state.encoding });
}

/** @param {number} page */
export function goToPage(page) {
  if (state.atlas) update({ page: clamp(page, 0, state.atlas.pages.length - 1) });
}

/** @returns {Set<number>} The pages that hold the selected row. */
function selectedPages() {
  const clips = state.atlas?.manifest.clips ?? {};
  const baked = (state.row?.names ?? []).filter((name) => Object.hasOwn(clips, name));
  return new Set(baked.flatMap((name) => clips[name].frames.map(({ page }) => page)));
}

let followed;

/** Only when the selection, the tab or the bake changes, so that the user can look at other pages. */
function followSelection() {
  const subject = JSON.stringify([state.row?.id, state.tab, state.atlas?.revision]);
  const pages = subject === followed ? new Set() : selectedPages();
  followed = subject;
  if (pages.size > 0 && !pages.has(state.page)) goToPage(Math.min(...pages));
}

function showPages() {
  const { manifest, pages = [] } = state.atlas ?? {};
  const selected = selectedPages();
  const button = ({ fill }, page) =>
    element(
      selected.has(page) ? "button.page.holds" : "button.page",
      { ariaLabel: `Page ${page}`, ariaPressed: page === state.page, onclick: () => goToPage(page) },
      String(page),
      element("progress", { value: fill }),
    );
  byId("pages").replaceChildren(...pages.map(button));
  byId("pages").children[state.page]?.scrollIntoView({ block: "nearest", inline: "nearest" });

  const { fill, bytes } = pages[state.page] ?? {};
  const size =
    manifest && (manifest.pageSizes?.[state.page] ?? [manifest.textureWidth, manifest.textureHeight]);
  byId("page-facts").textContent = size
    ? `Page ${state.page} · ${size.join("×")} · ${Math.round(fill * 100)}% full · ${memory(bytes)}`
    : "";
}

function showMaps() {
  const maps = Object.keys(state.atlas?.manifest.pages[state.page] ?? {});
  const button = (map) =>
    element("button", { ariaPressed: map === state.map, onclick: () => update({ map }) }, sentence(map));
  byId("page-maps").replaceChildren(...maps.map(button));
}

/** A recipe with targets bakes only those, unless all are on request. */
function showTargets() {
  const targets = state.project?.recipe.targets;
  const names = namesIn(targets);
  const offered = names.every((name) => targets[name]?.onRequest) ? ["", ...names] : names;
  const menu = byId("target");
  if (!offered.includes(state.target ?? "")) update({ target: offered[0] || undefined });
  if (JSON.stringify(offered) !== menu.dataset.offered) {
    menu.replaceChildren(...offered.map((value) => element("option", { value }, value || "No target")));
  }
  Object.assign(menu, { hidden: names.length === 0, value: state.target ?? "" });
  menu.dataset.offered = JSON.stringify(offered);
}
