// Connects the commands to their buttons and keys.

import { COMMANDS } from "./commands.js";
import { byId, element } from "./dom.js";
import { state, watch } from "./state.js";

const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
const NAVIGATION_KEYS = ["←", "→", "↑", "↓", "Home", "End", "PageUp", "PageDown"];
const TEXT_KEYS = ["Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y"];
/** The shader editor has a use for every other key. */
const EDITOR_KEYS = ["Ctrl+S", "Ctrl+B"];
/** All but what changes many times a second, on which no button depends. */
const BUTTON_STATE = /** @type {import("./state.js").Key[]} */ (
  Object.keys(state).filter((key) => !["frame", "phase", "arrivals", "light"].includes(key))
);

const commands = Object.assign({}, ...Object.values(COMMANDS));
const isEnabled = (command) => command.enabled?.() ?? true;
/** @param {Event} event */
const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

export function startBindings() {
  for (const button of document.querySelectorAll("[data-command]")) bindButton(button);
  document.addEventListener("keydown", onKey);
  // A clicked button takes no focus, so that Space goes on meaning play.
  document.addEventListener("mousedown", (event) => {
    if (!targetOf(event).closest("button, summary") || targetOf(event).closest("dialog")) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  }
  byId("shortcuts").append(...Object.entries(COMMANDS).map(shortcutList));
}

function bindButton(button) {
  const command = commands[button.dataset.command];
  const [key] = command.keys;
  button.title = key ? `${command.label} (${key})` : command.label;
  if (!button.textContent.trim()) button.ariaLabel = command.label;
  button.onclick = () => command.run();
  watch(BUTTON_STATE, () => {
    button.disabled = !isEnabled(command);
    if (command.pressed) button.ariaPressed = command.pressed();
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
  // A dialog that has just closed keeps the focus for a moment.
  const target = targetOf(event).closest("dialog") ? document.body : targetOf(event);
  const key = nameOf(event);
  if (target.closest("#code") && !EDITOR_KEYS.includes(key)) return;
  if (event.key === "Escape" || (event.key === "Enter" && isTextBox(target))) return target.blur();
  const command = Object.values(commands).find(({ keys }) => keys.includes(key));
  if (!command || belongsTo(target, key)) return;
  event.preventDefault();
  // Leaving a box enters what was typed in it, which Save must not miss.
  if (isTextBox(target)) target.blur();
  if (isEnabled(command)) command.run();
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

const isTextBox = (target) => target.matches("input:not([type=range], [type=checkbox], [type=color])");

/** Whether the focused control has its own use for a key. */
function belongsTo(target, key) {
  if (isTextBox(target)) return !key.startsWith("Ctrl+") || TEXT_KEYS.includes(key);
  // A control has the focus, so it would seem that its value is what goes.
  if (key === "Delete")
    return target.matches("input, select, [role=slider]") || Boolean(target.closest(".inspector"));
  if (target.matches("select, [type=range]") && NAVIGATION_KEYS.includes(key)) return true;
  return key === "Space" && target.matches("button, summary, select, [type=checkbox], [type=color]");
}

function shortcutList([heading, group]) {
  const item = ({ label, keys }) => element("li", {}, label, element("kbd", {}, keys[0]));
  const items = Object.values(group).filter(({ keys }) => keys.length > 0);
  return element("section", {}, element("h3", {}, heading), element("ul", {}, ...items.map(item)));
}
