// Errors over the stage, and every problem in the drawer under it.

import { byId, element, icon } from "../dom.js";
import { plural } from "../format.js";
import { isError } from "../project/rows.js";
import { renderProblems } from "../stage/preview.js";
import { select, state, watch } from "../state.js";

/** @typedef {import("../api.js").Problem} Problem */

/** The CSS class of each severity, the gravest first. */
const STYLES = { error: "error", warning: "warning", note: "advice" };

export function startProblems() {
  watch(["row", "problems", "bakeProblems", "arrivals", "loadedEdits"], showProblems);
  watch(["showProblems"], () => (byId("drawer").hidden = !state.showProblems));
}

/** @returns {Problem[]} The errors of the selected row, and those of the recipe as a whole. */
export function stageErrors() {
  const isRelevant = (problem) => state.row?.problems.includes(problem) || !rowWith(problem);
  return distinct([...state.problems.filter(isRelevant), ...renderProblems()]).filter(isError);
}

const rowWith = (problem) => state.rows.find((row) => row.problems.includes(problem));

function distinct(problems) {
  const identity = ({ message, file, line, path }) => JSON.stringify([message, file ? [file, line] : path]);
  const worthShowing = problems.filter(({ code }) => code !== "offline");
  return [...new Map(worthShowing.map((problem) => [identity(problem), problem])).values()];
}

function showProblems() {
  const all = distinct([...state.bakeProblems, ...renderProblems(), ...state.problems]);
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
  if (shown.get(list) !== content) list.replaceChildren(...problems.map(problemItem));
  shown.set(list, content);
}

/** @param {Problem} problem */
function problemItem(problem) {
  const { message, file, line, column, path, hint } = problem;
  const place = [file && [file, line, column].filter(Boolean).join(":"), path].filter(Boolean).join("  ·  ");
  const row = rowWith(problem);
  return element(
    `li.problem.${STYLES[problem.severity]}`,
    { onclick: () => row && select(row.id) },
    icon("alert"),
    element("p.message", {}, message),
    place && element("p.place", {}, place),
    hint && element("p.hint", {}, hint),
  );
}
