// One problem, as every list of them shows it.

import { element, icon } from "../dom.js";

/** @typedef {import("../api.js").Problem} Problem */

/** The CSS class of each severity, the gravest first. */
export const STYLES = { error: "error", warning: "warning", note: "advice" };

/** @type {(problem: Problem, lead: (problem: Problem) => void) => HTMLElement} `lead` goes to where it can be mended. */
export function problemItem(problem, lead) {
  const { message, file, line, column, path, hint } = problem;
  const place = [file && [file, line, column].filter(Boolean).join(":"), path].filter(Boolean).join("  ·  ");
  const item = element(
    `li.problem.${STYLES[problem.severity]}`,
    {},
    icon("alert"),
    element("p.message", {}, message),
    place && element("p.place", {}, place),
    hint && element("p.hint", {}, hint),
  );
  const isSelectingText = () => !getSelection().isCollapsed && item.contains(getSelection().anchorNode);
  item.onclick = () => isSelectingText() || lead(problem);
  return item;
}
