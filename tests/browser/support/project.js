// A project in a temporary folder, and the vfxbake binary run on it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const BINARY = resolve(process.env.VFXBAKE ?? join(REPOSITORY, "target/debug/vfxbake"));
/** The reference data. */
export const DATA = join(process.env.VFXBAKE_DATA ?? join(REPOSITORY, "../shared"), "data");

export class Project {
  #root = mkdtempSync(join(tmpdir(), "vfxbake-browser-"));
  folder = join(this.#root, "project");
  #options = { cwd: this.folder, env: { ...process.env, VFXBAKE_CACHE: join(this.#root, "cache") } };
  /** @type {Set<import("node:child_process").ChildProcess>} */
  #running = new Set();

  /** @param {Record<string, string | Uint8Array>} [files] By path within the project. */
  constructor(files = {}) {
    mkdirSync(this.folder);
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  /** @param {string} name */
  path(name) {
    return join(this.folder, name);
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  /**
   * The baked `out/NAME.json`, with `pageSizes` even where they are all alike.
   * @param {string} name
   */
  manifest(name) {
    const manifest = JSON.parse(this.read(`out/${name}.json`));
    return {
      pageSizes: manifest.pages.map(() => [manifest.textureWidth, manifest.textureHeight]),
      ...manifest,
    };
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} content
   */
  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  /**
   * Runs a command in the project's folder, and rejects if it fails.
   * @param {...string} words
   * @returns {Promise<any>} What it prints with `--json`.
   */
  async run(...words) {
    const { stdout } = await promisify(execFile)(BINARY, [...words, "--json"], this.#options);
    return JSON.parse(stdout);
  }

  /**
   * Starts a command that keeps running, such as `studio`.
   * @param {...string} words
   * @returns {Promise<any>} The first line that it prints with `--json`.
   */
  async start(...words) {
    const stdio = ["ignore", "pipe", "inherit"];
    const child = spawn(BINARY, [...words, "--json"], { ...this.#options, stdio });
    await once(child, "spawn");
    this.#running.add(child);
    child.on("exit", () => this.#running.delete(child));
    for await (const line of createInterface(child.stdout)) return JSON.parse(line);
    throw new Error(`vfxbake ${words.join(" ")} printed nothing`);
  }

  /** Ends whatever `start` began. */
  async stop() {
    await Promise.all(Array.from(this.#running, (child) => child.kill() && once(child, "exit")));
  }

  async remove() {
    await this.stop();
    rmSync(this.#root, { recursive: true });
  }
}
