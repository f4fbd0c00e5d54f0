// The title bar and the status bar.

import { byId } from "../dom.js";
import { plural } from "../format.js";
import * as draft from "../project/draft.js";
import { state, update, watch } from "../state.js";

const NOTICE_MS = 8000;

let noticeTimer;

export function startStatus() {
  watch(["project", "edits"], showDraft);
  watch(["baking"], showBaking);
  watch(["notice"], showNotice);
  watch(["online"], () => (byId("offline").hidden = state.online));
  watch(["tab"], () => (document.body.dataset.tab = state.tab));
  byId("speed").onchange = ({ target }) => {
    update({ speed: target.value });
    target.blur();
  };
  addEventListener("beforeunload", (event) => draft.isDirty() && event.preventDefault());
}

function showDraft() {
  const { project, edits } = state;
  if (!project) return;
  const name = project.file.split(/[/\\]/).at(-1);
  const clashes = draft.clashCount();
  const unsaved = [
    plural(edits.length, "unsaved edit"),
    draft.isBehind() && "the file has changed on disk",
    clashes > 0 && `${clashes} ${clashes === 1 ? "clash" : "clashes"}`,
  ]
    .filter(Boolean)
    .join(" · ");
  document.title = `${draft.isDirty() ? "• " : ""}${name} – vfxbake studio`;
  Object.assign(byId("file"), { textContent: name, title: project.file });
  byId("unsaved").textContent = draft.isDirty() ? unsaved : "";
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
