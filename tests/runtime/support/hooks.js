// Lets Node import the runtime as Cocos Creator would: TypeScript, with no extensions, and `cc` supplied.

import { readFile } from "node:fs/promises";
import { transform } from "esbuild";

const STAND_IN_ENGINE = new URL("cc.js", import.meta.url).href;
const TSCONFIG = new URL("../../../tsconfig.json", import.meta.url);

export function resolve(specifier, context, next) {
  if (specifier === "cc") return next(STAND_IN_ENGINE, context);
  return next(context.parentURL?.endsWith(".ts") ? `${specifier}.ts` : specifier, context);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const { code } = await transform(await readFile(new URL(url), "utf8"), {
    loader: "ts",
    sourcefile: url,
    tsconfigRaw: await readFile(TSCONFIG, "utf8"),
  });
  return { format: "module", source: code, shortCircuit: true };
}
