// Keeps the project in step with the draft and with the files on disk, and saves it.

import * as api from "../api.js";
import { plural } from "../format.js";
import { announce, complain } from "../notices.js";
import { askToMerge } from "../panels/conflict.js";
import { isSettled, select, state, update, watch } from "../state.js";
import { withDetails } from "./details.js";
import { editsBetween } from "./difference.js";
import * as draft from "./draft.js";
import { startsWith } from "./edits.js";
import { isError, rowId, rowsOf } from "./rows.js";
import { keep } from "./storage.js";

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

  const { edits: loadedEdits, selected } = state;
  const rows = rowsOf(project, state.rows);
  const place = placeToSelect(rows);
  if (place >= 0) rows[place] = await withDetails(rows[place], loadedEdits);
  if (load !== newestLoad) return loading;
  if (loadedEdits !== state.edits) return;
  update({ rows, problems: project.problems, loadedEdits, ...(project.recipe && { project }) });
  select(selected === state.selected ? (rows[place]?.id ?? null) : state.selected);
}

/** @type {(rows: import("./rows.js").Row[]) => number} The selected row, one inside it, or what took its place. */
function placeToSelect(rows) {
  const path = JSON.parse(state.selected);
  const places = [
    rows.findIndex(({ id }) => id === state.selected),
    path ? rows.findIndex((row) => startsWith(row.path, path)) : -1,
    Math.max(
      state.rows.findIndex(({ id }) => id === state.row?.id),
      0,
    ),
  ];
  return Math.min(
    places.find((place) => place >= 0),
    rows.length - 1,
  );
}

/**
 * Makes a change that is more than a value's, and shows it without waiting for more.
 * @param {draft.Change[]} changes
 * @param {import("./edits.js").Path} [path] Of the row to select.
 */
export function restructure(changes, path) {
  draft.change(changes);
  if (path) select(rowId(path));
  return reload();
}

/** @type {(edits: import("./edits.js").Edit[]) => Promise<api.Project | null>} Null if the server is gone. */
function fetchProject(edits) {
  const refused = (problems) => ({ ...state.project, saved: null, recipe: null, clips: [], problems });
  return api.project(edits).catch(({ status, problems }) => (status ? refused(problems) : null));
}

/** Follows the draft and the disk for as long as the page is open. */
export async function followProject() {
  const restore = ({ unsaved, selected }) => {
    if (unsaved) draft.restore(unsaved);
    select(selected);
    reload();
  };
  keep("draft", () => ({ unsaved: draft.toStored(), selected: state.selected }), restore);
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
        update({ generation: state.generation + 1 });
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
    return failure.is("changed-on-disk") ? saveMerged() : complain(`Not saved: ${failure.message}`);
  }
  await reload();
  const errors = state.problems.filter(isError);
  if (errors.length === 0) announce("Saved");
  else {
    const text = `Saved with ${plural(errors.length, "error")}, so it will not bake: ${errors[0].message}`;
    complain(text, () => state.problems.some(({ message }) => message === errors[0].message));
  }
  return true;
}

/**
 * If the file changes again while the user chooses, the server refuses the write, and this asks again.
 * @returns {Promise<boolean>}
 */
async function saveMerged() {
  await reload();
  if (isFileBroken)
    return complain("Not saved: the recipe on disk has an error. Mend it first.", () => isFileBroken);
  // The file may have come to hold every edit.
  if (!draft.isDirty()) return true;
  const proposal = draft.propose();
  const { answer, choices } = await askToMerge(proposal.merge);
  if (answer === "discard") draft.discard();
  return answer === "keep" && write(proposal, choices);
}
