// The inputs for each kind of field. They hold no value of their own: they report one, and are shown one.

import { element, icon } from "../dom.js";
import { clamp, sentence, tidy } from "../format.js";

/**
 * @typedef {import("./fields.js").Field} Field
 * @typedef {object} Binding
 * @property {string} label
 * @property {() => any} get
 * @property {(value?: any) => void} set Undefined resets it.
 * @typedef {{nodes: Node[], show: (value: any) => void}} Control
 * @typedef {(field: Field, binding: Binding) => Control} Maker
 */

const SLIDER_STEPS = 200;
const AXES = ["x", "y", "z", "w"];

/** @type {Record<Field["kind"], Maker>} */
export const CONTROLS = { number: numbers, seed, toggle, limit, choice, set, color, text };

/**
 * Whatever is being typed is left alone until it is entered.
 * @param {"input" | `input.${string}`} selector
 * @param {object} properties
 * @param {(text: string) => void} enter
 */
function typedInput(selector, properties, enter) {
  let isTyping = false;
  let latest = "";
  const input = element(selector, { spellcheck: false, autocomplete: "off", ...properties });
  const show = (value) => {
    latest = value;
    if (!isTyping) input.value = value;
  };
  input.oninput = () => (isTyping = true);
  const abandon = () => {
    isTyping = false;
    show(latest);
  };
  input.onblur = abandon;
  input.onchange = () => {
    isTyping = false;
    enter(input.value.trim());
    show(latest);
  };
  input.addEventListener("keydown", ({ key }) => key === "Escape" && abandon());
  return { input, show };
}

/** @type {(field: Partial<Field>, binding: Omit<Binding, "get">) => Control} */
function numberBox({ integer, limits, slider }, { label, set }) {
  const properties = { type: "number", ariaLabel: label, placeholder: "–", step: stepOf(slider, integer) };
  const { input, show } = typedInput("input.number", properties, (text) => {
    const value = integer ? Math.round(Number(text)) : Number(text);
    set(text === "" ? undefined : clamp(value, limits[0], limits[1]));
  });
  return { nodes: [input], show: (value) => show(typeof value === "number" ? tidy(value) : "") };
}

/** A power of ten, so that dragging leaves short numbers in the recipe. */
function stepOf(span, integer) {
  if (integer) return 1;
  if (!span || span[0] === span[1]) return 0.01;
  return Number(`1e${Math.round(Math.log10((span[1] - span[0]) / SLIDER_STEPS))}`);
}

/** @type {(field: Partial<Field>, binding: Omit<Binding, "get">) => Control} */
function slider({ slider: [min, max], integer }, { label, set }) {
  const step = stepOf([min, max], integer);
  const input = element("input", { type: "range", ariaLabel: label, min, max, step });
  input.oninput = () => set(input.valueAsNumber);
  const show = (value) => {
    input.value = value ?? min;
    input.style.setProperty("--fill", String((input.valueAsNumber - min) / (max - min)));
  };
  return { nodes: [input], show };
}

function together(controls) {
  return {
    nodes: controls.flatMap(({ nodes }) => nodes),
    show: (value) => controls.forEach(({ show }) => show(value)),
  };
}

/** @type {Maker} */
function numbers(field, binding) {
  const one = (binding) =>
    together([...(field.slider ? [slider(field, binding)] : []), numberBox(field, binding)]);
  return field.size > 1 ? vector(field, binding, one) : one(binding);
}

/** @type {(field: Field, binding: Binding, createPart: (binding: Omit<Binding, "get">) => Control) => Control} */
function vector({ size }, { label, get, set }, createPart) {
  const spread = (value) => Array.from({ length: size }, (_, i) => (Array.isArray(value) ? value[i] : value));
  const parts = AXES.slice(0, size).map((axis, i) =>
    createPart({
      label: `${label} ${axis}`,
      set: (part) => set(part === undefined ? undefined : spread(get() ?? part).with(i, part)),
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
  const onclick = () => binding.set(Math.floor(Math.random() * 10000));
  const roll = element("button.icon", { title: "Try another seed", onclick }, icon("dice"));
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
function limit(field, { label, get, set }) {
  const isMade = toggle(field, { label, get, set });
  const box = numberBox({ limits: [0, Infinity] }, { label: `${label} limit`, set });
  const show = (value) => {
    isMade.show(value !== false);
    box.show(value);
    Object.assign(box.nodes[0], { placeholder: value === false ? "waived" : "usual" });
  };
  return { nodes: [...isMade.nodes, ...box.nodes], show };
}

/** @type {Maker} */
function choice({ options }, { label, set }) {
  const items = options.map((option) => element("option", {}, String(option)));
  const select = element("select", { ariaLabel: label }, ...items);
  select.oninput = () => set(options[select.selectedIndex]);
  return { nodes: [select], show: (value) => (select.selectedIndex = options.indexOf(value)) };
}

/** @type {Maker} */
function set({ options }, { get, set }) {
  const chosen = () => (Array.isArray(get()) ? get() : []);
  const flip = (option) => options.filter((other) => chosen().includes(other) !== (other === option));
  const chip = (option) => element("button.chip", { onclick: () => set(flip(option)) }, sentence(option));
  const nodes = options.map(chip);
  return {
    nodes,
    show: () => nodes.forEach((node, i) => (node.ariaPressed = chosen().includes(options[i]))),
  };
}

/** @type {Maker} */
function color({ size }, { label, get, set }) {
  const swatch = element("input", { type: "color", ariaLabel: label });
  swatch.oninput = () => set(swatch.value + hexOf(get()).slice(7));
  const code = typedInput("input.code", { ariaLabel: `${label} code` }, (text) => {
    const digits = text.replace("#", "").toLowerCase();
    if (/^[\da-f]{6}([\da-f]{2})?$/.test(digits)) set(`#${size === 4 ? digits : digits.slice(0, 6)}`);
  });
  const show = (value) => {
    swatch.value = hexOf(value).slice(0, 7);
    code.show(hexOf(value));
  };
  const picker = { nodes: [swatch, code.input], show };
  if (size !== 4) return picker;

  const setAlpha = (alpha = 1) => set(hexOf(get()).slice(0, 7) + hexByte(alpha));
  const share = { slider: [0, 1], limits: [0, 1], integer: false };
  const alpha = together(
    [slider, numberBox].map((make) => make(share, { label: `${label} alpha`, set: setAlpha })),
  );
  const alphaOf = (value) => tidy(parseInt(hexOf(value).slice(7) || "ff", 16) / 255, 2);
  return together([picker, { nodes: alpha.nodes, show: (value) => alpha.show(alphaOf(value)) }]);
}

const hexByte = (share) =>
  Math.round(255 * clamp(share, 0, 1))
    .toString(16)
    .padStart(2, "0");

/** A recipe may also write a colour as a list, which is linear. */
function hexOf(value) {
  if (!Array.isArray(value)) return /^#[\da-f]{6}/i.test(value) ? value : "#000000";
  const encode = (linear) => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
  return `#${value.map((channel, i) => hexByte(i < 3 ? encode(channel) : channel)).join("")}`;
}

/** @type {Maker} */
function text(_, { label, set }) {
  const { input, show } = typedInput("input", { ariaLabel: label }, (text) => set(text || undefined));
  return {
    nodes: [input],
    show: (value = "") => show(typeof value === "string" ? value : JSON.stringify(value)),
  };
}
