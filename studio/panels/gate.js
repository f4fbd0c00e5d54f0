// The gate's verdicts, as the panels show them.

import { byId, element, icon } from "../dom.js";
import { memory, plural, sentence, sum, tidy } from "../format.js";
import { isAtlasStale, verdictOn } from "../project/bake.js";
import { timelineOf } from "../project/rows.js";
import { select, state, update, watch } from "../state.js";

/** @type {Map<string, boolean>} By name, the checks that the user has opened or closed. */
const opened = new Map();
/** @type {{clip: string, frame: number} | null} Where the stage is to go, once that clip is on it. */
let destination = null;

export function startGate() {
  watch(["row", "atlas", "stale", "judging"], showChecks);
  watch(["atlas", "stale", "judging"], showSummary);
  watch(["row"], arrive);
  byId("gate-summary").onclick = selectFailure;
}

/** @param {{pass: boolean, stale: boolean}} verdict */
export function verdictBadge({ pass, stale }) {
  if (stale) return element("span.badge", { title: "Changed since it was baked" }, "Stale");
  return element(`span.badge.${pass ? "pass" : "fail"}`, {}, pass ? "Pass" : "Fail");
}

function showChecks() {
  const verdict = state.row && verdictOn(state.row);
  const failures = verdict?.stale === false ? verdict.checks.filter(({ pass }) => !pass) : [];
  const owner = failures.length > 0 && state.row.names.length > 1 ? `${verdict.clip}: ` : "";
  byId("gate").hidden = !state.row;
  byId("gate-failures").textContent = owner + failures.map(({ name }) => sentence(name)).join(", ");
  byId("gate-verdict").replaceChildren(verdict ? verdictBadge(verdict) : "");

  const list = byId("gate-checks");
  list.classList.toggle("stale", Boolean(verdict?.stale));
  const note = state.judging ? "Judging the baked files…" : "Bake to have this clip judged.";
  if (!verdict) return list.replaceChildren(element("p.note", {}, note));
  const head = element(
    "div.check-head",
    {},
    ...["Check", "Value", "Limit"].map((title) => element("span", {}, title)),
  );
  const checks = verdict.checks.toSorted((a, b) => Number(a.pass) - Number(b.pass));
  list.replaceChildren(head, ...checks.map((check) => checkItem(check, verdict.clip)));
}

/** @type {(check: import("../project/bake.js").Check, clip: string) => HTMLElement} */
function checkItem({ name, pass, value, limit, frame }, clip) {
  const figure = (number) => element("span", {}, typeof number === "number" ? String(tidy(number, 3)) : "");
  const { meaning, remedy } = state.atlas.checks[name] ?? {};
  const link = () =>
    element("button.action", { onclick: () => showFrame(clip, frame) }, `Show frame ${frame + 1}`);
  const details = element(
    `details.check.${pass ? "pass" : "fail"}`,
    { open: opened.get(name) ?? !pass },
    element(
      "summary",
      { title: meaning, onclick: () => opened.set(name, !details.open) },
      element("span", {}, icon(pass ? "check" : "close"), sentence(name)),
      figure(value),
      figure(limit),
    ),
    element("p.meaning", {}, meaning),
    element("p.remedy", {}, remedy),
    Number.isInteger(frame) && link(),
  );
  return details;
}

/** @type {(clip: string, frame: number) => void} */
function showFrame(clip, frame) {
  destination = { clip, frame };
  update({ tab: "clip", playing: false });
  if (!state.row.clips.some(({ name }) => name === clip)) selectOwnerOf(clip);
  arrive();
}

function arrive() {
  const clip = destination && state.row?.clips.find(({ name }) => name === destination.clip);
  if (clip)
    update({
      frame: timelineOf(state.row).stepOf(clip, Math.min(destination.frame, clip.durations.length - 1)),
      phase: 0,
    });
  if (clip || state.row?.id === state.selected) destination = null;
}

function selectOwnerOf(clip) {
  const row = state.rows.findLast(({ names }) => names.includes(clip));
  if (row) select(row.id);
}

const failedClips = () =>
  Object.keys(state.atlas?.gate.clips ?? {}).filter((name) => !state.atlas.gate.clips[name].pass);

/** Each click goes to the next row that fails. */
function selectFailure() {
  const failed = failedClips();
  const last = failed.findLastIndex((name) => state.row?.names.includes(name));
  if (failed.length > 0) selectOwnerOf(failed[(last + 1) % failed.length]);
  byId("gate").open = true;
}

function showSummary() {
  const summary = byId("gate-summary");
  if (state.judging || !state.atlas) return summary.replaceChildren(state.judging ? "Judging…" : "Not baked");
  const { gate, pages } = state.atlas;
  const failed = failedClips().length;
  const facts = [
    failed > 0 && `${plural(failed, "clip")} failed`,
    plural(pages.length, "page"),
    memory(sum(pages.map(({ bytes }) => bytes))),
  ];
  summary.title = failed > 0 ? "Go to the next clip that failed" : "";
  summary.replaceChildren(
    verdictBadge({ pass: gate.pass, stale: isAtlasStale() }),
    facts.filter(Boolean).join(" · "),
  );
}
