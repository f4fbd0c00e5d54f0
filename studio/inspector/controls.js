// The control for each kind of field.

import { element, iconButton } from "../dom.js";
import { sentence } from "../format.js";
import { pick } from "../panels/finder.js";
import { isObject, listOf } from "../project/edits.js";
import { color, palette } from "./colors.js";
import { numberBox, slider, together, typedInput } from "./inputs.js";
import { curve, gradient } from "./ramps.js";

/**
 * @typedef {import("./fields.js").Field} Field
 * @typedef {import("./inputs.js").Binding} Binding
 * @typedef {import("./inputs.js").Control} Control
 * @typedef {import("./inputs.js").Maker} Maker
 */

const AXES = ["x", "y", "z", "w"];
const SIDES = ["left", "top", "right", "bottom"];

/** @type {Record<Field["kind"], Maker>} */
export const CONTROLS = {
  number: numbers,
  seed,
  toggle,
  limit,
  choice,
  set,
  text,
  names,
  json,
  color,
  palette,
  gradient,
  curve,
};

/** @type {Maker} */
function numbers(field, binding) {
  const one = (binding) =>
    together([...(field.slider ? [slider(field, binding)] : []), numberBox(field, binding)]);
  if (field.size > 1) return vector(field, binding, one);
  // A list of one number, such as a grid of particles, means that number.
  const { nodes, show } = one(binding);
  return { nodes, show: (value) => show(Array.isArray(value) ? value[0] : value) };
}

/** @type {(field: Partial<Field>, binding: Binding, createPart: (binding: Binding) => Control) => Control} */
function vector({ size, path }, { label, get, set, refuse }, createPart) {
  const isSlice = path.at(-1) === "slice";
  const spread = (value) => Array.from({ length: size }, (_, i) => (Array.isArray(value) ? value[i] : value));
  // Where it was unset, or a word such as "auto", the other parts need values too.
  const othersFor = (part) =>
    spread(get()).map((other) => (typeof other === typeof part ? other : isSlice ? 0 : part));
  const parts = (isSlice ? SIDES : AXES).slice(0, size).map((axis, i) =>
    createPart({
      label: `${label} ${axis}`,
      set: (part) =>
        set(part === undefined || typeof part === "string" ? part : othersFor(part).with(i, part)),
      refuse,
    }),
  );
  return {
    nodes: parts.flatMap(({ nodes }) => nodes),
    show: (value) => spread(value).forEach((part, i) => parts[i].show(part)),
  };
}

/** @type {Maker} */
function seed(field, binding) {
  const { nodes, show } = numberBox(field, binding);
  const roll = iconButton("dice", "Try another seed", () => binding.set(Math.floor(Math.random() * 10000)));
  return { nodes: [...nodes, roll], show };
}

/** @type {Maker} */
function toggle(field, binding) {
  const one = ({ label, set }) => {
    const input = element("input", { type: "checkbox", role: "switch", ariaLabel: label });
    input.oninput = () => set(input.checked);
    return { nodes: [input], show: (value) => (input.checked = Boolean(value)) };
  };
  return field.size > 1 ? vector(field, binding, one) : one(binding);
}

/** @type {Maker} A number, true for the usual one, or false for none. */
function limit(field, binding) {
  const isMade = toggle(field, binding);
  const box = numberBox(
    { limits: field.limits ?? [0, Infinity] },
    { ...binding, label: `${binding.label} limit` },
  );
  const show = (value) => {
    isMade.show(value !== false);
    box.show(value);
    Object.assign(box.nodes[0], { placeholder: value === false ? "off" : "usual" });
  };
  return { nodes: [...isMade.nodes, ...box.nodes], show };
}

/** @type {Maker} */
function choice({ options, captions = options.map(String) }, { label, set }) {
  const select = element(
    "select",
    { ariaLabel: label },
    ...captions.map((caption) => element("option", {}, caption)),
  );
  // Shows a value that is none of the options, such as a name that the model lacks.
  const other = select.appendChild(element("option", { hidden: true }));
  select.oninput = () => set(options[select.selectedIndex]);
  const show = (value) => {
    other.textContent = String(value ?? "–");
    select.selectedIndex = options.includes(value) ? options.indexOf(value) : options.length;
  };
  return { nodes: [select], show };
}

/** @type {Maker} */
function set({ options }, { get, set }) {
  const flip = (option) => options.filter((other) => listOf(get()).includes(other) !== (other === option));
  const chip = (option) => element("button.chip", { onclick: () => set(flip(option)) }, sentence(option));
  const nodes = options.map(chip);
  return {
    nodes,
    show: () => nodes.forEach((node, i) => (node.ariaPressed = String(listOf(get()).includes(options[i])))),
  };
}

/** @type {(field: Partial<Field>, label: string, take: (id: string) => void) => Node[]} */
function browseButton({ shelf }, label, take) {
  const browse = async () => {
    const choice = await pick(`Choose: ${label}`, [shelf]);
    if (choice) take(choice.id);
  };
  return shelf ? [iconButton("search", `Browse for ${label}`, browse)] : [];
}

/** @type {(field: Partial<Field>, text: string) => string | number} Where a whole number is allowed, digits mean one. */
const wordOf = ({ integer }, text) => (integer && /^\d+$/.test(text) ? Number(text) : text);

/** @type {Maker} */
function text(field, { label, set }) {
  const { input, show } = typedInput("input", { ariaLabel: label }, (text) =>
    set(text ? wordOf(field, text) : undefined),
  );
  return {
    nodes: [input, ...browseButton(field, label, set)],
    show: (value = "") => show(typeof value === "string" ? value : JSON.stringify(value)),
  };
}

/** @type {Maker} For a shape that no other control has. */
function json(_, { label, set, refuse }) {
  const { input, show } = typedInput("input.code", { ariaLabel: label, placeholder: "JSON" }, (text) => {
    try {
      set(text ? JSON.parse(text) : undefined);
    } catch ({ message }) {
      refuse(message);
    }
  });
  return { nodes: [input], show: (value) => show(JSON.stringify(value) ?? "") };
}

/** @type {Maker} A list of names, patterns or files. They are chosen from `options` if it has them, or else typed. */
function names(field, binding) {
  const { label, get, set } = binding;
  const items = () => [get() ?? []].flat();
  const add = (item) => item !== undefined && set([...items(), item]);
  const list = element("div.tokens");
  const token = (item, i) => {
    const name = String(isObject(item) ? (item.image ?? item.name ?? item.bone) : item);
    // With no key, it would inherit the list again.
    const none = field.fallback === undefined ? undefined : [];
    const remove = () => set(items().length > 1 ? items().toSpliced(i, 1) : none);
    return element(
      "span.token",
      { title: name },
      element("span", {}, name),
      iconButton("close", `Remove ${name}`, remove),
    );
  };
  const adder = (field.options ? choice : text)(field, { ...binding, label: `Add to ${label}`, set: add });
  Object.assign(adder.nodes[0], { placeholder: "Add…" });
  const show = () => {
    list.replaceChildren(...items().map(token));
    adder.show(field.options ? "Add…" : "");
  };
  return { nodes: [list, ...adder.nodes], show };
}
