// The dialog for a short question.

import { ask, byId } from "../dom.js";

/** @typedef {{title: string, text?: string, verb: string}} Question */

const input = byId("question-name");
const button = byId("question-yes");

/** @type {(question: Question, hasName: boolean) => Promise<boolean>} */
async function show({ title, text = "", verb }, hasName) {
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  button.textContent = verb;
  input.hidden = !hasName;
  const answer = ask("question");
  if (hasName) input.select();
  return (await answer) === "yes";
}

/** @type {(question: Question) => Promise<boolean>} */
export function confirmWith(question) {
  showObjection(undefined);
  return show(question, false);
}

/**
 * @param {Question & {name: string, objection: (name: string) => string | undefined}} question
 * @returns {Promise<string | null>}
 */
export async function askForName({ name, objection, ...question }) {
  input.value = name;
  input.oninput = () => showObjection(objection(input.value.trim()));
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button.click();
  };
  input.oninput();
  return (await show(question, true)) ? input.value.trim() : null;
}

function showObjection(text) {
  byId("question-objection").textContent = text ?? "";
  button.disabled = text !== undefined;
}
