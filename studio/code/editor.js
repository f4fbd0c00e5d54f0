// The shader editor's panel. It follows the selected row, and the stage follows each save.

import * as api from "../api.js";
import { byId, element } from "../dom.js";
import { fileName, folderOf, stemOf } from "../format.js";
import { announce, complain } from "../notices.js";
import { problemItem } from "../panels/problem-item.js";
import { askForName } from "../panels/question.js";
import * as draft from "../project/draft.js";
import { valueAt } from "../project/edits.js";
import { restructure } from "../project/sync.js";
import { state, update, watch } from "../state.js";
import { isBehind, isUnsaved, readShader, startBuffers, takeFile } from "./buffers.js";
import { CodeView } from "./code-view.js";

/**
 * @typedef {import("./buffers.js").Buffer} Buffer
 * @typedef {import("../project/edits.js").Path} Path
 */

/** How long typing must pause before the text is checked. */
const REST_MS = 250;

/** @type {Promise<CodeView> | undefined} */
let loading;
/** @type {CodeView | undefined} */
let view;
/** @type {{site?: Path, effect: string, row?: string} | null} `site` is the `effect` key that names it, if one does. */
let subject = null;
/** @type {{buffer?: Buffer, text?: string, generation?: number}} */
let checked = {};
let restTimer;

export function startEditor() {
  startBuffers();
  watch(["shader", "shaderEdits"], show);
  watch(["row", "edits"], followRow);
  watch(["generation"], () => subject && open(subject));
}

/** @returns {Path | undefined} The first `effect` key of the selected row. */
export function firstShader() {
  if (!state.row || !state.project) return undefined;
  const owners = [state.row.path, state.row.path.slice(0, 2)];
  const sites = owners.flatMap((path) =>
    [[], ["layers", 0], ["layers", 1], ["filters", 0]].map((part) => [...path, ...part, "effect"]),
  );
  return sites.find((site) => typeof valueAt(draft.recipe(), site) === "string");
}

/** @param {Path} site An `effect` key. */
export const editShader = (site) => open({ site, effect: valueAt(draft.recipe(), site) });

/** @param {Buffer} buffer */
export const editBuffer = (buffer) => buffer === state.shader || open({ effect: buffer.name });

export function closeEditor() {
  subject = null;
  update({ shader: null });
}

/** @param {api.Problem} problem */
export async function showProblemInEditor(problem) {
  // A problem names its file as the server found it, and the recipe's paths start at the recipe.
  const folder = folderOf(state.project.file);
  const effect = problem.file.startsWith(folder) ? problem.file.slice(folder.length) : problem.file;
  if (effect !== state.shader?.name) await open({ effect });
  view?.goTo(problem);
}

async function open(wanted) {
  const request = (subject = { row: state.row?.id, ...wanted });
  try {
    const [loaded, buffer] = await Promise.all([(loading ??= CodeView.load()), readShader(wanted.effect)]);
    view = loaded;
    if (request === subject) update({ shader: buffer });
  } catch ({ message }) {
    if (!view) loading = undefined;
    complain(`${wanted.effect} cannot be opened: ${message}`);
  }
}

function followRow() {
  if (!subject) return;
  const site = subject.row === state.row?.id ? subject.site : firstShader();
  const effect = site && valueAt(draft.recipe(), site);
  if (typeof effect === "string" && (effect !== subject.effect || site !== subject.site)) editShader(site);
  else if (typeof effect !== "string") subject.site = undefined;
}

function show() {
  const buffer = state.shader;
  byId("editor").hidden = !buffer;
  document.body.classList.toggle("editing", Boolean(buffer));
  if (!buffer) return;
  view.show(buffer);
  byId("editor-name").textContent = buffer.name;
  byId("editor-name").className = isUnsaved(buffer) ? "unsaved" : "";
  showBanner(buffer);

  if (checked.buffer !== buffer) byId("editor-problems").replaceChildren();
  if (checked.buffer === buffer && checked.text === buffer.text && checked.generation === state.generation)
    return;
  checked = { buffer, text: buffer.text, generation: state.generation };
  clearTimeout(restTimer);
  if (buffer.writable) restTimer = setTimeout(check, REST_MS, checked);
}

/** @param {Buffer} buffer */
function showBanner(buffer) {
  const button = (label, onclick) => element("button.action", { onclick }, label);
  const parts = isBehind(buffer)
    ? [
        "The file has changed on disk, so your text cannot be saved over it.",
        button("Take the file's text", () => takeFile(buffer)),
        button("Save mine as a copy", copy),
      ]
    : !buffer.writable && [
        buffer.builtIn ? "A built-in effect is read-only." : "This file is read-only here.",
        button("Make my own copy", copy),
      ];
  const banner = byId("editor-banner");
  const id = parts ? `${buffer.name} ${parts[0]}` : "";
  if (banner.dataset.id !== id)
    banner.replaceChildren(...(parts ? [element("p", {}, parts[0]), ...parts.slice(1)] : []));
  banner.dataset.id = id;
}

async function check(request) {
  const { buffer, text } = request;
  const { problems } = await api.checkShader(buffer.name, text).catch((failure) => failure);
  if (request !== checked) return;
  const isHere = ({ file, line }) => line && fileName(file ?? buffer.name) === fileName(buffer.name);
  view.mark(buffer, problems.filter(isHere));
  const lead = (problem) =>
    isHere(problem) ? view.goTo(problem) : problem.file && showProblemInEditor(problem);
  byId("editor-problems").replaceChildren(...problems.map((problem) => problemItem(problem, lead)));
}

/** Writes the text to a new file, and makes the recipe use that. It stays beside its original, for its includes. */
async function copy() {
  const [buffer, { site }] = [state.shader, subject];
  const isOwn = buffer.writable;
  const folder = isOwn ? folderOf(buffer.name) : "effects/";
  const extension = buffer.name.match(/\.\w+$/)?.[0] ?? ".wgsl";
  const objection = (name) =>
    /^[\p{L}\p{N}][\p{L}\p{N}_ -]*$/u.test(name) ? undefined : "Use letters, digits, _ and -.";
  let [name, text] = [
    `my_${stemOf(buffer.name)}`,
    `It goes in ${folder || "the recipe's folder"}, as a ${extension} file.`,
  ];
  while (
    (name = await askForName({ title: "Name your copy", text, name, objection, verb: "Make the copy" }))
  ) {
    const path = folder + name + extension;
    const { message } = await api.saveShader(path, buffer.text, null).catch((failure) => failure);
    text = `${path} was not written: ${message}`;
    if (message) continue;
    takeFile(buffer);
    announce(`Wrote ${path}`);
    return site ? restructure([{ path: site, value: path }]) : open({ effect: path });
  }
}
