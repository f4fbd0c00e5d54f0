// Colours, gradients and curves in each of the ways that a recipe may write them, and as the `fx_` library reads them.

import { clamp } from "../format.js";

/** @typedef {{place: number, value: any}} Stop */

const toSrgb = (linear) => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const toLinear = (srgb) => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);

/** @type {(share: number) => string} */
export const hexByte = (share) =>
  Math.round(255 * clamp(share, 0, 1))
    .toString(16)
    .padStart(2, "0");

/** @type {(text: string) => string | undefined} `#F00` becomes `#ff0000`. */
export function fullHex(text) {
  if (/^#[\da-f]{3,4}$/i.test(text)) return text.toLowerCase().replace(/[^#]/g, "$&$&");
  return /^#[\da-f]{6}([\da-f]{2})?$/i.test(text) ? text.toLowerCase() : undefined;
}

/** @type {(value: unknown) => string | undefined} A list is linear, and one number stands for every channel. */
export function hexOf(value) {
  if (typeof value === "string") return fullHex(value);
  const channels = typeof value === "number" ? Array(4).fill(value) : value;
  if (!Array.isArray(channels) || channels.length < 3) return undefined;
  return `#${channels.map((channel, i) => hexByte(i < 3 ? toSrgb(channel) : channel)).join("")}`;
}

const loose = (word) => (word !== "" && Number.isFinite(Number(word)) ? Number(word) : word);

/** @type {(value: unknown, size: number) => any[]} The elements of a list, which may be written as words. */
export function itemsOf(value, size) {
  const items =
    typeof value === "string"
      ? value
          .split(/[\s,[\]()]+/)
          .filter(Boolean)
          .map(loose)
      : Array.isArray(value)
        ? value
        : [value ?? 0];
  if (items.length === 0) return [0];
  if (size === 1 || items.length === 1 || !items.every((item) => typeof item === "number")) return items;
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

/** @type {(value: unknown, size: number) => Stop[]} */
export function stopsOf(value, size) {
  const items = itemsOf(value, size);
  return items.map((item, i) => {
    const pair = typeof item === "string" ? item.split(":").map(loose) : item;
    const isPlaced = Array.isArray(pair) && pair.length === 2;
    return isPlaced
      ? { place: Number(pair[0]) || 0, value: pair[1] }
      : { place: Number((i / Math.max(items.length - 1, 1)).toFixed(4)), value: item };
  });
}

/** How far `t` is from one stop to the next. Two at one place make a step. */
const sharePast = (from, to, t) =>
  t >= to.place ? 1 : clamp((t - from.place) / Math.max(to.place - from.place, 1e-9), 0, 1);

/** @type {(stops: Stop[], t: number) => string} As `fx_gradient_at`, which mixes the square roots of linear colours. */
export function gradientAt(stops, t) {
  const rootsOf = ({ value }) => {
    const bytes = (hexOf(value) ?? "#000000")
      .padEnd(9, "f")
      .match(/\w\w/g)
      .map((digits) => parseInt(digits, 16) / 255);
    return bytes.map((share, i) => (i < 3 ? Math.sqrt(toLinear(share)) : share));
  };
  const mixed = stops.slice(1).reduce((roots, stop, i) => {
    const [next, share] = [rootsOf(stop), sharePast(stops[i], stop, t)];
    return roots.map((root, channel) => root + (next[channel] - root) * share);
  }, rootsOf(stops[0]));
  return hexOf(mixed.map((root, i) => (i < 3 ? root * root : root))).replace(/(?<=^.{7})ff$/, "");
}

/** @type {(stops: Stop[], t: number) => number} As `fx_curve_at`: a cubic that never overshoots. */
export function curveAt(stops, t) {
  const line = (i) => {
    const width = stops[i + 1]?.place - stops[i]?.place;
    return width > 1e-6 ? (stops[i + 1].value - stops[i].value) / width : undefined;
  };
  const slope = (i) => {
    const [before, after] = [line(i - 1), line(i)];
    if (before === undefined || after === undefined) return before ?? after ?? 0;
    return before * after > 0 ? 2 / (1 / before + 1 / after) : 0;
  };
  return stops.slice(1).reduce((value, stop, i) => {
    const s = sharePast(stops[i], stop, t);
    const lean = (slope(i) * (1 - s) - slope(i + 1) * s) * (stop.place - stops[i].place);
    return value + (stop.value - stops[i].value) * s * s * (3 - 2 * s) + lean * s * (1 - s);
  }, stops[0].value);
}
