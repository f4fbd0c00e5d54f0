// Serves a baked project to a page, and runs the `*.page.js` modules of this folder there.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { transform } from "esbuild";
import { openPage } from "../support/chromium.js";
import { Project, REPOSITORY } from "../support/project.js";

const TYPES = { ".js": "text/javascript", ".mjs": "text/javascript", ".png": "image/png" };
const imports = {
  cc: "/stand-in/cc.js",
  phaser: "/modules/phaser/dist/phaser.esm.min.js",
  "pixi.js": "/modules/pixi.js/dist/pixi.min.mjs",
  three: "/modules/three/build/three.module.js",
  "three/addons/": "/modules/three/examples/jsm/",
};
const HOME = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script><body>`;

/** A path with no extension is a script of the Cocos runtime, as its own imports name them. */
async function contentOf(path) {
  if (extname(path)) return { type: TYPES[extname(path)] ?? "text/plain", body: await readFile(path) };
  const tsconfigRaw = await readFile(join(REPOSITORY, "tsconfig.json"), "utf8");
  const { code } = await transform(await readFile(`${path}.ts`, "utf8"), { loader: "ts", tsconfigRaw });
  return { type: TYPES[".js"], body: code };
}

/**
 * Bakes `recipe` in a project that is removed with the test.
 * @param {import("node:test").TestContext} test
 * @param {Record<string, string | Uint8Array>} [files] What the recipe refers to.
 */
export async function bake(test, recipe, files) {
  const project = new Project({ "vfxbake.json": JSON.stringify(recipe), ...files });
  test.after(() => project.remove());
  await project.run("bake", "--backend", "cpu");
  return project;
}

/**
 * Opens a page that has the project's output at `/out/`.
 * @returns {Promise<(argument: object) => Promise<any>>} Calls the default export of `NAME.page.js`.
 */
export async function openModule(test, browser, project, name) {
  const folders = {
    out: project.path("out"),
    modules: join(REPOSITORY, "node_modules"),
    engines: join(REPOSITORY, "tests/browser/engines"),
    // Not the export's copy, which is only as new as the binary.
    runtime: join(REPOSITORY, "runtime/cocos"),
    "stand-in": join(REPOSITORY, "tests/runtime/support"),
  };
  const server = createServer(async (request, response) => {
    const [, folder, ...path] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    try {
      const { type, body } = folder
        ? await contentOf(join(folders[folder], ...path))
        : { type: "text/html", body: HOME };
      response.setHeader("Content-Type", type);
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());

  const page = await openPage(test, browser);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const call = async ([url, argument]) => (await import(url)).default(argument);
  return (argument) => page.evaluate(call, [`/engines/${name}.page.js`, argument]);
}
