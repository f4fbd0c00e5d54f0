// Describes the controls for a schema's properties and an effect's parameters.

import { sentence, tidy } from "../format.js";
import { isObject, listOf, namesIn, valueAt } from "../project/edits.js";
import { state } from "../state.js";
import { stopsOf } from "./values.js";

/**
 * @typedef {object} Field
 * @property {"number" | "seed" | "toggle" | "limit" | "choice" | "set" | "text" | "names" | "json" | "color" |
 *   "palette" | "gradient" | "curve"} kind
 * @property {import("../project/edits.js").Path} path
 * @property {string} [label] Without one, it is named after its key.
 * @property {string} [description]
 * @property {unknown} [own] What the recipe says here.
 * @property {unknown} [fallback] What holds if it says nothing.
 * @property {boolean} [required]
 * @property {number} [size] How many numbers or channels.
 * @property {boolean} [integer]
 * @property {number[]} [limits] What the tool accepts.
 * @property {number[]} [slider] What a slider spans, if there is one.
 * @property {string[]} [words] What may be typed in place of a number, such as `auto`.
 * @property {number} [count] The most elements of a list.
 * @property {any[]} [options]
 * @property {string[]} [captions] What the options are shown as.
 * @property {import("../panels/finder.js").Kind} [shelf] Where the finder has values for it.
 * @property {boolean} [isPart] Whether it is indented under the field before.
 * @property {import("../project/draft.js").Change[]} [prelude] What must be written before it can be.
 * @property {object} [siblings] For part of a compound setting, the other parts, which are written with it.
 */

/** The schema's limits are far wider than anything worth dragging through. Typing still reaches them. */
const USEFUL_SPANS = {
  frames: [1, 64],
  fps: [1, 60],
  depth: [0, 0.5],
  scale: [0.1, 2],
  bevel: [1, 32],
  exposure: [-4, 4],
  minPsnr: [20, 60],
  padding: [0, 16],
  dilate: [0, 32],
  rotationDeg: [-180, 180],
  turnDeg: [-180, 180],
  pixelsPerUnit: [1, 128],
  "occlusion.radius": [0, 0.5],
  "shadow.softness": [0, 0.2],
  "glow.radius": [0, 0.25],
  "glow.strength": [0, 3],
};
const WIDEST_SLIDER = 360;
/** @type {Map<string | number, Field["shelf"]>} By the key that takes such a value. */
const SHELVES = new Map([
  ["effect", "effect"],
  ["images", "art"],
  ["sheet", "art"],
  ["inputs", "art"],
  ["from", "folder"],
  ["model", "model"],
  ["animations", "model"],
]);

/**
 * @param {object} node A schema, or a reference to one.
 * @returns {object}
 */
export function resolve(node) {
  const { $ref, ...rest } = node;
  return $ref ? { ...resolve(valueAt(state.schema, $ref.split("/").slice(1))), ...rest } : node;
}

/** @type {(schema: object) => object[]} Each shape that a value may have. */
export function formsOf(schema) {
  const node = resolve(schema);
  const types = Array.isArray(node.type) && node.type.map((type) => ({ ...node, type }));
  return (
    (node.anyOf ?? (node.properties ? undefined : node.oneOf) ?? (types || undefined))?.flatMap(formsOf) ?? [
      node,
    ]
  );
}

/**
 * @param {object} schema
 * @param {Pick<Field, "path" | "own" | "fallback" | "required" | "siblings" | "isPart">} place
 * @returns {Field[]}
 */
export function schemaFields(schema, place) {
  const { path, own } = place;
  const field = { description: schema.description, ...place, fallback: place.fallback ?? schema.default };
  const forms = formsOf(schema);
  const compound = forms.find((form) => form.properties);
  const hasSwitch = forms.some((form) => form.type === "boolean");
  if (compound && hasSwitch) return switchableFields(compound, field);
  if (compound && isObject(own)) return partFields(compound, field);

  const shapes = forms.map((form) => shapeOf(form, place)).filter(Boolean);
  const find = (kind) => shapes.find((shape) => shape.kind === kind);
  const isWorded = typeof own === "string" || Array.isArray(own);
  // A number is short for a pair of equal ones, and a name for a list of one, so the wider control serves for both.
  const shape =
    (hasSwitch && find("number") && { ...find("number"), kind: /** @type {const} */ ("limit") }) ||
    (hasSwitch && !isWorded && find("toggle")) ||
    (shapes.find(({ size }) => size > 1) ?? find("names") ?? find("text") ?? shapes[0]);
  if (!shape) return forms.every((form) => "const" in form) ? [] : [{ ...field, kind: "json" }];
  const words = forms.map((form) => form.const).filter((word) => typeof word === "string");
  const integer = shape.integer ?? forms.some(({ type }) => type === "integer");
  const shelf = path.at(-3) === "filters" && path.at(-1) === "effect" ? "filter" : SHELVES.get(path.at(-1));
  return [{ ...field, ...shape, words, integer, shelf }];
}

