// The property panel.

import { byId, element, icon } from "../dom.js";
import { sentence } from "../format.js";
import { isEditable, renameRow } from "../project/clips.js";
import * as draft from "../project/draft.js";
import { isSame, valueAt } from "../project/edits.js";
import { isSettled, state, watch } from "../state.js";
import { CONTROLS } from "./controls.js";
import { recipeSections, rowSections } from "./sections.js";

/** @typedef {import("./fields.js").Field} Field */

const panel = byId("sections");
const title = byId("subject");

/** @type {Map<string, boolean>} By title, the sections that the user has opened or closed. */
const opened = new Map();
/** @type {((field: Field) => void)[]} */
let refreshers = [];
let builtLayout = "";

export function startInspector() {
  watch(["schema", "project", "row", "edits", "tab"], showSections);
  watch(["project", "row", "tab"], showTitle);
  title.onchange = () => {
    renameRow(title.value.trim());
    title.blur();
  };
  title.onblur = showTitle;
  title.addEventListener("keydown", ({ key }) => key === "Escape" && (title.value = state.row.name));
  for (const type of ["change", "click"]) panel.addEventListener(type, draft.endGesture);
}

function showTitle() {
  if (document.activeElement === title) return;
  title.value = state.tab === "atlas" ? "Atlas settings" : (state.row?.name ?? "");
  title.disabled = state.tab === "atlas" || !isEditable();
}

function currentSections() {
  if (!state.schema || !state.project) return [];
  if (state.tab === "atlas") return recipeSections();
  return state.row ? rowSections(state.row) : [];
}

/** Controls are rebuilt only when their layout changes, so a reload never takes a slider from the pointer. */
function showSections() {
  const sections = currentSections();
  const layout = JSON.stringify(sections, (key, value) =>
    ["own", "fallback", "siblings"].includes(key) ? undefined : value,
  );
  if (layout !== builtLayout) {
    builtLayout = layout;
    refreshers = [];
    panel.replaceChildren(...sections.map(createSection));
  }
  sections.flatMap(({ fields }) => fields).forEach((field, i) => refreshers[i](field));
}

/** @param {import("./sections.js").Section} section */
function createSection({ title, note, folded, fields }) {
  const details = element(
    "details",
    { open: opened.get(title) ?? !folded, ontoggle: () => opened.set(title, details.open) },
    element("summary", {}, title),
    note && element("p.note", {}, note),
    ...fields.map(createField),
  );
  return details;
}

/** @param {Field} field */
function createField(field) {
  const label = sentence(String(field.path.at(-1)));
  // The server reports a setting's effective value, so what it inherits shows only while it is unset.
  let inherited;
  const get = () => field.own ?? field.fallback;
  const set = (value) => write(field, value, inherited);
  const control = CONTROLS[field.kind](field, { label, get, set });
  const reset = element(
    "button.icon.reset",
    { title: `Reset ${label}`, onclick: () => set() },
    icon("reset"),
  );
  const node = element(
    `div.field.${field.kind}`,
    {},
    element("span.label", { title: [label, field.description].filter(Boolean).join(": ") }, label),
    element("div.control", {}, ...control.nodes),
    reset,
  );
  node.classList.toggle("part", Boolean(field.siblings));

  refreshers.push((newest) => {
    field = newest;
    if (field.own === undefined && isSettled()) inherited = field.fallback;
    control.show(get());
    reset.disabled = field.own === undefined || Boolean(field.required);
    node.classList.toggle("given", field.own !== undefined);
    node.classList.toggle(
      "edited",
      state.edits.some(({ path }) => isSame(path.slice(0, field.path.length), field.path)),
    );
  });
  return node;
}

/**
 * Going back to an inherited value takes the edit back, instead of writing that value into the file.
 * @type {(field: Field, value: unknown, inherited: unknown) => void}
 */
function write({ path, siblings, required, kind, own, fallback }, value, inherited) {
  if (value === undefined && required) return;
  const gesture = JSON.stringify(path);
  if (siblings) {
    const whole = JSON.parse(JSON.stringify({ ...siblings, [path.at(-1)]: value }));
    return draft.change([{ path: path.slice(0, -1), value: whole }], gesture);
  }
  const saved = valueAt(state.project.saved, path);
  const matches = (other) =>
    isSame(value, kind === "toggle" && !Array.isArray(other) ? Boolean(other) : other);
  const isUnchanged =
    value !== undefined && (saved ?? inherited) !== undefined && matches(saved ?? inherited);
  const assumed = own === undefined && Array.isArray(value) ? (inherited ?? fallback) : undefined;
  draft.change([{ path, value: isUnchanged ? saved : value, assumed }], gesture);
}
