// Lays the recipe out as the sections of the property panel.

import { sentence } from "../format.js";
import * as draft from "../project/draft.js";
import { isObject, valueAt } from "../project/edits.js";
import { state } from "../state.js";
import { parameterField, resolve, schemaFields } from "./fields.js";

/**
 * @typedef {import("../project/rows.js").Row} Row
 * @typedef {{title: string, note?: string, folded?: boolean, fields: import("./fields.js").Field[]}} Section
 */

// The schema lists every key of a clip together, whatever its source.
const EFFECT_KEYS = ["effect", "seed"];
const RENDER_KEYS = ["samples", "shutter"];
const ART_KEYS = ["blend", "emissionThreshold", "bevel", "sourceAlpha", "resize"];
const POSE_KEYS = ["animation", "inPlace", "samples"];
const SOURCE_KEYS = ["images", "sheet", "grid"];
/** Offered only where the recipe already has them: a clip has one source, and a credit one licence. */
const EXCLUSIVE_KEYS = [...SOURCE_KEYS, "effect", "model", "license"];

/**
 * @param {Row} row
 * @returns {Section[]}
 */
export function rowSections(row) {
  const recipe = draft.recipe();
  const sections = row.actor ? actorSections(recipe, row) : clipSections(recipe, row);
  return sections.filter(({ fields, note }) => fields.length > 0 || note);
}

/** @returns {Section[]} The settings of the atlas as a whole. */
export function recipeSections() {
  const { schema } = state;
  const isClipSetting = (key) =>
    key !== "gate" && key in schema.definitions.clip.properties && !isGroup(schema.properties[key]);
  return objectSections(draft.recipe(), [], schema, { title: "Output", omit: isClipSetting });
}

/** @type {(recipe: object, row: Row) => Section[]} */
function clipSections(recipe, { path, clips: [clip] }) {
  const entry = valueAt(recipe, path);
  if (!isObject(entry)) return [];
  const layers = clip?.layers ?? [];
  const isArt = clip ? layers.length === 0 : "images" in entry || "sheet" in entry;
  const isLayered = Array.isArray(entry.layers) && !clip?.override;
  const schema = state.schema.definitions.clip;
  const fallbacks = { seed: layers[0]?.seed, gate: { edge: !isArt }, ...clip?.settings };
  const only = (keys, title) =>
    objectSections(recipe, path, schema, { title, fallbacks, omit: (key) => !keys.includes(key) });

  const unused = [...EFFECT_KEYS, ...ART_KEYS, ...SOURCE_KEYS, ...(isArt ? RENDER_KEYS : [])];
  if (clip?.override) unused.push("frames");
  const omit = (key) => unused.includes(key) && !(isLayered && key === "seed");
  const settings = objectSections(recipe, path, schema, { title: "Clip", fallbacks, omit });

  if (clip?.override) {
    const note = `Overridden by ${clip.override}, so the recipe's source, frames, seed and parameters are ignored.`;
    return [{ title: "Source", note, fields: [] }, ...settings];
  }
  if (isArt) return [...only([...SOURCE_KEYS, ...ART_KEYS], "Art"), ...settings];
  if (isLayered) {
    const layerSection = (_, i) => {
      const at = [...path, "layers", i];
      const options = { title: `Layer ${i + 1}`, fallbacks: { seed: layers[i]?.seed } };
      const [section] = objectSections(recipe, at, state.schema.definitions.layer, options);
      return withParameters(section, recipe, at, layers[i]);
    };
    return [...entry.layers.map(layerSection), ...settings];
  }
  return [withParameters(only(EFFECT_KEYS, "Effect")[0], recipe, path, layers[0]), ...settings];
}

