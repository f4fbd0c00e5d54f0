// The gate's verdicts and the baked pages, as the panels show them.

import { byId, element, icon } from "../dom.js";
import { memory, plural, sentence, sum, tidy } from "../format.js";
import { isAtlasStale, verdictOn } from "../project/bake.js";
import { state, update, watch } from "../state.js";

export function startGate() {
  watch(["row", "atlas", "judging"], showChecks);
  watch(["rows", "atlas", "judging"], showSummary);
  watch(["atlas", "page"], showPages);
}

/** @param {{pass: boolean, stale: boolean}} verdict */
export function verdictBadge({ pass, stale }) {
  if (stale) return element("span.badge", { title: "Changed since it was baked and judged" }, "Stale");
  return element(`span.badge.${pass ? "pass" : "fail"}`, {}, pass ? "Pass" : "Fail");
}

function showChecks() {
  const verdict = state.row && verdictOn(state.row);
  const note = state.judging ? "Judging the baked files…" : "Bake to have this clip judged.";
  const failures = verdict?.stale === false ? verdict.checks.filter(({ pass }) => !pass) : [];
  byId("gate").hidden = !state.row;
  const facing = failures.length > 0 && verdict.direction ? `${verdict.direction.toUpperCase()}: ` : "";
  byId("gate-failures").textContent = facing + failures.map(({ name }) => sentence(name)).join(", ");
  byId("gate-verdict").replaceChildren(verdict ? verdictBadge(verdict) : "");
  byId("gate-checks").replaceChildren(verdict ? checkTable(verdict) : element("p.note", {}, note));
}

function checkTable({ checks, stale }) {
  const figure = (value) => (typeof value === "number" ? String(tidy(value, 3)) : String(value ?? ""));
  const row = ({ name, pass, value, limit }) =>
    element(
      `tr.${pass ? "pass" : "fail"}`,
      {},
      element("td", {}, icon(pass ? "check" : "close"), sentence(name)),
      element("td", {}, figure(value)),
      element("td", {}, figure(limit)),
    );
  const head = element("tr", {}, ...["Check", "Value", "Limit"].map((title) => element("th", {}, title)));
  return element(stale ? "table.checks.stale" : "table.checks", {}, head, ...checks.map(row));
}

function showSummary() {
  const summary = byId("gate-summary");
  if (state.judging || !state.atlas) return summary.replaceChildren(state.judging ? "Judging…" : "Not baked");
  const { gate, pages } = state.atlas;
  const failed = Object.values(gate.clips).filter(({ pass }) => !pass).length;
  const facts = [
    failed > 0 && `${plural(failed, "clip")} failed`,
    plural(pages.length, "page"),
    memory(sum(pages.map(({ bytes }) => bytes))),
  ];
  summary.replaceChildren(
    verdictBadge({ pass: gate.pass, stale: isAtlasStale() }),
    facts.filter(Boolean).join(" · "),
  );
}

function showPages() {
  const { manifest, pages = [] } = state.atlas ?? {};
  const button = ({ fill, bytes }, page) =>
    element(
      "button.page",
      { ariaPressed: page === state.page, onclick: () => update({ page }) },
      element("strong", {}, `Page ${page}`),
      (manifest.pageSizes?.[page] ?? [manifest.textureWidth, manifest.textureHeight]).join("×"),
      element("progress", { value: fill }),
      `${Math.round(fill * 100)}% full · ${memory(bytes)}`,
    );
  byId("pages").replaceChildren(...pages.map(button));
}
