// Describes the controls for a schema's properties and an effect's parameters.

import { tidy } from "../format.js";
import { isObject, valueAt } from "../project/edits.js";
import { state } from "../state.js";

/**
 * @typedef {object} Field
 * @property {"number" | "seed" | "toggle" | "limit" | "choice" | "set" | "color" | "text"} kind
 * @property {import("../project/edits.js").Path} path
 * @property {string} [description]
 * @property {unknown} [own] What the recipe says here.
 * @property {unknown} [fallback] What holds if it says nothing.
 * @property {boolean} [required]
 * @property {number} [size] How many numbers or channels.
 * @property {boolean} [integer]
 * @property {number[]} [limits] What the tool accepts.
 * @property {number[]} [slider] What a slider spans, if there is one.
 * @property {any[]} [options]
 * @property {object} [siblings] For part of a compound setting, the other parts, which are written with it.
 */

/** The schema's limits are far wider than anything worth dragging through. Typing still reaches them. */
const USEFUL_SPANS = {
  frames: [1, 64],
  fps: [1, 60],
  depth: [0, 0.3],
  bevel: [1, 32],
  padding: [0, 16],
  dilate: [0, 32],
  rotationDeg: [-180, 180],
  turnDeg: [-180, 180],
  pixelsPerUnit: [1, 128],
  "glow.radius": [0, 0.25],
  "glow.strength": [0, 3],
};
const WIDEST_SLIDER = 360;

/**
 * @param {object} node A schema, or a reference to one.
 * @returns {object}
 */
export function resolve(node) {
  const { $ref, ...rest } = node;
  return $ref ? { ...resolve(valueAt(state.schema, $ref.split("/").slice(1))), ...rest } : node;
}

/**
 * @param {object} schema
 * @param {Pick<Field, "path" | "own" | "fallback" | "required" | "siblings">} place
 * @returns {Field[]} None for a shape that has no control, such as a list of files.
 */
export function schemaFields(schema, place) {
  const { description, anyOf, oneOf } = schema;
  const field = { description, ...place, fallback: place.fallback ?? schema.default };
  const forms = (anyOf ?? oneOf ?? [schema]).map(resolve);
  const compound = forms.find((form) => form.properties);
  if (compound && forms.some((form) => form.type === "boolean")) return switchableFields(compound, field);

  const shapes = forms.map((form) => shapeOf(form, place.path)).filter(Boolean);
  // A number is short for a pair of equal ones, so the pair's control serves for both.
  const shape = shapes.find(({ size }) => size > 1) ?? shapes[0];
  return shape && !(shape.kind === "text" && Array.isArray(place.own)) ? [{ ...field, ...shape }] : [];
}

function shapeOf(schema, path) {
  const items = schema.items && resolve(schema.items);
  if (schema.enum) return { kind: "choice", options: schema.enum };
  if (items?.enum) return { kind: "set", options: items.enum };
  if (schema.type === "boolean") return { kind: "toggle" };
  if (schema.type === "string") return { kind: /^#[\da-f]{6}$/i.test(schema.default) ? "color" : "text" };
  if (isNumeric(items) && schema.minItems === schema.maxItems && schema.maxItems <= 4) {
    return { ...numberShape(items), size: schema.maxItems };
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

const isNumeric = (schema) => schema?.type === "number" || schema?.type === "integer";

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
    }),
  );
  return [{ ...field, kind: "toggle" }, ...(value ? parts : [])];
}

/**
 * @param {import("../api.js").Parameter} parameter
 * @param {Pick<Field, "path" | "own">} place
 * @returns {Field}
 */
export function parameterField({ description, type, size, range, default: fallback }, place) {
  const field = { ...place, description, size, fallback };
  if (type === "color") return { ...field, kind: "color" };
  if (type === "list") return { ...field, kind: "text" };
  if (type === "bool") return { ...field, kind: "toggle" };
  const integer = type === "int";
  const limits = range?.map((end) => tidy(end)) ?? [-Infinity, Infinity];
  return {
    ...field,
    kind: "number",
    integer,
    limits,
    slider: range ? limits : spanAround(fallback, integer),
  };
}

function spanAround(fallback, integer) {
  const values = [fallback].flat();
  const reach = tidy(2 * Math.max(...values.map(Math.abs)), 2) || (integer ? 10 : 1);
  return [values.some((value) => value < 0) ? -reach : 0, reach];
}