/** @type {(recipe: object, row: Row) => Section[]} */
function actorSections(recipe, { path, actor: name, clips: [clip] }) {
  const { definitions } = state.schema;
  const actorPath = path.slice(0, 2);
  const [actor, action] = [actorPath, path].map((at) => valueAt(recipe, at));
  if (!isObject(actor)) return [];
  const isDrawn = isObject(action) && "images" in action;

  const actionSections = objectSections(recipe, path, definitions.action, {
    title: "Action",
    fallbacks: { inPlace: actor.inPlace, glow: actor.glow, ...clip?.settings, gate: { edge: !isDrawn } },
    omit: (key) => (isDrawn ? POSE_KEYS : [...ART_KEYS, "mirror"]).includes(key),
  });
  // Writing one action down would drop the others.
  const note = "This action was found in the model. To edit it, list the actor's actions in the recipe.";

  const [shared, ...groups] = objectSections(recipe, actorPath, definitions.actor, {
    title: `Actor ${name}`,
    fallbacks: clip?.settings,
    // Where the action has its own, the actor's would seem to do nothing.
    omit: (key) => key !== "gate" && !(key in actor) && valueAt(action, [key]) !== undefined,
  });
  const attachments = (Array.isArray(actor.attach) ? actor.attach : []).flatMap((_, i) =>
    objectSections(recipe, [...actorPath, "attach", i], definitions.actor.properties.attach.items, {
      title: `Attachment ${i + 1}`,
    }),
  );
  const [own, ...ownGroups] = action ? actionSections : [{ title: "Action", note, fields: [] }];
  const retitle = (owner) => (section) => ({ ...section, title: `${owner} ${section.title.toLowerCase()}` });
  return [own, shared, ...attachments, ...ownGroups.map(retitle("Action")), ...groups.map(retitle("Actor"))];
}

/** Puts an effect's parameters straight after the field that names it. */
function withParameters({ title, fields }, recipe, path, layer) {
  const given = valueAt(recipe, [...path, "params"]);
  const place = (name) => ({ path: [...path, "params", name], own: valueAt(given, [name]) });
  const known = layer?.parameters ?? [];
  // A value that the shader no longer takes is an error, so it needs a control to be reset from.
  const strays = Object.keys(isObject(given) ? given : {})
    .filter((name) => !/^[_$]/.test(name) && !known.some((parameter) => parameter.name === name))
    .map((name) => ({ kind: "text", ...place(name) }));
  const parameters = known.map((parameter) => parameterField(parameter, place(parameter.name)));
  return { title, note: layer?.description, fields: fields.toSpliced(1, 0, ...parameters, ...strays) };
}

/** `gate` is one switch for every check, or a word on some. The innermost word wins. */
function gateSection(recipe, path, usual = {}) {
  const checks = state.schema.definitions.gate.anyOf.find((form) => form.properties).properties;
  const wordOn = (gate, name) => (isObject(gate) ? gate[name] : gate);
  const gate = valueAt(recipe, path);
  // That of the recipe, and that of an action's actor.
  const outer = [0, 2]
    .filter((depth) => depth < path.length - 1)
    .map((depth) => valueAt(recipe, [...path.slice(0, depth), "gate"]));
  const inherited = [...outer, isObject(gate) ? undefined : gate];
  const fields = Object.entries(checks).map(([name, { description }]) => ({
    kind: /** @type {const} */ ("limit"),
    path: [...path, name],
    description,
    own: valueAt(gate, [name]),
    fallback: inherited.reduce((word, gate) => wordOn(gate, name) ?? word, usual[name] ?? true),
  }));
  return { title: "Gate limits", folded: true, fields };
}

const isGroup = (node) => Boolean(resolve(node).properties);

/**
 * One section for an object's plain properties, and one more for each object inside it.
 * @param {object} recipe
 * @param {import("../project/edits.js").Path} path
 * @param {object} node The object's schema.
 * @param {{title: string, fallbacks?: object, omit?: (key: string) => boolean, folded?: boolean}} options
 * @returns {Section[]}
 */
function objectSections(recipe, path, node, { title, fallbacks = {}, omit = () => false, folded }) {
  const { properties = {}, required = [] } = resolve(node);
  const section = { title, folded, fields: [] };
  const groups = [];
  for (const [key, property] of Object.entries(properties)) {
    const at = [...path, key];
    const own = valueAt(recipe, at);
    if (omit(key) || (EXCLUSIVE_KEYS.includes(key) && own === undefined)) continue;
    if (key === "gate") {
      groups.push(gateSection(recipe, at, fallbacks.gate));
    } else if (isGroup(property)) {
      groups.push(...objectSections(recipe, at, property, { title: sentence(key), folded: key !== "atlas" }));
    } else {
      const fallback = fallbacks[key] ?? (path.length > 1 && "$ref" in property ? recipe[key] : undefined);
      const isNeeded = required.includes(key) || EXCLUSIVE_KEYS.includes(key);
      section.fields.push(
        ...schemaFields(resolve(property), { path: at, own, fallback, required: isNeeded }),
      );
    }
  }
  return [section, ...groups];
}