/** @type {(schema: object, place: Pick<Field, "path" | "own" | "fallback">) => Omit<Field, "path"> | null} */
function shapeOf(schema, { path, own, fallback }) {
  const items = schema.items && !Array.isArray(schema.items) ? formsOf(schema.items) : [];
  if (schema.enum) return { kind: "choice", options: schema.enum };
  if (items[0]?.enum) return { kind: "set", options: items[0].enum };
  if (items.some(({ type }) => type === "string")) return { kind: "names" };
  if (schema.type === "boolean") return { kind: "toggle" };
  if (schema.type === "string")
    return { kind: /^\^?#/.test(schema.pattern ?? schema.default) ? "color" : "text" };
  if (isNumeric(items[0]) && schema.maxItems <= 4) {
    const size = schema.minItems === schema.maxItems ? schema.maxItems : listOf(own ?? fallback).length;
    return size ? { ...numberShape(items[0]), size } : null;
  }
  if (!isNumeric(schema)) return null;
  const shape = numberShape(schema);
  if (path.at(-1) === "seed") return { ...shape, kind: "seed" };
  const [low, high] = shape.limits;
  const useful = [path.slice(-2).join("."), path.at(-1)].find((name) => Object.hasOwn(USEFUL_SPANS, name));
  return {
    ...shape,
    slider: USEFUL_SPANS[useful] ?? (high - low <= WIDEST_SLIDER ? shape.limits : undefined),
  };
}

/** @type {(schema: object, field: Partial<Field>) => Field[]} For `block`, where it is written for each map. */
function partFields({ properties }, { path, own }) {
  return namesIn(properties).flatMap((name) =>
    schemaFields(resolve(properties[name]), { path: [...path, name], own: own[name] }).map((field) => ({
      ...field,
      label: `${sentence(String(path.at(-1)))}: ${sentence(name).toLowerCase()}`,
    })),
  );
}

const isNumeric = (schema) => schema?.type === "number" || schema?.type === "integer";

/** @type {(schema: object) => Omit<Field, "path">} */
function numberShape({ type, minimum = -Infinity, maximum = Infinity }) {
  return { kind: "number", size: 1, integer: type === "integer", limits: [minimum, maximum] };
}

/** A setting such as `glow`: false, true, an object, or a list of that object's values. */
function switchableFields({ properties }, field) {
  const names = Object.keys(properties);
  const partsOf = (value) => {
    if (Array.isArray(value)) return Object.fromEntries(names.map((name, i) => [name, value[i]]));
    return isObject(value) ? value : {};
  };
  const value = field.own ?? field.fallback;
  const siblings = partsOf(value);
  const parts = names.flatMap((name) =>
    schemaFields(resolve(properties[name]), {
      path: [...field.path, name],
      own: partsOf(field.own)[name],
      fallback: field.own === undefined ? siblings[name] : undefined,
      siblings,
      isPart: true,
    }),
  );
  return [{ ...field, kind: "toggle" }, ...(value ? parts : [])];
}

/**
 * @param {import("../api.js").Parameter} parameter
 * @param {Pick<Field, "path" | "own" | "fallback">} place
 * @returns {Field}
 */
export function parameterField(parameter, place) {
  const { description, type, size, range, form, count, element } = parameter;
  const field = { ...place, description, size, count, fallback: place.fallback ?? parameter.default };
  if (type === "color") return { ...field, kind: "color" };
  if (type === "bool") return { ...field, kind: "toggle" };
  if (form === "gradient") return { ...field, kind: "gradient" };
  if (type === "list" && form !== "curve")
    return { ...field, kind: element === "color" ? "palette" : "text" };
  const integer = type === "int";
  const limits = range?.map((end) => tidy(end)) ?? [-Infinity, Infinity];
  const usual =
    form === "curve" ? stopsOf(parameter.default, 1).map(({ value }) => value) : parameter.default;
  const slider = range ? limits : spanAround(usual, integer);
  return { ...field, kind: form === "curve" ? "curve" : "number", integer, limits, slider };
}

function spanAround(fallback, integer) {
  const values = [fallback].flat();
  const reach = tidy(2 * Math.max(...values.map(Math.abs)), 2) || (integer ? 10 : 1);
  return [values.some((value) => value < 0) ? -reach : 0, reach];
}
