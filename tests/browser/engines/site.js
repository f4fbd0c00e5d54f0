// Serves a baked project to a page, and runs the `*.page.js` modules of this folder there.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { openPage } from "../support/chromium.js";
import { Project, REPOSITORY } from "../support/project.js";

const TYPES = { ".js": "text/javascript", ".mjs": "text/javascript", ".png": "image/png" };
const imports = {
  phaser: "/modules/phaser/dist/phaser.esm.min.js",
  "pixi.js": "/modules/pixi.js/dist/pixi.min.mjs",
  three: "/modules/three/build/three.module.js",
  "three/addons/": "/modules/three/examples/jsm/",
};
const HOME = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script><body>`;

/**
 * Bakes `recipe` in a project that is removed with the test.
 * @param {import("node:test").TestContext} test
 * @param {Record<string, string>} [files] What the recipe refers to.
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
  };
  const server = createServer(async (request, response) => {
    const [, folder, ...path] = new URL(request.url, "http://127.0.0.1").pathname.split("/");
    try {
      const body = folder ? await readFile(join(folders[folder], ...path)) : HOME;
      response.setHeader(
        "Content-Type",
        folder ? (TYPES[extname(path.at(-1))] ?? "text/plain") : "text/html",
      );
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
