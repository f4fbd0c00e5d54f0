// Keeps unsaved work across a reload. It is stored for the tab, so that two tabs never replace each other's.

import { complain } from "../notices.js";
import { state, watch } from "../state.js";

/** @type {Map<string, () => unknown>} */
const sources = new Map();

/** Another project may be served on the same port later. */
const keyOf = (name) => `${name} ${state.project.id}`;

/**
 * Once the project is loaded, hands back what was kept under `name`. From then on, it keeps what `read` gives.
 * @template T
 * @param {string} name
 * @param {() => T | null} read
 * @param {(stored: T) => void} restore
 */
export function keep(name, read, restore) {
  watch(["project"], () => {
    if (!state.project || sources.has(name)) return;
    const stored = JSON.parse(sessionStorage.getItem(keyOf(name)));
    if (stored) restore(stored);
    sources.set(name, read);
  });
}

export function startStorage() {
  // Also as work goes on, since a tab that crashes is never hidden.
  watch(["loadedEdits", "shaderEdits"], store);
  addEventListener("pagehide", store);
}

function store() {
  try {
    for (const [name, read] of sources) sessionStorage.setItem(keyOf(name), JSON.stringify(read()));
  } catch {
    complain("The browser has no room for your unsaved edits, so a reload would lose them.");
  }
}
