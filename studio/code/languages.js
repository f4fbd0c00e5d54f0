// Teaches Monaco the colours of WGSL and GLSL, and the names of the `fx_` library.

import * as api from "../api.js";
import { theme } from "../dom.js";

const CONTROL = "break case continue default discard else false for if return switch true while";
const KEYWORDS = {
  wgsl: `${CONTROL} alias const const_assert continuing fn let loop struct var`,
  glsl: `${CONTROL} const do highp in inout lowp mediump out precision struct uniform`,
};
const TYPES = {
  wgsl: /(?:bool|[fiu]32|array|ptr|vec[234][fiu]?|mat[234]x[234]f?|(?:fx_)?[A-Z][a-z]\w*)\b/,
  glsl: /(?:void|bool|u?int|float|[biu]?vec[234]|mat[234](?:x[234])?|sampler\w+)\b/,
};
const COLORS = {
  keyword: "c792ea",
  type: "6cc7d9",
  number: "f2a33c",
  comment: "7c8290",
  tag: "62c98d",
  function: "82aaff",
};

/** @type {(name: string) => string} */
export const languageOf = (name) => (/\.(glsl|frag)$/i.test(name) ? "glsl" : "wgsl");

const grammarOf = (language) => ({
  keywords: KEYWORDS[language].split(" "),
  tokenizer: {
    root: [
      [/\/\/[!/]/, "comment", "@documentation"],
      [/\/\/.*/, "comment"],
      [/\/\*/, "comment", "@comment"],
      [/^\s*#\w+/, "keyword"],
      [TYPES[language], "type"],
      [/[a-zA-Z_]\w*(?=\()/, { cases: { "@keywords": "keyword", "@default": "function" } }],
      [/[a-zA-Z_]\w*/, { cases: { "@keywords": "keyword", "@default": "" } }],
      [/0x[\da-fA-F]+u?|\d*\.?\d+\.?(?:e[+-]?\d+)?[fiu]?/, "number"],
    ],
    documentation: [
      [/^/, "", "@pop"],
      [/@\w+/, "tag"],
      [/[^@]+|@/, "comment"],
    ],
    comment: [
      [/\*\//, "comment", "@pop"],
      [/[^*]+|\*/, "comment"],
    ],
  },
});

/** @param {any} monaco */
export async function teach({ editor, languages }) {
  for (const id of Object.keys(KEYWORDS)) {
    languages.register({ id });
    languages.setMonarchTokensProvider(id, grammarOf(id));
    const brackets = ["{}", "[]", "()"].map((pair) => [...pair]);
    const autoClosingPairs = brackets.map(([open, close]) => ({ open, close }));
    languages.setLanguageConfiguration(id, { comments: { lineComment: "//" }, brackets, autoClosingPairs });
  }
  const [background, foreground] = ["well", "text"].map(theme);
  editor.defineTheme("studio", {
    base: "vs-dark",
    inherit: true,
    rules: Object.entries(COLORS).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      "editor.background": background,
      "editor.foreground": foreground,
      "editorWidget.background": theme("panel"),
    },
  });

  const { names } = await api.library();
  const { Function: call, Struct: struct, Constant: constant } = languages.CompletionItemKind;
  const kindOf = (signature) =>
    signature.startsWith("struct") ? struct : signature.includes("(") ? call : constant;
  languages.registerCompletionItemProvider("wgsl", {
    provideCompletionItems(model, position) {
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const range = {
        startLineNumber: position.lineNumber,
        endLineNumber: position.lineNumber,
        startColumn,
        endColumn,
      };
      const suggestions = names.map(({ name, signature, description }) => ({
        label: name,
        insertText: name,
        kind: kindOf(signature),
        detail: signature,
        documentation: description,
        range,
      }));
      return { suggestions };
    },
  });
  languages.registerHoverProvider("wgsl", {
    provideHover(model, position) {
      const entry = names.find(({ name }) => name === model.getWordAtPosition(position)?.word);
      return (
        entry && {
          contents: [{ value: ["```wgsl", entry.signature, "```"].join("\n") }, { value: entry.description }],
        }
      );
    },
  });
}
