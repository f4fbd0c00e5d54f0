// The dialog that picks an effect, a filter or one of the project's files.

import * as api from "../api.js";
import { ask, byId, element, icon } from "../dom.js";
import { clamp, fileName, folderOf, plural, subjectName } from "../format.js";
import { state } from "../state.js";
import { subjectOfChoice } from "./subjects.js";
import { dropThumbnail, showThumbnail, thumbnail } from "./thumbnails.js";

/**
 * @typedef {"effect" | "filter" | "art" | "folder" | "model"} Kind
 * @typedef {{kind: Kind, id: string}} Choice `id` is what a recipe writes.
 * @typedef {{id: string, name: string, description: string}} Result
 * @typedef {{label: string, hint: string, none: string, search: (words: string) => Promise<{results: Result[], more?: number}>}} Shelf
 */

const THUMBNAIL_SIDE = 112;

const effects = (filters) => async (words) => {
  const { results } = await api.find(words, filters);
  // Under the heading "Filters", that word would only take up room.
  const brief = (text) => text.replace(/^Filter: (.)/, (_, letter) => letter.toUpperCase());
  return {
    results: results.map(({ id, description }) => ({ id, name: id, description: brief(description) })),
  };
};

/** @type {(wanted: api.File["kind"]) => Shelf["search"]} */
const files = (wanted) => async (words) => {
  const { files, unlisted } = await api.files(state.edits, words);
  /** @param {api.File} file */
  const resultOf = ({ path, kind, images }) => ({
    id: path,
    name: kind === "image" && images ? subjectName(path) : fileName(path) || path,
    description: [folderOf(path), images && plural(images, "image")].filter(Boolean).join(" · "),
  });
  return { results: files.filter(({ kind }) => kind === wanted).map(resultOf), unlisted };
};

/** @type {Record<Kind, Shelf>} */
const SHELVES = {
  effect: { label: "Effects", hint: "fire, impact, stone…", none: "effect", search: effects(false) },
  filter: { label: "Filters", hint: "outline, shadow…", none: "filter", search: effects(true) },
  art: {
    label: "Art",
    hint: "An image, an animation, or numbered frames",
    none: "image in the project or its packs",
    search: files("image"),
  },
  folder: {
    label: "Sprite folders",
    hint: "Each image in the folder becomes a sprite",
    none: "folder of images in the project or its packs",
    search: files("folder"),
  },
  model: {
    label: "Models",
    hint: "A glTF model",
    none: "model in the project or its packs",
    search: files("model"),
  },
};

const dialog = byId("finder");
const words = byId("finder-words");
const list = byId("finder-results");

/** @type {Kind} */
let shelf;
/** @type {Choice | null} */
let chosen = null;
let highlighted = 0;
let searching = Promise.resolve();

/** @type {(title: string, kinds: Kind[]) => Promise<Choice | null>} */
export async function pick(title, kinds) {
  const tab = (kind) => element("button", { name: kind, onclick: () => open(kind) }, SHELVES[kind].label);
  byId("finder-title").textContent = title;
  byId("finder-shelves").replaceChildren(...(kinds.length > 1 ? kinds.map(tab) : []));
  words.value = "";
  chosen = null;
  const closed = ask("finder");
  open(kinds[0]);
  await closed;
  if (!dialog.open) fill([]);
  return chosen;
}

export function startFinder() {
  words.oninput = () => (searching = search());
  words.onkeydown = (event) => {
    const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
    const isAtEnd = words.selectionStart === words.value.length;
    const sideways = { ArrowRight: isAtEnd && 1, ArrowLeft: highlighted > 0 && -1 };
    const step = { ArrowDown: columns, ArrowUp: -columns, ...sideways }[event.key];
    if (step) highlight(highlighted + step);
    else if (event.key === "Enter") searching.then(() => list.children[highlighted]?.click());
    else return;
    event.preventDefault();
  };
}

/** @param {Kind} kind */
function open(kind) {
  shelf = kind;
  for (const tab of byId("finder-shelves").children) tab.ariaPressed = tab.name === kind;
  words.placeholder = SHELVES[kind].hint;
  words.focus();
  fill([]);
  searching = search();
}

async function search() {
  const [asked, kind] = [words.value, shelf];
  const { results = [], unlisted, message } = await SHELVES[kind].search(asked).catch((failure) => failure);
  if (asked !== words.value || kind !== shelf || !dialog.open) return;
  fill(results.map((result) => resultItem(kind, result)));
  const none = `No ${SHELVES[kind].none} ${asked.trim() ? "matches those words" : "was found"}.`;
  const rest = unlisted ? `${unlisted} more files are not shown. Type part of a name to find them.` : "";
  byId("finder-note").textContent = message ?? (rest || (results.length > 0 ? "" : none));
  highlight(0);
}

function fill(items) {
  list.querySelectorAll("canvas").forEach(dropThumbnail);
  list.replaceChildren(...items);
  byId("finder-note").textContent = "";
}

/** @type {(kind: Kind, result: Result) => HTMLElement} */
function resultItem(kind, { id, name, description }) {
  const onclick = () => {
    chosen = { kind, id };
    dialog.close();
  };
  const subject = subjectOfChoice({ kind, id });
  const picture = subject ? thumbnail(THUMBNAIL_SIDE) : element("div.blank", {}, icon("folder"));
  if (picture instanceof HTMLCanvasElement) showThumbnail(picture, subject);
  const parts = [picture, element("strong", {}, name), element("p", {}, description)];
  return element("li", { role: "option", title: description || id, onclick }, ...parts);
}

function highlight(index) {
  highlighted = clamp(index, 0, list.children.length - 1);
  [...list.children].forEach((item, i) => (item.ariaSelected = String(i === highlighted)));
  list.children[highlighted]?.scrollIntoView({ block: "nearest" });
}
