// Bakes, and keeps the gate's verdicts on the baked files.

import * as api from "../api.js";
import { announce, complain } from "../notices.js";
import { state, update, watch } from "../state.js";
import { isError } from "./rows.js";

/**
 * @typedef {{name: string, pass: boolean, value: unknown, limit: unknown, frame: number | null}} Check
 * @typedef {object} Atlas
 * @property {string} revision Differs after each bake that changes anything.
 * @property {string} [target]
 * @property {object} manifest
 * @property {{fill: number, bytes: number}[]} pages
 * @property {{pass: boolean, clips: Record<string, {pass: boolean, checks: Check[]}>}} gate
 * @property {Record<string, {meaning: string, remedy: string}>} checks
 * @property {string} limits The recipe's limits when it was judged.
 * @typedef {{clips: Set<string>, atlas: boolean}} Staleness What a bake would now change.
 * @typedef {{pass: boolean, stale: boolean, checks: Check[], clip: string}} Verdict
 */

const PROGRESS_MS = 150;

let isWanted = false;
/** @type {Promise<void> | null} */
let following = null;

export async function bake() {
  update({ baking: { unit: "", done: 0, total: 0 }, bakeProblems: [] });
  const timer = setInterval(showProgress, PROGRESS_MS);
  const { summary, message, problems } = await api.bake().catch((failure) => failure);
  clearInterval(timer);
  update({ bakeProblems: problems });
  if (summary === undefined) {
    update({ showProblems: true });
    complain(`Not baked: ${message}`, () => state.bakeProblems === problems);
  } else {
    await followAtlas();
    announce(summary);
  }
  update({ baking: null });
}

async function showProgress() {
  const baking = await api.progress().catch(() => null);
  if (baking && state.baking) update({ baking });
}

export function startJudging() {
  // Only a recipe that parses says where its atlas is.
  watch(["project", "target"], () => state.project && !state.baking && followAtlas());
  // What stopped the last bake may just have been mended, and its warnings may no longer hold.
  const forget = () => state.bakeProblems.length > 0 && update({ bakeProblems: [] });
  watch(["generation"], () => state.bakeProblems.some(isError) && forget());
  watch(["edits"], forget);
  watch(["stale"], () => isAtlasStale() && !state.bakeProblems.some(isError) && forget());
}

/** One question at a time, as judging a large atlas takes seconds. */
function followAtlas() {
  isWanted = true;
  return (following ??= (async () => {
    while (isWanted) {
      isWanted = false;
      await compare();
    }
    following = null;
  })());
}

/** Judges again only if the baked files or the limits have changed. */
async function compare() {
  const { loadedEdits: edits, target, atlas } = state;
  const limits = JSON.stringify(limitsIn(state.project.recipe));
  try {
    let answer = await api.atlas({ edits, target, brief: true });
    if (answer.revision !== atlas?.revision || limits !== atlas.limits || target !== atlas.target) {
      update({ judging: true });
      answer = await api.atlas({ edits, target });
      update({ atlas: { ...answer, limits, target }, page: Math.min(state.page, answer.pages.length - 1) });
    }
    update({ stale: { ...answer.stale, clips: new Set(answer.stale.clips) }, atlasProblems: [] });
  } catch (failure) {
    if (!(failure instanceof api.Failure)) throw failure;
    // A broken recipe is reported already, and says nothing about the baked files.
    if (failure.status === 0 || state.problems.some(isError))
      update({ stale: { ...state.stale, atlas: true } });
    else update({ atlas: null, atlasProblems: failure.status === 404 ? [] : failure.problems });
  }
  update({ judging: false });
}

/** @type {(value: unknown) => unknown[]} Every `gate` in a recipe, with the keys that lead to it. */
function limitsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) =>
    key === "gate" ? [member] : limitsIn(member).map((gate) => [key, gate]),
  );
}

/**
 * @param {import("./rows.js").Row} row
 * @returns {Verdict | null} On the first of its clips that fails, or null if the row is not in the atlas.
 */
export function verdictOn({ names, broken }) {
  const { gate, manifest } = state.atlas ?? {};
  const judged = names.filter(
    (name) => gate && Object.hasOwn(gate.clips, name) && Object.hasOwn(manifest.clips, name),
  );
  if (judged.length === 0) return null;
  const clip = judged.find((name) => !gate.clips[name].pass) ?? judged[0];
  const isChanged =
    broken || judged.length < names.length || names.some((name) => state.stale.clips.has(name));
  return { ...gate.clips[clip], clip, stale: isChanged || state.stale.atlas };
}

/** @returns {boolean} Whether a bake would now give other files. */
export const isAtlasStale = () => state.stale.atlas || state.stale.clips.size > 0;
