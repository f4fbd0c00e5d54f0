// The plain inputs that controls are made of. They hold no value of their own: they report one, and are shown one.

import { element } from "../dom.js";
import { clamp, tidy } from "../format.js";

/**
 * @typedef {import("./fields.js").Field} Field
 * @typedef {object} Binding
 * @property {string} label
 * @property {() => any} [get]
 * @property {(value?: any) => void} set Undefined resets it.
 * @property {(reason: string) => void} refuse Says why what was typed was not taken.
 * @typedef {{nodes: Node[], show: (value: any) => void}} Control
 * @typedef {(field: Partial<Field>, binding: Binding) => Control} Maker
 */

const SLIDER_STEPS = 200;
/** With a point or a comma before its fraction. */
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/**
 * Whatever is being typed is left alone until it is entered.
 * @param {"input" | `input.${string}`} selector
 * @param {object} properties
 * @param {(text: string) => void} enter
 */
export function typedInput(selector, properties, enter) {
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

/** @type {(text: string, field: Partial<Field>) => string | undefined} */
function objectionTo(text, { integer, limits: [low, high], words = [] }) {
  const value = Number(text.replace(",", "."));
  if (!NUMBER.test(text) || !Number.isFinite(value))
    return `“${text}” is not ${["a number", ...words].join(" or ")}.`;
  // A comma here may as well stand between thousands.
  if (integer && (!Number.isInteger(value) || text.includes(","))) return `${text} is not a whole number.`;
  if (value >= low && value <= high) return undefined;
  return high === Infinity ? `${text} is under ${low}.` : `${text} is outside ${low} to ${high}.`;
}

/** @type {Maker} */
export function numberBox(field, { label, set, refuse }) {
  const { input, show } = typedInput(
    "input.number",
    { role: "spinbutton", ariaLabel: label, placeholder: "–" },
    (text) => {
      if (text === "" || field.words?.includes(text)) return set(text || undefined);
      const objection = objectionTo(text, field);
      return objection ? refuse(objection) : set(Number(text.replace(",", ".")));
    },
  );
  input.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const step = direction * stepOf(field.slider, field.integer) * (event.shiftKey ? 10 : 1);
    input.value = String(clamp(tidy((Number(input.value) || 0) + step), field.limits[0], field.limits[1]));
    input.dispatchEvent(new Event("change"));
  });
  const textOf = (value) =>
    typeof value === "number" ? tidy(value) : typeof value === "string" ? value : "";
  return { nodes: [input], show: (value) => show(textOf(value)) };
}

/** @type {(span?: number[], integer?: boolean) => number} A power of ten, so that dragging leaves short numbers. */
export function stepOf(span, integer) {
  if (integer) return 1;
  if (!span || span[0] === span[1]) return 0.01;
  return Number(`1e${Math.round(Math.log10((span[1] - span[0]) / SLIDER_STEPS))}`);
}

/** @type {Maker} */
export function slider({ slider: [min, max], integer }, { label, set }) {
  const step = stepOf([min, max], integer);
  const input = element("input", { type: "range", ariaLabel: label, min, max, step });
  input.oninput = () => set(input.valueAsNumber);
  const show = (value) => {
    input.value = String(typeof value === "number" ? value : min);
    input.style.setProperty("--fill", String((input.valueAsNumber - min) / (max - min)));
  };
  return { nodes: [input], show };
}

/** @type {(controls: Control[]) => Control} */
export function together(controls) {
  return {
    nodes: controls.flatMap(({ nodes }) => nodes),
    show: (value) => controls.forEach(({ show }) => show(value)),
  };
}
