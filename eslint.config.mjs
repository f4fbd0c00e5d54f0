import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["target/", "**/out/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["*.mjs", "benches/**", "tests/**"], languageOptions: { globals: globals.node } },
  // Browser tests run in Node, and hand functions and modules to the page.
  { files: ["studio/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["runtime/**/*.ts", "tests/compat/*/game.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
);
