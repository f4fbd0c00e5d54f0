// Bakes, and keeps the gate's verdicts on the baked files.

import * as api from "../api.js";
import { state, update, watch } from "../state.js";
import { isDirty } from "./draft.js";
import { valueAt } from "./edits.js";
import { reload, save } from "./sync.js";

/**
 * @typedef {{name: string, pass: boolean, value: unknown, limit: unknown}} Check
 * @typedef {object} Atlas
 * @property {object} manifest
 * @property {{fill: number, bytes: number}[]} pages
 * @property {{pass: boolean, clips: Record<string, {pass: boolean, checks: Check[]}>}} gate
 * @property {Map<string, string>} keys Each row's `keyOf` when it was judged.
 */

const PROGRESS_MS = 150;

let newestJudgement = 0;

/** All that a verdict depends on. A clip's own key covers only its pixels. */
function keyOf({ clips, path }) {
  const gates = [[], path.slice(0, 2), path].map((owner) =>
    valueAt(state.project?.recipe, [...owner, "gate"]),
  );
  return JSON.stringify([clips.map(({ key, settings }) => [key, settings]), gates]);
}

const currentKeys = () => new Map(state.rows.map((row) => [row.id, keyOf(row)]));

export async function bake() {
  if (isDirty() && !(await save())) return;
  update({ baking: { unit: "", done: 0, total: 0 }, bakeProblems: [] });
  await reload();
  const keys = currentKeys();
  const timer = setInterval(showProgress, PROGRESS_MS);
  try {
    const { summary, problems } = await api.bake();
    update({ bakeProblems: problems, notice: { text: summary } });
    judge(keys);
  } catch ({ message, problems }) {
    update({
      bakeProblems: problems,
      showProblems: true,
      notice: { text: `Not baked: ${message}`, failed: true },
    });
  } finally {
    clearInterval(timer);
    update({ baking: null });
  }
}

async function showProgress() {
  const baking = await api.progress().catch(() => null);
  if (baking && state.baking) update({ baking });
}

/** Only a recipe that parses says where its atlas is. */
export function judgeOnceLoaded() {
  watch(["project"], () => state.project && newestJudgement === 0 && judge(currentKeys()));
}

/** @param {Map<string, string>} keys */
async function judge(keys) {
  const judgement = ++newestJudgement;
  update({ judging: true });
  const atlas = await api.atlas().catch((failure) => {
    if (failure.status !== 404) update({ bakeProblems: [...state.bakeProblems, ...failure.problems] });
  });
  if (judgement === newestJudgement)
    update({ atlas: atlas ? { ...atlas, keys } : null, page: 0, judging: false });
}

/**
 * @param {import("./rows.js").Row} row
 * @returns {{pass: boolean, stale: boolean, checks: Check[], direction?: string} | null} Of the first
 *   direction that fails, or null if the row is not in the atlas.
 */
export function verdictOn(row) {
  const { gate, keys } = state.atlas ?? {};
  const judged = row.clips.filter(({ name }) => gate && Object.hasOwn(gate.clips, name));
  if (judged.length === 0) return null;
  const worst = judged.find(({ name }) => !gate.clips[name].pass) ?? judged[0];
  return { ...gate.clips[worst.name], direction: worst.direction, stale: keys.get(row.id) !== keyOf(row) };
}

/** @returns {boolean} Whether a clip has been added, removed or changed since the atlas was judged. */
export function isAtlasStale() {
  const baked = Object.keys(state.atlas.manifest.clips).length;
  const isCurrent = (row) => verdictOn(row)?.stale === false;
  return baked !== state.rows.flatMap((row) => row.clips).length || !state.rows.every(isCurrent);
}
