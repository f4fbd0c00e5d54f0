// The studio, driven as an artist would drive it: a real server, a real browser, and files on disk.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { PNG } from "pngjs";
import { launchChromium, openPage, PATIENCE_MS } from "./chromium.js";
import { Project, REPOSITORY } from "./project.js";

export const SIDE = 32;

/** With no GPU, drawing a large page with moving thumbnails is most of the cost. */
const LIGHT_ON_THE_MACHINE = { viewport: { width: 1100, height: 640 }, reducedMotion: "reduce" };

export const DISC = `//! A disc that drifts to the right.
struct Params {
    /// @default 0.2 @range 0..0.4
    radius: f32,
    /// @default #ff8030 @color
    tint: vec3f,
}

fn effect(px: Pixel, p: Params) -> Sample {
    let d = length(px.uv - vec2f(0.45 + 0.1 * px.t, 0.5)) - p.radius;
    var s = fx_paint(p.tint * px.uv.y, fx_fill(d, px.aa), fx_dome(d, 0.2));
    s.emissive = vec3f(0.0, 0.0, 0.3 * px.uv.x * s.alpha);
    return s;
}
`;

export const RECIPE = `{
  // The layout here is odd on purpose.
  "name": "test",   "frame": [${SIDE}, ${SIDE}], "frames": 3, "depth": 0.050,
  "clips": {
    "first": { "effect": "disc", "params": { "radius": 0.25 /* not too big */ } },
    "second": { "effect": "disc" }, // the spare
  },
}
`;

/** Files with a recipe of small clips, and `keys` in it. */
export const recipeWith = (keys) => ({
  "vfxbake.json": JSON.stringify({ name: "test", frame: [SIDE, SIDE], frames: 3, formats: ["png"], ...keys }),
});

/** Gives a project the `actors` template's models, under `cast/`. */
export const withCast = (project) => project.run("init", "cast", "--template", "actors");

export const channel = (pixels, index) => pixels.filter((_, i) => i % 4 === index);

let browser;
before(async () => (browser = await launchChromium({ webgl: false })));
after(() => browser?.close());

/** Serves the page from `studio/` under the server's own headers, so that an edit needs no build. */
async function serveFromDisk(page, url) {
  const { headers } = await fetch(url);
  await page.route(
    ({ pathname }) => !/^\/(api|editor)\//.test(pathname),
    (route) =>
      route.fulfill({
        path: join(REPOSITORY, "studio", route.request().url().slice(url.length) || "index.html"),
        headers: { "content-security-policy": headers.get("content-security-policy") },
      }),
  );
}

/** The page, and what an artist does and sees on it. */
export class Studio {
  /** @param {(project: Project) => unknown} [prepare] Runs before the server starts. */
  static async visit(t, files = {}, prepare) {
    const project = new Project({ "vfxbake.json": RECIPE, "effects/disc.wgsl": DISC, ...files });
    t.after(() => project.remove());
    await prepare?.(project);
    const { url } = await project.start("studio", "--port", "0", "--backend", "cpu");
    const studio = new Studio(project, await openPage(t, browser, LIGHT_ON_THE_MACHINE));
    const requested = [];
    studio.page.on("request", (request) => requested.push(request.url()));
    const isOwn = (address) => address.startsWith("data:") || new URL(address).origin === new URL(url).origin;
    t.after(() =>
      assert.deepEqual(
        requested.filter((address) => !isOwn(address)),
        [],
        "the page needs no network",
      ),
    );
    if (process.env.STUDIO_FROM_DISK) await serveFromDisk(studio.page, url);
    await studio.page.goto(url);
    return studio;
  }

  /** Paused on the first frame of the first clip, at actual size. */
  static async open(t, files, prepare) {
    const studio = await Studio.visit(t, files, prepare);
    await studio.rewind();
    return studio;
  }

  constructor(project, page) {
    this.project = project;
    this.page = page;
  }

