// The list of clips. Only the rows in view have elements, as a folder may hold thousands of sprites.

import { byId, element, icon } from "../dom.js";
import { clamp, plural } from "../format.js";
import { verdictOn } from "../project/bake.js";
import { startsWith } from "../project/edits.js";
import { titleOf } from "../project/rows.js";
import { select, state, watch } from "../state.js";
import { verdictBadge } from "./gate.js";
import { subjectOfRow } from "./subjects.js";
import { dropThumbnail, showThumbnail, thumbnail } from "./thumbnails.js";

/** @typedef {import("../project/rows.js").Row} Row */

/** As in styles/list.css. */
const ROW_HEIGHT = 48;
const THUMBNAIL_SIDE = 40;
const SPARE_ROWS = 6;

const scroller = byId("scroller");
const list = byId("rows");
const filter = byId("filter");

/** @type {Row[]} Those that pass the filter, and are not folded away. */
let listed = [];
/** @type {Set<string>} By row id. */
const folded = new Set();
/** @type {Map<string, HTMLElement>} By row id. Items outlive a reload, so that thumbnails do not blink. */
const items = new Map();
let revealed = null;

export function startList() {
  watch(["rows"], relist);
  watch(["rows", "selected"], reveal);
  watch(["atlas", "stale", "edits", "selected"], () => showRows(true));
  scroller.onscroll = () => showRows(false);
  new ResizeObserver(() => showRows(false)).observe(scroller);
  filter.oninput = relist;
  filter.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) selectNeighbour(step);
    else if (event.key === "Enter" && listed.length > 0 && placeOfSelected() < 0) select(listed[0].id);
  };
}

/** @param {1 | -1} step */
export function selectNeighbour(step) {
  const row = listed[clamp(placeOfSelected() + step, 0, listed.length - 1)];
  if (row) select(row.id);
}

const placeOfSelected = () => listed.findIndex(({ id }) => id === state.selected);

function relist() {
  const words = filter.value.trim().toLowerCase();
  const matches = (row) =>
    [titleOf(row), row.kind === "variant" ? row.path[1] : ""].join(" ").toLowerCase().includes(words);
  listed = state.rows.filter((row) => (words ? matches(row) : !folded.has(row.parent)));
  list.style.height = `${listed.length * ROW_HEIGHT}px`;
  byId("row-count").textContent = state.rows.filter(({ kind }) => kind !== "folder").length || "";
  byId("no-match").hidden = state.rows.length === 0 || listed.length > 0;
  showRows(true);
}

/** A newly selected row is brought into view, from behind the filter or a fold if need be. */
function reveal() {
  const row = state.rows.find(({ id }) => id === state.selected);
  if (!row || revealed === row.id) return;
  revealed = row.id;
  if (placeOfSelected() < 0) {
    filter.value = "";
    folded.delete(row.parent);
    relist();
  }
  const top = placeOfSelected() * ROW_HEIGHT;
  scroller.scrollTop = clamp(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight, top);
  showRows(false);
}

/** @param {boolean} hasChanged Whether the items that are there already must be filled again. */
function showRows(hasChanged) {
  const first = Math.max(Math.floor(scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
  const rows = listed.slice(first, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  for (const [id, item] of items) {
    if (rows.some((row) => row.id === id)) continue;
    dropThumbnail(item.querySelector("canvas"));
    item.remove();
    items.delete(id);
  }
  rows.forEach((row, i) => {
    const isNew = !items.has(row.id);
    if (isNew) items.set(row.id, createItem(row));
    const item = items.get(row.id);
    if (isNew || hasChanged) fillItem(item, row, first + i);
    if (list.children[i] !== item) list.insertBefore(item, list.children[i] ?? null);
  });
}

/** @param {Row} row */
function createItem({ id, kind, parent }) {
  const fold = (event) => {
    event.stopPropagation();
    if (!folded.delete(id)) folded.add(id);
    relist();
  };
  return element(
    parent ? "li.child" : "li",
    { role: "option", onclick: () => select(id) },
    thumbnail(THUMBNAIL_SIDE),
    element("span.name"),
    element("span.detail"),
    element("span.verdict"),
    kind === "folder" && element("button.icon.fold", { ariaLabel: "Fold", onclick: fold }, icon("down")),
  );
}

/** @type {(item: HTMLElement, row: Row, place: number) => void} */
function fillItem(item, row, place) {
  const [canvas, name, detail, verdict, fold] = /** @type {any} */ (item.children);
  showThumbnail(canvas, subjectOfRow(row));
  name.textContent = item.title = titleOf(row);
  detail.textContent = row.clips.length > 0 ? detailOf(row) : "No picture";
  verdict.replaceChildren(badgeOf(row) ?? "");
  if (fold) fold.ariaExpanded = String(!folded.has(row.id));
  Object.assign(item, {
    ariaSelected: row.id === state.selected,
    ariaPosInSet: place + 1,
    ariaSetSize: listed.length,
  });
  item.style.top = `${place * ROW_HEIGHT}px`;
  item.classList.toggle("edited", isEdited(row));
}

/** @param {Row} row */
function detailOf({ kind, names, clips: [{ durations, settings }] }) {
  if (kind === "folder") return plural(names.length, "sprite");
  const group =
    kind === "action" ? plural(names.length, "way") : names.length > 1 && plural(names.length, "variant");
  return [durations.length > 1 && plural(durations.length, "frame"), group || settings.frame.join("×")]
    .filter(Boolean)
    .join(" · ");
}

function badgeOf(row) {
  if (row.broken && row.problems.length > 0) return element("span.badge.fail", {}, "Error");
  const verdict = verdictOn(row);
  return verdict && verdictBadge(verdict);
}

/** @param {Row} row */
function isEdited({ path: own, kind }) {
  return state.edits.some(({ path, rename }) => {
    const place = rename === undefined ? path : path.with(-1, rename);
    // All of an actor's actions share its other settings.
    return startsWith(place, kind === "action" && place[2] !== "actions" ? own.slice(0, 2) : own);
  });
}
