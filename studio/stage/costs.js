// The table under the stage that says what block compression costs and saves, for each map.

import { byId, element } from "../dom.js";
import { codecName, memory, sentence, sum } from "../format.js";
import { currentFrame, tracks } from "./tracks.js";

/** @typedef {{name: string, codec: string, psnr?: number, bytes: number, source: number}} Cost */

/** @type {Record<string, (cost: Cost) => string>} By their headings. */
const ROWS = {
  Codec: ({ codec }) => codec,
  "Worst PSNR": ({ psnr }) =>
    psnr === undefined ? "–" : psnr === Infinity ? "Exact" : `${psnr.toFixed(1)} dB`,
  Memory: ({ bytes }) => memory(bytes),
  Uncompressed: ({ source }) => memory(source),
};

export function showCosts() {
  const coded = tracks().filter(({ codec }) => codec);
  const frames = coded.flatMap((track) => track.clip.durations.map((_, index) => currentFrame(track, index)));
  const measured = frames.filter((frame) => frame?.psnr);
  const table = byId("costs");
  // It keeps its place while new frames are on their way, or the stage would jump with each edit.
  table.parentElement.hidden = coded.length === 0;
  table.ariaBusy = String(frames.some((frame) => !frame || frame.coarse));
  if (measured.length === 0) return table.replaceChildren();

  const costs = Object.keys(measured[0].psnr).map((map) => costOf(map, measured));
  const columns = costs.length > 1 ? [totalOf(costs), ...costs] : costs;
  const row = (heading, tag, textOf) =>
    element("tr", {}, element("th", {}, heading), ...columns.map((cost) => element(tag, {}, textOf(cost))));
  table.replaceChildren(
    row("", "th", ({ name }) => name),
    ...Object.entries(ROWS).map(([heading, textOf]) => row(heading, "td", textOf)),
  );
}

/** @type {(map: string, frames: import("../api.js").Frame[]) => Cost} */
function costOf(map, frames) {
  // Outside the views that need vectors, the motion map is flat, and its PSNR would mean nothing.
  const isFlat = map === "motion" && frames[0].motionScale === undefined;
  return {
    name: sentence(map),
    codec: codecName(frames[0].codecs?.[map] ?? "none"),
    psnr: isFlat ? undefined : Math.min(...frames.map(({ psnr }) => psnr[map] ?? Infinity)),
    bytes: sum(frames.map(({ bytes }) => bytes[map] ?? 0)),
    source: sum(frames.map(({ sourceBytes }) => sourceBytes)),
  };
}

/** @type {(costs: Cost[]) => Cost} */
const totalOf = (costs) => ({
  name: "All",
  codec: "",
  psnr: Math.min(...costs.map(({ psnr = Infinity }) => psnr)),
  bytes: sum(costs.map(({ bytes }) => bytes)),
  source: sum(costs.map(({ source }) => source)),
});
