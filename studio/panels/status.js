// The title bar and the status bar.

import { byId } from "../dom.js";
import { unsavedShaders } from "../code/buffers.js";
import { fileName, plural } from "../format.js";
import * as draft from "../project/draft.js";
import { state, update, watch } from "../state.js";

const NOTICE_MS = 8000;

let noticeTimer;

export function startStatus() {
  watch(["project", "edits", "shaderEdits"], showDraft);
  watch(["baking"], showBaking);
  watch(["notice"], showNotice);
  watch(["online"], () => (byId("offline").hidden = state.online));
  watch(["tab"], () => (document.body.dataset.tab = state.tab));
  watch(
    ["problems", "bakeProblems", "shaderEdits"],
    () => state.notice?.holds?.() === false && update({ notice: null }),
  );
  watch(["edits", "selected"], () => state.notice?.failed && !state.notice.holds && update({ notice: null }));
  addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
}

export const hasUnsavedWork = () => draft.isDirty() || unsavedShaders().length > 0;

function showDraft() {
  const { project, edits } = state;
  if (!project) return;
  const name = fileName(project.file);
  const clashes = draft.clashCount();
  const unsaved = [
    edits.length > 0 && plural(edits.length, "unsaved edit"),
    unsavedShaders().length > 0 && plural(unsavedShaders().length, "unsaved shader"),
    draft.isBehind() && "the file has changed on disk",
    clashes > 0 && `${clashes} ${clashes === 1 ? "clash" : "clashes"}`,
  ]
    .filter(Boolean)
    .join(" · ");
  document.title = `${hasUnsavedWork() ? "• " : ""}${name} – vfxbake studio`;
  Object.assign(byId("file"), { textContent: name, title: project.file });
  byId("unsaved").textContent = unsaved;
}

function showBaking() {
  const { unit = "", done = 0, total = 0 } = state.baking ?? {};
  byId("baking").hidden = !state.baking;
  byId("baking-text").textContent = total > 0 ? `${done} / ${total} ${unit}` : "Starting…";
  byId("baking-bar").value = total > 0 ? done / total : 0;
}

function showNotice() {
  const { text = "", failed } = state.notice ?? {};
  Object.assign(byId("notice"), { textContent: text, title: text, className: failed ? "error" : "" });
  clearTimeout(noticeTimer);
  if (text && !failed) noticeTimer = setTimeout(() => update({ notice: null }), NOTICE_MS);
}
