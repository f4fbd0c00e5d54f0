// The list of clips.

import { byId, element } from "../dom.js";
import { clamp, plural } from "../format.js";
import { verdictOn } from "../project/bake.js";
import { select, state, watch } from "../state.js";
import { verdictBadge } from "./gate.js";
import { dropThumbnail, showThumbnail, THUMBNAIL_SIDE } from "./thumbnails.js";

const list = byId("rows");
const filter = byId("filter");

/** @type {Map<string, HTMLElement>} By row id. Items outlive a reload, so that thumbnails do not blink. */
const items = new Map();

export function startList() {
  watch(["rows", "atlas"], showRows);
  watch(["rows", "edits"], markEdited);
  watch(["rows", "selected"], markSelected);
  watch(["selected"], () => items.get(state.selected)?.scrollIntoView({ block: "nearest" }));
  filter.oninput = showRows;
}

/** @param {1 | -1} step */
export function selectNeighbour(step) {
  const rows = state.rows.filter(matchesFilter);
  const row = rows[clamp(rows.indexOf(state.row) + step, 0, rows.length - 1)];
  if (row) select(row.id);
}

const titleOf = ({ actor, name }) => (actor ? `${actor} · ${name}` : name);
const matchesFilter = (row) => titleOf(row).toLowerCase().includes(filter.value.trim().toLowerCase());

function showRows() {
  const ids = new Set(state.rows.map((row) => row.id));
  for (const [id, item] of items) {
    if (ids.has(id)) continue;
    dropThumbnail(item.querySelector("canvas"));
    item.remove();
    items.delete(id);
  }
  state.rows.forEach((row, place) => {
    if (!items.has(row.id)) items.set(row.id, createItem(row.id));
    const item = items.get(row.id);
    fillItem(item, row);
    if (list.children[place] !== item) list.insertBefore(item, list.children[place] ?? null);
  });
  byId("row-count").textContent = state.rows.length || "";
  byId("no-match").hidden = state.rows.length === 0 || state.rows.some(matchesFilter);
}

function createItem(id) {
  const thumbnail = element("canvas", { width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE });
  const parts = [thumbnail, element("span.name"), element("span.detail"), element("span.verdict")];
  return element("li", { role: "option", onclick: () => select(id) }, ...parts);
}

function fillItem(item, row) {
  const [thumbnail, name, detail, verdict] = item.children;
  showThumbnail(thumbnail, row);
  name.textContent = item.title = titleOf(row);
  detail.textContent = row.clips.length > 0 ? detailOf(row) : "No picture";
  verdict.replaceChildren(badgeOf(row) ?? "");
  item.hidden = !matchesFilter(row);
}

function detailOf({ actor, clips }) {
  const [{ durations, settings }] = clips;
  return `${plural(durations.length, "frame")} · ${actor ? plural(clips.length, "way") : settings.frame.join("×")}`;
}

function badgeOf(row) {
  if (row.broken && row.problems.length > 0) return element("span.badge.fail", {}, "Error");
  const verdict = verdictOn(row);
  return verdict && verdictBadge(verdict);
}

function markSelected() {
  for (const [id, item] of items) item.ariaSelected = String(id === state.selected);
}

function markEdited() {
  for (const row of state.rows) {
    // All of an actor's actions share its other settings.
    const touches = ({ path }) =>
      row.path.slice(0, path[2] === "actions" ? 4 : 2).every((step, i) => step === path[i]);
    items.get(row.id).classList.toggle("edited", state.edits.some(touches));
  }
}
