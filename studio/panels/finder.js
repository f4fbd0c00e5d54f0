// The dialog that adds a clip from a search of the effects.

import * as api from "../api.js";
import { byId, element } from "../dom.js";
import { clamp } from "../format.js";
import { addClip } from "../project/clips.js";

const dialog = byId("finder");
const words = byId("finder-words");
const list = byId("finder-results");

let highlighted = 0;
let searching = Promise.resolve();

export function openFinder() {
  words.value = "";
  dialog.showModal();
  searching = search();
}

export function startFinder() {
  words.oninput = () => (searching = search());
  words.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) highlight(highlighted + step);
    else if (event.key === "Enter") searching.then(() => list.children[highlighted]?.click());
    else return;
    event.preventDefault();
  };
}

async function search() {
  const asked = words.value;
  const { results = [], message } = await api.find(asked).catch((failure) => failure);
  if (asked !== words.value) return;
  list.replaceChildren(...results.map(resultItem));
  byId("finder-note").textContent = message ?? (results.length > 0 ? "" : "No effect matches those words.");
  highlight(0);
}

function resultItem({ id, description, tags }) {
  const onclick = () => {
    if (!dialog.open) return;
    dialog.close();
    addClip(id);
  };
  return element(
    "li",
    { role: "option", onclick },
    element("strong", {}, id),
    element("span.tags", {}, tags.join(" · ")),
    element("p", {}, description),
  );
}

function highlight(index) {
  highlighted = clamp(index, 0, list.children.length - 1);
  [...list.children].forEach((item, i) => (item.ariaSelected = String(i === highlighted)));
  list.children[highlighted]?.scrollIntoView({ block: "nearest" });
}
