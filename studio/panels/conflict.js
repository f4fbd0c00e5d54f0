// The dialog that Save opens when the file has changed on disk. It lists the clashes, and takes a choice for each.

import { ask, byId, element } from "../dom.js";
import { isObject, pathText } from "../project/edits.js";

/**
 * @typedef {import("../merge/site.js").Clash} Clash
 * @typedef {import("../merge/site.js").Side} Side
 * @typedef {Map<string, Side>} Choices
 */

/** @type {[Side, string][]} */
const SIDES = [
  ["mine", "Mine"],
  ["theirs", "On disk"],
];

/** @type {Record<Clash["kind"], string>} */
const REASONS = {
  value: "Set differently on each side.",
  source: "One side changed the source, and the other edited the old one.",
  name: "Renamed differently on each side.",
  taken: "Two entries want this name. The other keeps its old name, or is dropped if it is new.",
  order: "Reordered on both sides. This chooses only the order.",
};

/**
 * @param {(choices: Choices) => import("../merge/merge.js").Merge} mergeWith
 * @returns {Promise<{answer: string, choices: Choices}>} The answer is "keep", "discard" or "".
 */
export async function askToMerge(mergeWith) {
  /** @type {Choices} */
  const choices = new Map();
  const list = byId("clashes");
  let listed;
  const show = () => {
    const { clashes, followed } = mergeWith(choices);
    byId("conflict-summary").textContent =
      clashes.length > 0
        ? "Nothing was saved. Choose what to keep for each clash. Every other change on either side is kept."
        : "Nothing was saved. Your edits do not clash with the new file, so saving on top keeps both.";
    byId("conflict-renames").replaceChildren(...followed.map(renameItem));
    byId("conflict-save").disabled = clashes.some(({ id }) => !choices.has(id));
    // Only if a choice has changed the list, as the radio button that was used loses the focus.
    const content = JSON.stringify(clashes);
    if (content !== listed) list.replaceChildren(...clashes.map((clash) => clashItem(clash, choices)));
    listed = content;
  };
  list.onchange = show;
  show();
  return { answer: await ask("conflict"), choices };
}

/** @type {(rename: {from: Clash["path"], to: string}) => HTMLElement} */
const renameItem = ({ from, to }) =>
  element("li", {}, `On disk, ${pathText(from)} seems to be renamed to ${to}. Your edits follow it.`);

/** @type {(clash: Clash, choices: Choices) => HTMLElement} */
function clashItem(clash, choices) {
  const path = pathText(clash.path);
  const isRemoval = clash.mine === undefined || clash.theirs === undefined;
  const reason = isRemoval ? "Removed on one side, and changed on the other." : REASONS[clash.kind];
  const options = SIDES.map(([side, label]) =>
    element(
      "label",
      {},
      element("input", {
        type: "radio",
        name: clash.id,
        checked: choices.get(clash.id) === side,
        onchange: () => choices.set(clash.id, side),
      }),
      element("span", {}, label),
      clash[side] === undefined ? element("em", {}, "Removed") : element("code", {}, valueText(clash[side])),
    ),
  );
  const heading = element("p", {}, element("code", {}, path), reason);
  return element("div.clash", { role: "radiogroup", ariaLabel: path }, heading, ...options);
}

/** @type {(value: unknown) => string} */
function valueText(value) {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${JSON.stringify(key)}: ${valueText(member)}`,
  );
  return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
}
