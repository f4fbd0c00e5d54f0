// Lays any object of the recipe out as sections of the property panel, by its schema.

import { sentence } from "../format.js";
import * as draft from "../project/draft.js";
import { isObject, valueAt } from "../project/edits.js";
import { state } from "../state.js";
import { formsOf, resolve, schemaFields } from "./fields.js";

/**
 * @typedef {import("../project/edits.js").Path} Path
 * @typedef {{label: string, icon?: string, run: () => unknown, disabled?: boolean, pressed?: boolean}} Action
 * @typedef {object} Section
 * @property {string} [title] With none, it is only a row of buttons.
 * @property {string} [subtitle]
 * @property {string} [note]
 * @property {boolean} [folded]
 * @property {import("./fields.js").Field[]} fields
 * @property {Action[]} [tools] Icons beside the title.
 * @property {Action[]} [buttons] Under the fields.
 * @typedef {object} Gates Those that bear on an entry, besides its own and the recipe's.
 * @property {object} [usual] What its kind of source implies.
 * @property {unknown} [owner] Its actor's or its folder's, which its own adds to.
 * @property {unknown} [replaced] Its clip's, or that of the actor that it is like, which its own replaces.
 * @typedef {object} Options
 * @property {string} title
 * @property {object} [fallbacks]
 * @property {Gates} [gates]
 * @property {(key: string) => boolean} [omit]
 * @property {boolean} [folded]
 */

/** These hold things that have sections or rows of their own. Packs are pinned by `vfxbake fetch`. */
const STRUCTURE = [
  "packs",
  "clips",
  "actors",
  "sprites",
  "targets",
  "actions",
  "attach",
  "layers",
  "filters",
  "variants",
  "params",
  "settings",
];
/** Offered only where the recipe already has them: a clip has one source, and a credit one licence. */
const EXCLUSIVE_KEYS = ["effect", "images", "sheet", "license"];

/** @type {(path: Path) => any} */
export const at = (path) => valueAt(draft.recipe(), path);

const isGroup = (node) => Boolean(resolve(node).properties);

/**
 * One section for an object's plain properties, and one more for each object inside it.
 * @param {Path} path
 * @param {object} node The object's schema.
 * @param {Options} options
 * @returns {Section[]}
 */
export function objectSections(path, node, { title, fallbacks = {}, gates, omit = () => false, folded }) {
  const { properties = {}, required = [] } = resolve(node);
  const section = { title, folded, fields: [] };
  const groups = [];
  for (const [key, property] of Object.entries(properties)) {
    const place = [...path, key];
    const own = at(place);
    const isExclusive = EXCLUSIVE_KEYS.includes(key);
    if (omit(key) || STRUCTURE.includes(key) || (isExclusive && (own ?? fallbacks[key]) === undefined))
      continue;
    if (key === "gate") {
      groups.push(gateSection(place, gates));
    } else if (isGroup(property)) {
      const options = {
        title: sentence(key),
        folded: key !== "atlas",
        fallbacks: isObject(fallbacks[key]) ? fallbacks[key] : {},
      };
      groups.push(...objectSections(place, property, options));
    } else {
      const isShared = path.length > 1 && "$ref" in property && key in state.schema.properties;
      const fallback = fallbacks[key] ?? (isShared ? at([key]) : undefined);
      const isNeeded = (required.includes(key) || isExclusive) && fallback === undefined;
      section.fields.push(
        ...schemaFields(resolve(property), { path: place, own, fallback, required: isNeeded }),
      );
    }
  }
  return [section, ...groups];
}

/**
 * `gate` is one switch for every check, or a word on some. The innermost word wins.
 * @type {(path: Path, gates?: Gates) => Section}
 */
function gateSection(path, { usual = {}, owner, replaced } = {}) {
  const checks = formsOf(state.schema.definitions.gate).find((form) => form.properties).properties;
  const wordOn = (gate, name) => (isObject(gate) ? gate[name] : gate);
  const own = at(path);
  const gate = own ?? replaced;
  const outer = path.length === 1 || path[0] === "targets" ? [] : [at(["gate"]), owner];
  const inherited = (name) => outer.reduce((word, gate) => wordOn(gate, name) ?? word, usual[name] ?? true);
  // A word on one check replaces the switch, so what the switch said of the others is then written out.
  const isSwitched = typeof gate === "boolean";
  const differing = Object.keys(checks).filter((name) => inherited(name) !== gate);
  const spelledOut = isSwitched ? Object.fromEntries(differing.map((name) => [name, gate])) : gate;
  const fields = Object.keys(checks).map((name) => ({
    kind: /** @type {const} */ ("limit"),
    path: [...path, name],
    description: state.atlas?.checks[name]?.meaning,
    own: valueAt(own, [name]),
    fallback: wordOn(isSwitched || own === undefined ? gate : undefined, name) ?? inherited(name),
    siblings: isObject(own) ? undefined : spelledOut,
  }));
  const all = { kind: /** @type {const} */ ("toggle"), path, label: "All checks", own, fallback: replaced };
  return { title: "Gate limits", folded: true, fields: isSwitched ? [all, ...fields] : fields };
}

/** @type {(owner: string) => (section: Section) => Section} */
export const retitledFor = (owner) => (section) => ({
  ...section,
  title: `${owner} ${section.title.toLowerCase()}`,
});

/** @type {(section: Section, key: string, patch: Partial<import("./fields.js").Field>) => Section} */
export const withField = (section, key, patch) => ({
  ...section,
  fields: section.fields.map((field) => (field.path.at(-1) === key ? { ...field, ...patch } : field)),
});
