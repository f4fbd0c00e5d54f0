// Errors over the stage, and every problem in the drawer under it.

import { byId } from "../dom.js";
import { showProblemInEditor } from "../code/editor.js";
import { plural } from "../format.js";
import { isError } from "../project/rows.js";
import { renderProblems } from "../stage/tracks.js";
import { select, state, update, watch } from "../state.js";
import { problemItem, STYLES } from "./problem-item.js";

/** @typedef {import("../api.js").Problem} Problem */

export function startProblems() {
  watch(["row", "problems", "bakeProblems", "atlasProblems", "arrivals", "loadedEdits", "tab"], showProblems);
  watch(["showProblems"], () => (byId("drawer").hidden = !state.showProblems));
}

/** @returns {Problem[]} The errors of the selected row, and those of the recipe as a whole. */
export function stageErrors() {
  const general = state.problems.filter(
    (problem) => isError(problem) && !rowWith(problem) && !isAboutEmptiness(problem),
  );
  const own =
    state.tab === "clip" ? [...(state.row?.problems ?? []), ...renderProblems()] : state.atlasProblems;
  return distinct([...general, ...own]).filter(isError);
}

/** @type {(problem: Problem) => boolean} A new project has no clips yet, and the stage says so more kindly. */
const isAboutEmptiness = ({ code, path }) =>
  state.rows.length === 0 &&
  code === "missing-key" &&
  (!path || path === "clips") &&
  Boolean(state.project?.recipe.name);

const rowWith = (problem) => state.rows.find((row) => row.problems.includes(problem));

function distinct(problems) {
  const identity = ({ message, file, line, path }) => JSON.stringify([message, file ? [file, line] : path]);
  const worthShowing = problems.filter(({ code }) => code !== "offline");
  return [...new Map(worthShowing.map((problem) => [identity(problem), problem])).values()];
}

function showProblems() {
  const all = distinct([
    ...state.bakeProblems,
    ...state.atlasProblems,
    ...renderProblems(),
    ...state.problems.filter((problem) => !isAboutEmptiness(problem)),
  ]);
  const counts = Object.keys(STYLES)
    .map((severity) => ({ severity, count: all.filter((problem) => problem.severity === severity).length }))
    .filter(({ count }) => count);
  const phrases = counts.map(({ severity, count }) => plural(count, severity));
  byId("problem-count").textContent = phrases.join(", ") || "No problems";
  byId("problem-count").className = STYLES[counts[0]?.severity] ?? "";
  fill(byId("stage-errors"), stageErrors());
  fill(byId("drawer"), all);
}

const shown = new WeakMap();

/** Leaves an unchanged list alone, so that its text can be selected while frames arrive. */
function fill(list, problems) {
  const content = JSON.stringify(problems);
  if (shown.get(list) !== content)
    list.replaceChildren(...problems.map((problem) => problemItem(problem, lead)));
  shown.set(list, content);
}

/** @param {Problem} problem Goes to where it can be mended. */
function lead(problem) {
  const row = rowWith(problem);
  if (row && !state.row?.problems.includes(problem)) select(row.id);
  if (/\.(wgsl|glsl|frag)$/i.test(problem.file ?? "")) showProblemInEditor(problem);
  else if (!row && problem.path) update({ tab: "atlas" });
}
