// The controls for a colour, and for a list of them.

import { element, iconButton } from "../dom.js";
import { tidy } from "../format.js";
import { numberBox, slider, together, typedInput } from "./inputs.js";
import { fullHex, hexByte, hexOf, itemsOf } from "./values.js";

/** @type {import("./inputs.js").Maker} */
export function color({ size }, { label, get, set, refuse }) {
  const hex = () => hexOf(get()) ?? "#000000";
  const swatch = element("input", { type: "color", ariaLabel: label });
  swatch.oninput = () => set(swatch.value + (size === 4 ? hex().slice(7) : ""));
  const code = typedInput("input.code", { ariaLabel: `${label} code`, placeholder: "–" }, (text) => {
    const typed = fullHex(text.startsWith("#") ? text : `#${text}`);
    if (text === "") set(undefined);
    else if (!typed) refuse(`“${text}” is not a colour such as #ff8030 or #f00.`);
    else if (typed.length > 7 && size !== 4) refuse("This colour has no alpha.");
    else set(typed);
  });
  const show = (value) => {
    swatch.value = hexOf(value)?.slice(0, 7) ?? "#000000";
    swatch.classList.toggle("unset", hexOf(value) === undefined);
    code.show(hexOf(value)?.slice(0, size === 4 ? 9 : 7) ?? "");
  };
  const picker = { nodes: [swatch, code.input], show };
  if (size !== 4) return picker;

  const setAlpha = (alpha = 1) => set(hex().slice(0, 7) + hexByte(alpha));
  const share = { slider: [0, 1], limits: [0, 1], integer: false };
  const alpha = together(
    [slider, numberBox].map((make) => make(share, { label: `${label} alpha`, set: setAlpha, refuse })),
  );
  const alphaOf = (value) => tidy(parseInt(hexOf(value)?.slice(7) || "ff", 16) / 255, 2);
  return together([
    picker,
    {
      nodes: [element("div.alpha", {}, "Alpha", ...alpha.nodes)],
      show: (value) => alpha.show(alphaOf(value)),
    },
  ]);
}

/** @type {import("./inputs.js").Maker} */
export function palette({ size, count }, { label, get, set }) {
  const colors = () => itemsOf(get(), size);
  const swatches = element("div.swatches");
  const swatch = (_, i) => {
    const input = element("input", { type: "color", ariaLabel: `${label} ${i + 1}` });
    input.oninput = () => set(colors().with(i, input.value + (hexOf(colors()[i])?.slice(7) ?? "")));
    return input;
  };
  const add = iconButton("plus", `Add a colour to ${label}`, () => set([...colors(), colors().at(-1)]));
  const remove = iconButton("minus", `Remove the last colour of ${label}`, () => set(colors().slice(0, -1)));
  const show = (value) => {
    const items = itemsOf(value, size);
    if (items.length !== swatches.children.length) swatches.replaceChildren(...items.map(swatch));
    swatches
      .querySelectorAll("input")
      .forEach((input, i) => (input.value = hexOf(items[i])?.slice(0, 7) ?? "#000000"));
    add.disabled = items.length >= count;
    remove.disabled = items.length <= 1;
  };
  return { nodes: [swatches, add, remove], show };
}
