// Keeps the project in step with the draft and with the files on disk, and saves it.

import * as api from "../api.js";
import { askToMerge } from "../panels/conflict.js";
import { isSettled, select, state, update, watch } from "../state.js";
import * as draft from "./draft.js";
import { editsBetween } from "./edits.js";
import { isError, rowsOf } from "./rows.js";

/** How long a slider must be still before the whole clip is worth rendering. */
const REST_MS = 140;
const RETRY_MS = 1000;

let newestLoad = 0;
let loading;
let restTimer;
let saving = null;
/** @type {Promise<unknown> | undefined} */
let writing;
let isFileBroken = false;

/** @returns {Promise<void>} If a later reload overtakes it, it ends when that one does. */
export function reload() {
  clearTimeout(restTimer);
  return (loading = loadProject(++newestLoad));
}

async function loadProject(load) {
  const { edits } = state;
  const revision = draft.revision();
  const project = await fetchProject(edits);
  // The edits may have failed only because they were meant for an older file.
  const file = project && !project.saved && edits.length > 0 ? await fetchProject([]) : project;
  // The file that a save has just written is no change by someone else.
  await writing;
  if (load !== newestLoad) return loading;
  if (!project || !file) return;
  if (revision !== draft.revision()) return reload();

  isFileBroken = !file.saved;
  if (file.saved && file.revision !== revision) {
    draft.rebase(file.saved, file.revision);
    // The server put the old edits on the new file, so its answer is not shown.
    if (edits.length > 0 || draft.isDirty()) return reload();
  } else if (edits !== state.edits) {
    return;
  }

  const place = Math.max(state.rows.indexOf(state.row), 0);
  const rows = rowsOf(project, state.rows);
  update({ rows, problems: project.problems, loadedEdits: state.edits, ...(project.recipe && { project }) });
  const row = rows.find((row) => row.id === state.selected) ?? rows[place] ?? rows.at(-1);
  select(row?.id ?? null);
}

/** @type {(edits: import("./edits.js").Edit[]) => Promise<api.Project | null>} Null if the server is gone. */
function fetchProject(edits) {
  const refused = (problems) => ({ ...state.project, saved: null, recipe: null, clips: [], problems });
  return api.project(edits).catch(({ status, problems }) => (status ? refused(problems) : null));
}

/** Follows the draft and the disk for as long as the page is open. */
export async function followProject() {
  watch(["edits"], () => {
    clearTimeout(restTimer);
    if (!isSettled()) restTimer = setTimeout(reload, REST_MS);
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
  return (saving ??= (draft.isBehind() ? saveMerged() : write(draft.propose())).finally(
    () => (saving = null),
  ));
}

/**
 * @param {draft.Proposal} proposal
 * @param {Map<string, import("../merge/site.js").Side>} [choices]
 * @returns {Promise<boolean>}
 */
async function write(proposal, choices) {
  const { recipe } = proposal.merge(choices);
  const written = api
    .save(editsBetween(proposal.saved, recipe), proposal.revision)
    .then(({ revision }) => draft.markSaved(proposal, recipe, revision));
  writing = written.catch(() => {});
  try {
    await written;
  } catch (failure) {
    if (!(failure instanceof api.Failure)) throw failure;
    return failure.is("changed-on-disk") ? saveMerged() : refuse(failure.message);
  }
  update({ notice: { text: "Saved" } });
  return true;
}

/**
 * If the file changes again while the user chooses, the server refuses the write, and this asks again.
 * @returns {Promise<boolean>}
 */
async function saveMerged() {
  await reload();
  if (isFileBroken) return refuse("the recipe on disk has an error. Mend it first.");
  // The file may have come to hold every edit.
  if (!draft.isDirty()) return true;
  const proposal = draft.propose();
  const { answer, choices } = await askToMerge(proposal.merge);
  if (answer === "discard") draft.discard();
  return answer === "keep" && write(proposal, choices);
}

/** @type {(reason: string) => false} */
function refuse(reason) {
  update({ notice: { text: `Not saved: ${reason}`, failed: true } });
  return false;
}
