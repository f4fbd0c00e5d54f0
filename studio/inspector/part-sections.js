// The sections for an effect, and for lists of them: layers and filters.

import { editShader } from "../code/editor.js";
import { fileName, sentence } from "../format.js";
import { addFilter, rearrange } from "../project/additions.js";
import { isObject, listOf, namesIn, valueAt } from "../project/edits.js";
import { restructure } from "../project/sync.js";
import { state, update } from "../state.js";
import { parameterField } from "./fields.js";
import { at, objectSections, retitledFor } from "./sections.js";

/**
 * @typedef {import("../project/edits.js").Path} Path
 * @typedef {import("./sections.js").Section} Section
 * @typedef {import("./sections.js").Action} Action
 * @typedef {import("../api.js").Layer} Layer
 * @typedef {{items: unknown, owner: string}} Inherited
 */

/**
 * Puts an effect's parameters straight after the field that names it.
 * @param {Section} section
 * @param {Path} path Of whatever has the `params`.
 * @param {Layer} [layer]
 * @param {object} [inherited] The `params` that its own add to.
 * @returns {Section}
 */
export function withParameters(section, path, layer, inherited) {
  const given = at([...path, "params"]);
  const place = (name) => ({
    path: [...path, "params", name],
    own: valueAt(given, [name]),
    fallback: valueAt(inherited, [name]),
  });
  const known = layer?.parameters ?? [];
  // A value that the shader no longer takes is an error, so it needs a control to be reset from.
  const strays = namesIn(given)
    .filter((name) => !known.some((parameter) => parameter.name === name))
    .map((name) => ({ kind: /** @type {const} */ ("json"), ...place(name) }));
  const parameters = known.map((parameter) => parameterField(parameter, place(parameter.name)));
  return {
    ...section,
    note: layer?.description,
    fields: section.fields.toSpliced(1, 0, ...parameters, ...strays),
  };
}

/** @type {(layer: Layer | undefined, key: string) => boolean} Few effects are simulated, or read images. */
export const hasUseFor = (layer, key) =>
  key === "simulation" ? Boolean(layer?.simulation) : key !== "inputs" || Boolean(layer?.readsInputs);

/** @type {(path: Path, owner?: string) => Action} `path` is of whatever has the `effect`. */
export const shaderTool = (path, owner = "the effect") => ({
  label: `Edit the shader of ${owner}`,
  icon: "code",
  run: () => editShader([...path, "effect"]),
});

/** @type {(path: Path, name: string, order: {place: number, count: number}) => Action[]} */
export const orderTools = (path, name, { place, count }) => [
  { label: `Move ${name} up`, icon: "up", disabled: place === 0, run: () => rearrange(path, place - 1) },
  {
    label: `Move ${name} down`,
    icon: "down",
    disabled: place === count - 1,
    run: () => rearrange(path, place + 1),
  },
];

/** @type {(path: Path, name: string, disabled?: boolean) => Action} */
export const removalTool = (path, name, disabled) => ({
  label: `Remove ${name}`,
  icon: "bin",
  disabled,
  run: () => rearrange(path),
});

/** The server's description is of the list as it was last loaded, which may have been in another order. */
function descriptionOf(path, descriptions) {
  const [loaded, place, { effect }] = [
    listOf(valueAt(state.project.recipe, path.slice(0, -1))),
    path.at(-1),
    at(path),
  ];
  return descriptions?.[
    loaded[place]?.effect === effect ? place : loaded.findIndex((item) => item?.effect === effect)
  ];
}

/**
 * @param {Path} path Of `layers` or `filters`.
 * @param {Layer[]} [descriptions]
 * @returns {Section[]}
 */
function partSections(path, descriptions) {
  const isLayer = path.at(-1) === "layers";
  const items = listOf(at(path));
  return items.flatMap((item, place) => {
    if (!isObject(item)) return [];
    const [own, title] = [[...path, place], `${isLayer ? "Layer" : "Filter"} ${place + 1}`];
    const name = title.toLowerCase();
    const layer = descriptionOf(own, descriptions);
    const isUseful = (key) => hasUseFor(layer, key) && (item.effect || !["seed", "inputs"].includes(key));
    const omit = (key) => !(key in item) && !isUseful(key);
    const schema = state.schema.definitions[isLayer ? "layer" : "filter"];
    const [section, ...groups] = objectSections(own, schema, {
      title,
      fallbacks: { seed: layer?.seed, simulation: layer?.simulation },
      omit,
    });
    const grip = {
      label: `Drag ${name} on the stage`,
      icon: "move",
      pressed: state.layer === place,
      run: () => update({ layer: state.layer === place ? null : place, tab: "clip" }),
    };
    const tools = [
      ...(isLayer ? [grip] : []),
      ...(item.effect ? [shaderTool(own, name)] : []),
      ...orderTools(own, name, { place, count: items.length }),
      removalTool(own, name, isLayer && items.length === 1),
    ];
    const subtitle = fileName(String(item.effect ?? item.images ?? ""));
    return [
      { ...(item.effect ? withParameters(section, own, layer) : section), subtitle, tools },
      ...groups.map(retitledFor(title)),
    ];
  });
}

/**
 * A list that something has from its clip, folder or actor can be edited there, or be copied to be its own.
 * @param {Path} path Of `layers`, `filters` or `attach`.
 * @param {Inherited} inherited
 * @returns {Section[] | undefined} Nothing if it has its own, or inherits none.
 */
export function inheritedList(path, { items, owner }) {
  if (at(path) !== undefined || listOf(items).length === 0) return undefined;
  const noun = path.at(-1) === "attach" ? "attachments" : String(path.at(-1));
  const copy = { label: `Give this its own ${noun}`, run: () => restructure([{ path, value: items }]) };
  return [{ title: sentence(noun), note: `They are those of ${owner}.`, fields: [], buttons: [copy] }];
}

/** @type {(path: Path, inherited: Inherited, descriptions?: Layer[]) => Section[]} */
export const ownOrInherited = (path, inherited, descriptions) =>
  inheritedList(path, inherited) ?? partSections(path, descriptions);

/** @type {(path: Path, inherited?: unknown) => Action} */
export const filterButton = (path, inherited) => ({
  label: "Filter",
  icon: "plus",
  run: () => addFilter(path, inherited),
});
