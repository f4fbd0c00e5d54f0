// One row of the property panel: a label, a control, and whatever is wrong with its value.

import { element, icon } from "../dom.js";
import { sentence } from "../format.js";
import * as draft from "../project/draft.js";
import { isEqual, startsWith, valueAt } from "../project/edits.js";
import { isAbout, isError } from "../project/rows.js";
import { isSettled, state } from "../state.js";
import { CONTROLS } from "./controls.js";

/** @typedef {import("./fields.js").Field} Field */

/**
 * By path. The server reports a setting's effective value, so what it inherits shows only while it is unset.
 * @type {Map<string, unknown>}
 */
const inherited = new Map();

/** @type {(field: Field) => {node: HTMLElement, refresh: (field: Field) => void}} */
export function createField(field) {
  const label = field.label ?? sentence(String(field.path.at(-1)));
  const id = JSON.stringify(field.path);
  /** @type {{reason: string, edits: unknown} | undefined} It is shown until the next edit. */
  let refusal;
  // Just after a reset, the server's last word on it is still the value that was removed.
  const wasSet = () => valueAt(state.project.recipe, field.path) !== undefined;
  const get = () => field.own ?? (wasSet() ? inherited.get(id) : undefined) ?? field.fallback;
  const set = (value) => {
    refusal = undefined;
    if (value === undefined && field.required) return refuse(`${label} cannot be empty.`);
    write(field, value, inherited.get(id));
    showProblem();
  };
  const refuse = (reason) => {
    refusal = { reason, edits: state.edits };
    showProblem();
  };
  const control = CONTROLS[field.kind](field, { label, get, set, refuse });
  const reset = element(
    "button.icon.reset",
    { title: `Reset ${label}`, onclick: () => set() },
    icon("reset"),
  );
  const message = element("p.objection", { role: "alert" });
  const node = element(
    `div.field.${field.kind}`,
    {},
    element("span.label", { title: [label, field.description].filter(Boolean).join(": ") }, label),
    element("div.control", {}, ...control.nodes),
    reset,
    message,
  );
  node.classList.toggle("part", Boolean(field.isPart));

  const showProblem = () => {
    const error = state.problems.find((problem) => isError(problem) && isAbout(problem, field.path));
    message.textContent = (refusal?.edits === state.edits ? refusal.reason : error?.message) ?? "";
    node.classList.toggle("invalid", message.textContent !== "");
  };
  const refresh = (newest) => {
    field = newest;
    if (field.own === undefined && isSettled()) inherited.set(id, field.fallback);
    control.show(get());
    reset.disabled = field.own === undefined || Boolean(field.required);
    node.classList.toggle("given", field.own !== undefined);
    node.classList.toggle(
      "edited",
      state.edits.some(({ path }) => startsWith(path, field.path)),
    );
    showProblem();
  };
  return { node, refresh };
}

/**
 * Going back to an inherited value takes the edit back, instead of writing that value into the file.
 * @type {(field: Field, value: unknown, inherited: unknown) => void}
 */
function write({ path, siblings, kind, own, fallback, prelude = [] }, value, inherited) {
  const gesture = JSON.stringify(path);
  if (siblings) {
    const whole = JSON.parse(JSON.stringify({ ...siblings, [path.at(-1)]: value }));
    return draft.change([...prelude, { path: path.slice(0, -1), value: whole }], gesture);
  }
  const saved = valueAt(state.project.saved, path);
  const before = saved ?? inherited;
  const isSwitch = kind === "toggle" && typeof value === "boolean";
  const isUnchanged =
    value !== undefined && before !== undefined && isEqual(value, isSwitch ? Boolean(before) : before);
  const assumed = own === undefined && Array.isArray(value) ? (inherited ?? fallback) : undefined;
  draft.change([...prelude, { path, value: isUnchanged ? saved : value, assumed }], gesture);
}
