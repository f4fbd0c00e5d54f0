// Keeps the project in step with the draft and with the files on disk, and saves it.

import * as api from "../api.js";
import { ask } from "../dom.js";
import { select, state, update, watch } from "../state.js";
import * as draft from "./draft.js";
import { isError, rowsOf } from "./rows.js";

/** How long a slider must be still before the whole clip is worth rendering. */
const REST_MS = 140;
const RETRY_MS = 1000;

let newestLoad = 0;
let loading;
let restTimer;
let saving = null;

/** @returns {Promise<void>} If a later reload overtakes it, it ends when that one does. */
export function reload() {
  clearTimeout(restTimer);
  return (loading = loadProject(++newestLoad));
}

async function loadProject(load) {
  const { edits } = state;
  const refused = (problems) => ({ ...state.project, recipe: null, clips: [], problems });
  const project = await api.project(edits).catch(({ status, problems }) => status && refused(problems));
  if (load !== newestLoad) return loading;
  if (!project || edits !== state.edits) return;

  const place = Math.max(state.rows.indexOf(state.row), 0);
  const rows = rowsOf(project, state.rows);
  update({ rows, problems: project.problems, loadedEdits: edits, ...(project.recipe && { project }) });
  const row = rows.find((row) => row.id === state.selected) ?? rows[place] ?? rows.at(-1);
  select(row?.id ?? null);
}

/** Follows the draft and the disk for as long as the page is open. */
export async function followProject() {
  watch(["edits"], () => {
    clearTimeout(restTimer);
    restTimer = setTimeout(reload, REST_MS);
  });
  for (let seen = 0; ;) {
    try {
      if (!state.schema) update({ schema: await api.schema() });
      const { generation } = await api.changes(seen);
      update({ online: true });
      if (generation !== seen) {
        // What stopped the last bake may just have been mended.
        if (seen > 0 && state.bakeProblems.some(isError)) update({ bakeProblems: [] });
        await reload();
      }
      seen = generation;
    } catch (error) {
      if (!(error instanceof api.Failure)) throw error;
      update({ online: false });
      seen = 0;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @returns {Promise<boolean>} Whether the draft was written. */
export function save() {
  return (saving ??= saveOver(draft.revision()).finally(() => (saving = null)));
}

async function saveOver(revision) {
  // A reload may bring the written file before the answer comes.
  const { edits, project } = state;
  try {
    draft.markSaved(project.saved, edits, (await api.save(edits, revision)).revision);
  } catch (failure) {
    if (failure.is("changed-on-disk")) return resolveConflict(revision);
    update({ notice: { text: `Not saved: ${failure.message}`, failed: true } });
    return false;
  }
  update({ notice: { text: "Saved" } });
  return true;
}

/** @param {string} refused The revision that is no longer on disk. It stays the newest until another parses. */
async function resolveConflict(refused) {
  await reload();
  const { revision } = state.project;
  if (revision === refused) {
    update({ notice: { text: "Not saved: the recipe on disk has an error. Mend it first.", failed: true } });
    return false;
  }
  const choice = await ask("conflict");
  if (choice === "discard") draft.discard();
  return choice === "keep" && saveOver(revision);
}
