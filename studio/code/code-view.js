// Monaco, showing one buffer at a time. It is large, so it is loaded only when the editor is first opened.

import { byId, theme } from "../dom.js";
import { setText } from "./buffers.js";
import { languageOf, teach } from "./languages.js";

/** @typedef {import("./buffers.js").Buffer} Buffer */

const LIBRARY = "/editor/monaco.js";
/** Monaco's numbers for them. */
const SEVERITIES = { error: 8, warning: 4, note: 2 };

export class CodeView {
  #monaco;
  #editor;
  /** @type {Map<Buffer, any>} Each keeps its own history of undo. */
  #models = new Map();

  static async load() {
    const { monaco } = await import(LIBRARY);
    await teach(monaco);
    return new CodeView(monaco);
  }

  constructor(monaco) {
    this.#monaco = monaco;
    this.#editor = monaco.editor.create(byId("code"), {
      model: null,
      theme: "studio",
      ariaLabel: "Shader",
      automaticLayout: true,
      fixedOverflowWidgets: true,
      fontFamily: theme("mono"),
      fontSize: 12,
      lineNumbersMinChars: 3,
      minimap: { enabled: false },
      padding: { top: 8 },
      scrollBeyondLastLine: false,
      stickyScroll: { enabled: false },
      wordWrap: "on",
      wrappingIndent: "indent",
    });
  }

  /** @param {Buffer} buffer */
  show(buffer) {
    if (!this.#models.has(buffer)) {
      const model = this.#monaco.editor.createModel(buffer.text, languageOf(buffer.name));
      model.onDidChangeContent(
        () => model.getValue() !== withEnds(buffer.text, model) && setText(buffer, model.getValue()),
      );
      this.#models.set(buffer, model);
    }
    const model = this.#models.get(buffer);
    if (this.#editor.getModel() !== model) this.#editor.setModel(model);
    this.#editor.updateOptions({ readOnly: !buffer.writable });
    if (model.getValue() === withEnds(buffer.text, model)) return;
    // As an edit, so that undo brings back what the file replaced.
    model.pushStackElement();
    model.pushEditOperations([], [{ range: model.getFullModelRange(), text: buffer.text }], () => null);
    model.pushStackElement();
  }

  /** @type {(buffer: Buffer, problems: import("../api.js").Problem[]) => void} */
  mark(buffer, problems) {
    const model = this.#models.get(buffer);
    /** @param {import("../api.js").Problem} problem */
    const marker = ({ severity, message, hint, line, column = 1 }) => {
      const start = model.validatePosition({ lineNumber: line, column });
      return {
        severity: SEVERITIES[severity],
        message: [message, hint].filter(Boolean).join("\n"),
        startLineNumber: start.lineNumber,
        endLineNumber: start.lineNumber,
        startColumn: start.column,
        endColumn: Math.max(model.getWordAtPosition(start)?.endColumn ?? 0, start.column + 1),
      };
    };
    this.#monaco.editor.setModelMarkers(model, "vfxbake", problems.map(marker));
  }

  /** @param {{line?: number, column?: number}} place */
  goTo({ line = 1, column = 1 }) {
    this.#editor.setPosition({ lineNumber: line, column });
    this.#editor.revealLineInCenterIfOutsideViewport(line);
    this.#editor.focus();
  }
}

/** Monaco gives every line one ending, which is no edit. */
const withEnds = (text, model) => text.replace(/\r\n?|\n/g, model.getEOL());