  /** Waits until the stage has all that it is going to get. */
  async settle() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator('#stage[aria-busy="false"]').waitFor();
  }

  async rewind() {
    await this.settle();
    await this.page.evaluate(() => document.activeElement.blur());
    await this.press("Home", "0");
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name, scope = this.page) {
    return scope.getByRole("button", { name, exact: true }).click();
  }

  /** One part of the property panel. */
  section(name) {
    return this.page.getByRole("group", { name, exact: true });
  }

  box(label, scope = this.page) {
    return scope.locator(`input[aria-label="${label}"]:not([type=range], [type=color], [type=checkbox])`);
  }

  async type(label, text, scope) {
    await this.box(label, scope).selectText();
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  choose(label, option, scope = this.page) {
    return scope.getByRole("combobox", { name: label, exact: true }).selectOption({ label: option });
  }

  /** The captions of a menu's options. */
  optionsOf(label, scope = this.page) {
    const menu = scope.getByRole("combobox", { name: label, exact: true });
    return menu.locator("option:not([hidden])").allTextContents();
  }

  /** Opens a folded section of the property panel. */
  unfold(title) {
    return this.section(title).locator("summary .title").click();
  }

  async select(name) {
    await this.page.locator("#rows .name").getByText(name, { exact: true }).click();
    await this.settle();
  }

  /** Takes something from the finder, which is open. */
  async pick(name, shelf) {
    if (shelf) await this.click(shelf);
    await this.box("Search").fill(name);
    await this.page.locator("#finder strong").getByText(name, { exact: true }).click();
    await this.page.locator("#finder-results:empty").waitFor({ state: "attached" });
  }

  /** Drags between two points, each in pixels from the middle of something. */
  async drag(locator, from, to) {
    await locator.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await locator.boundingBox();
    const moveTo = ([right, down], steps) =>
      this.page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps });
    await moveTo(from, 1);
    await this.page.mouse.down();
    await moveTo(to, 2);
    await this.page.mouse.up();
  }

  /** Waits until the page has an element with that text. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** Waits until the list shows just these names. */
  lists(...names) {
    const isListed = (wanted) =>
      JSON.stringify(Array.from(document.querySelectorAll("#rows .name"), (name) => name.textContent)) ===
      wanted;
    return this.page.waitForFunction(isListed, JSON.stringify(names));
  }

  /** @returns {Promise<string>} The recipe's text. */
  async save() {
    await this.click("Save");
    await this.page.locator("#unsaved:empty").waitFor({ state: "attached" });
    return this.project.read("vfxbake.json");
  }

  /** @returns {Promise<any>} The recipe, once it is saved. */
  async saved() {
    await this.save();
    return this.recipe();
  }

  /** The recipe on disk, which must be plain JSON. */
  recipe() {
    return JSON.parse(this.project.read("vfxbake.json"));
  }

  /** Saves and bakes, and waits for the gate. */
  async bake() {
    const answer = this.page.waitForResponse("**/api/bake");
    await this.click("Bake");
    assert.ok((await answer).ok(), await (await answer).text());
    await this.page.locator("#baking").waitFor({ state: "hidden" });
  }

  /** The RGBA of a square on the stage, once nothing more is on its way. `shift` moves it from the middle. */
  async pixels(shift = [0, 0], side = SIDE) {
    await this.settle();
    const read = (stage, { shift, side }) => {
      const [x, y] = [stage.width, stage.height].map((length, axis) =>
        Math.round((length - side) / 2 + shift[axis]),
      );
      return Array.from(stage.getContext("2d").getImageData(x, y, side, side).data);
    };
    return this.page.locator("#stage").evaluate(read, { shift, side });
  }

  async changesFrom(pixels) {
    const deadline = Date.now() + PATIENCE_MS;
    while (isDeepStrictEqual(await this.pixels(), pixels)) {
      assert.ok(Date.now() < deadline, "the picture never changed");
    }
  }

  /** The RGBA of one frame in the baked files. */
  baked(clip, { index = 0, map = "albedo", atlas = "test" } = {}) {
    const { clips, pages } = this.project.manifest(atlas);
    const { x, y, w, h, page } = clips[clip].frames[index];
    const [file, frame] = [
      this.project.path(`out/${pages[page][map].png}`),
      new PNG({ width: w, height: h }),
    ];
    PNG.bitblt(PNG.sync.read(readFileSync(file)), frame, x, y, w, h);
    return Array.from(frame.data);
  }

  /** Checks that the baked frame has the outline of the one on the stage, which must be alone there. */
  async assertBakedAsShown(clip, shift) {
    await this.rewind();
    await this.click("Alpha");
    assert.deepEqual(channel(this.baked(clip), 3), channel(await this.pixels(shift), 0));
  }

  /**
   * Holds back the requests for frames that pass `test`.
   * @returns {Promise<() => void>} Lets them go.
   */
  async holdFrames(test) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await this.page.route("**/api/frames", async (route) => {
      if (test(route.request().postDataJSON())) await released;
      await route.continue();
    });
    return release;
  }
}
