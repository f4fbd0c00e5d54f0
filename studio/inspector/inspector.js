// The property panel.

import { byId, element, icon, iconButton } from "../dom.js";
import { isNamed, rename } from "../project/clips.js";
import * as draft from "../project/draft.js";
import { state, watch } from "../state.js";
import { actorSections } from "./actor-sections.js";
import { atlasSections } from "./atlas-sections.js";
import { clipSections } from "./clip-sections.js";
import { createField } from "./field-view.js";

/**
 * @typedef {import("./sections.js").Section} Section
 * @typedef {(action: import("./sections.js").Action, place: number) => HTMLElement} Button It runs the newest
 *   section's action, as a section with the same layout may be another row's.
 * @typedef {{node: HTMLElement, refresh: (section: Section) => void}} View
 */

/** These change without the controls having to. */
const VALUES = ["own", "fallback", "siblings", "prelude", "description", "folded"];

const panel = byId("sections");
const title = byId("subject");

/** @type {Map<string, boolean>} By title, the sections that the user has opened or closed. */
const opened = new Map();
/** @type {Map<string, View>} By layout. */
let views = new Map();
/** What the panel last showed, and the titles of its sections. */
let last = { subject: "", titles: [] };

export function startInspector() {
  watch(["schema", "project", "problems", "row", "edits", "tab", "layer", "contents", "atlas"], showSections);
  watch(["project", "row", "tab"], showTitle);
  title.onchange = () => {
    rename(state.row.path, title.value.trim());
    title.blur();
  };
  title.onblur = showTitle;
  title.addEventListener("keydown", ({ key }) => key === "Escape" && (title.value = state.row.name));
  for (const type of ["change", "click"]) panel.addEventListener(type, draft.endGesture);
}

function showTitle() {
  if (document.activeElement === title) return;
  title.value = state.tab === "atlas" ? "Atlas settings" : (state.row?.name ?? "");
  title.disabled = state.tab === "atlas" || !isNamed();
}

/** @returns {Section[]} */
function currentSections() {
  const { schema, project, tab, row } = state;
  if (!schema || !project || (tab === "clip" && !row)) return [];
  const sections =
    tab === "atlas" ? atlasSections() : (row.path[0] === "actors" ? actorSections : clipSections)(row);
  return sections.filter(({ fields, note, buttons }) => fields.length > 0 || note || buttons?.length > 0);
}

/** A section is rebuilt only when its layout changes, so a reload never takes a slider from the pointer. */
function showSections() {
  const old = views;
  views = new Map();
  const sections = currentSections();
  const shown = sections.map((section) => {
    const layout = JSON.stringify(section, (key, value) => (VALUES.includes(key) ? undefined : value));
    views.set(layout, (!views.has(layout) && old.get(layout)) || createSection(section));
    return views.get(layout);
  });
  for (const node of [...panel.children]) if (!shown.some((view) => view.node === node)) node.remove();
  shown.forEach(({ node, refresh }, i) => {
    if (panel.children[i] !== node) panel.insertBefore(node, panel.children[i] ?? null);
    refresh(sections[i]);
  });
  revealAddition(sections, shown);
}

/** @type {(sections: Section[], shown: View[]) => void} A new layer, filter, attachment or target may be out of sight. */
function revealAddition(sections, shown) {
  const [subject, before] = [`${state.tab} ${state.row?.id}`, last];
  last = { subject, titles: sections.map(({ title }) => title) };
  if (subject !== before.subject) return;
  const added = sections.findLastIndex(({ title, tools }) => tools && !before.titles.includes(title));
  shown[added]?.node.scrollIntoView({ block: "start" });
}

/** @type {(section: Section) => View} */
function createSection(section) {
  const { title, subtitle, note, folded, tools = [], buttons = [] } = section;
  const fields = section.fields.map(createField);
  /** @type {Button} */
  const tool = ({ label, icon: name, disabled = false, pressed }, i) => {
    const onclick = (event) => {
      event.preventDefault();
      section.tools[i].run();
    };
    return Object.assign(iconButton(name, label, onclick), { disabled, ariaPressed: pressed ?? null });
  };
  /** @type {Button} */
  const button = ({ label, icon: name }, i) => {
    const ariaLabel = name === "plus" ? `Add ${label.toLowerCase()}` : label;
    return element(
      "button.soft",
      { ariaLabel, onclick: () => section.buttons[i].run() },
      name && icon(name),
      label,
    );
  };
  const footer = buttons.length > 0 && element("div.buttons", {}, ...buttons.map(button));
  const details = element(
    "details",
    { open: opened.get(title) ?? !folded, ariaLabel: title },
    element(
      "summary",
      { onclick: ({ defaultPrevented }) => defaultPrevented || opened.set(title, !details.open) },
      element("span.title", {}, title),
      element("span.subtitle", {}, subtitle),
      ...tools.map(tool),
    ),
    note && element("p.note", {}, note),
    ...fields.map(({ node }) => node),
    title && footer,
  );
  const refresh = (newest) => {
    section = newest;
    fields.forEach(({ refresh }, i) => refresh(section.fields[i]));
  };
  return { node: title ? details : /** @type {HTMLElement} */ (footer), refresh };
}
