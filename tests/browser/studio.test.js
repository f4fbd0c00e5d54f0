// The studio, driven as an artist would drive it: a real server, a real browser, and files on disk.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { launchChromium, openPage, PATIENCE_MS } from "./support/chromium.js";
import { Project } from "./support/project.js";

const SIDE = 32;

/** With no GPU, drawing a large page with moving thumbnails is most of the cost. */
const LIGHT_ON_THE_MACHINE = { viewport: { width: 1100, height: 640 }, reducedMotion: "reduce" };

const DISC = `//! A disc that drifts to the right.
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

const RECIPE = `{
  // The layout here is odd on purpose.
  "name": "test",   "frame": [${SIDE}, ${SIDE}], "frames": 3, "depth": 0.050,
  "clips": {
    "first": { "effect": "disc", "params": { "radius": 0.25 /* not too big */ } },
    "second": { "effect": "disc" }, // the spare
  },
}
`;

let browser;
before(async () => (browser = await launchChromium({ webgl: false })));
after(() => browser?.close());

/** The page, and what an artist does and sees on it. */
class Studio {
  static async visit(t, files = {}) {
    const project = new Project({ "vfxbake.json": RECIPE, "effects/disc.wgsl": DISC, ...files });
    t.after(() => project.remove());
    const { url } = await project.start("studio", "--port", "0", "--backend", "cpu");
    const studio = new Studio(project, await openPage(t, browser, LIGHT_ON_THE_MACHINE));
    await studio.page.goto(url);
    return studio;
  }

  /** Paused on the first frame of the first clip, at actual size. */
  static async open(t, files) {
    const studio = await Studio.visit(t, files);
    await studio.page.locator('#stage[aria-busy="false"]').waitFor();
    await studio.press("Home", "0");
    return studio;
  }

  constructor(project, page) {
    this.project = project;
    this.page = page;
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async type(label, text) {
    await this.page.locator(`input[aria-label="${label}"]:not([type=range], [type=color])`).selectText();
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  /** Waits until the page has an element with that text. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).waitFor();
  }

  /** Waits until the list shows just these names. */
  lists(...names) {
    const isListed = (wanted) =>
      JSON.stringify(Array.from(document.querySelectorAll("#rows .name"), (name) => name.textContent)) ===
      wanted;
    return this.page.waitForFunction(isListed, JSON.stringify(names));
  }

  async save() {
    await this.click("Save");
    await this.page.locator("#unsaved:empty").waitFor({ state: "attached" });
    return this.project.read("vfxbake.json");
  }

  /** The RGBA of the frame in the middle of the stage, once nothing more is on its way. */
  async pixels() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator('#stage[aria-busy="false"]').waitFor();
    return this.page.locator("#stage").evaluate((stage, side) => {
      const [x, y] = [stage.width, stage.height].map((length) => Math.round((length - side) / 2));
      return Array.from(stage.getContext("2d").getImageData(x, y, side, side).data);
    }, SIDE);
  }

  async changesFrom(pixels) {
    const deadline = Date.now() + PATIENCE_MS;
    while (isDeepStrictEqual(await this.pixels(), pixels)) {
      assert.ok(Date.now() < deadline, "the picture never changed");
    }
  }

  /** The RGBA of a rectangle in a PNG file. */
  pixelsIn(file, { x, y, w, h }) {
    const crop = async ([bytes, ...rectangle]) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return Array.from(context.getImageData(...rectangle).data);
    };
    return this.page.evaluate(crop, [Array.from(readFileSync(this.project.path(file))), x, y, w, h]);
  }
}

const channel = (pixels, index) => pixels.filter((_, i) => i % 4 === index);

test("the picture follows a slider, and one undo takes the whole drag back", async (t) => {
  const studio = await Studio.open(t);
  const { page } = studio;
  await studio.click("Alpha");
  const covered = (pixels) => channel(pixels, 0).filter((alpha) => alpha > 127).length;
  const original = await studio.pixels();

  const { x, y, width, height } = await page.getByRole("slider", { name: "Radius" }).boundingBox();
  await page.mouse.move(x + 0.6 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.3 * width, y + height / 2, { steps: 5 });
  assert.ok(covered(await studio.pixels()) < covered(original), "it shrinks before the button is let go");
  await page.mouse.move(x + width + 20, y + height / 2, { steps: 5 });
  await page.mouse.up();
  const area = Math.PI * (0.4 * SIDE) ** 2;
  assert.ok(Math.abs(covered(await studio.pixels()) / area - 1) < 0.05, "the newest value wins");

  await studio.press("Control+z");
  assert.deepEqual(await studio.pixels(), original);
  assert.equal(studio.project.read("vfxbake.json"), RECIPE);
});

test("the light moves, and every frame can be seen at once", async (t) => {
  const studio = await Studio.open(t);
  const original = await studio.pixels();
  const ball = studio.page.locator("#light");
  await ball.click({ position: { x: 45, y: 40 } });
  assert.notDeepEqual(await studio.pixels(), original);
  await ball.dblclick();
  assert.deepEqual(await studio.pixels(), original);

  await studio.click("All frames at once");
  await studio.pixels();
  const stage = studio.page.locator("#stage");
  const { width, height } = await stage.boundingBox();
  await stage.click({ position: { x: width / 2 - 50, y: height / 2 + 50 } });
  await studio.sees("#position", "3 / 3");
});

test("a broken shader shows its line over the last good picture, until it is mended", async (t) => {
  const studio = await Studio.open(t);
  const good = await studio.pixels();

  studio.project.write("effects/disc.wgsl", DISC.replace("- p.radius", "- p.radios"));
  await studio.sees("#stage-errors .place", "disc.wgsl:10:");
  await studio.sees("#stage-errors .message", "radios");
  assert.deepEqual(await studio.pixels(), good);

  studio.project.write("effects/disc.wgsl", DISC.replace("- p.radius", "- 0.5 * p.radius"));
  await studio.changesFrom(good);
  await studio.page.locator("#stage-errors").waitFor({ state: "hidden" });
});

test("a broken recipe shows its line too, and an edit of it refreshes the picture", async (t) => {
  const studio = await Studio.open(t);
  const good = await studio.pixels();

  studio.project.write("vfxbake.json", RECIPE.replace('"frames": 3', '"frames": ?'));
  await studio.sees("#stage-errors .place", "vfxbake.json:3:");
  assert.deepEqual(await studio.pixels(), good);

  studio.project.write("vfxbake.json", RECIPE.replace("0.25", "0.1"));
  await studio.changesFrom(good);
});

test("a recipe that is broken from the start leaves no error behind once mended", async (t) => {
  const studio = await Studio.visit(t, { "vfxbake.json": "{ broken" });
  await studio.sees("#stage-errors .place", "vfxbake.json:1:");
  studio.project.write("vfxbake.json", RECIPE);
  await studio.lists("first", "second");
  await studio.sees("#problem-count", "No problems");
});

test("Save changes one value and no other byte, and undo reaches back past it", async (t) => {
  const studio = await Studio.open(t);
  await studio.type("Radius", "0.125");
  assert.equal(await studio.save(), RECIPE.replace("0.25", "0.125"));
  await studio.click("Undo");
  assert.equal(await studio.save(), RECIPE);
});

test("Save refuses to overwrite a file that changed on disk, until told to save on top", async (t) => {
  const studio = await Studio.open(t);
  await studio.type("Radius", "0.125");
  const theirs = RECIPE.replace('"frames": 3', '"frames": 4');
  studio.project.write("vfxbake.json", theirs);

  await studio.click("Save");
  await studio.sees("dialog[open]", "changed on disk");
  await studio.click("Cancel");
  assert.equal(studio.project.read("vfxbake.json"), theirs);

  await studio.click("Save");
  await studio.click("Save on top");
  await studio.sees("#notice", "Saved");
  assert.equal(studio.project.read("vfxbake.json"), theirs.replace("0.25", "0.125"));
});

test("a rename in the page and edits on disk are merged, in the preview and in the file", async (t) => {
  const layered = (layers) => RECIPE.replace('{ "effect": "disc" }', `{ "layers": [${layers}] }`);
  const [small, top] = [
    '{ "effect": "disc", "scale": 0.5 }',
    '/* top */ { "effect": "disc", "opacity": 0.50 }',
  ];
  const studio = await Studio.open(t, { "vfxbake.json": layered(top) });
  const { page, project } = studio;
  await studio.type("Clip name", "hero");
  await studio.lists("second", "hero");
  await studio.type("Pivot x", "0.25");
  await page.getByRole("option", { name: "second" }).click();
  await studio.type("Opacity", "0.75");

  const theirs = layered(`${small}, ${top}`)
    .replace('"second"', '"spare"')
    .replace('"params"', '"seed": 7, "pivot": [0.5, 0.5], "params"');
  project.write("vfxbake.json", theirs);
  await studio.lists("spare", "hero");
  await studio.sees("#rows [aria-selected=true]", "spare");
  await studio.sees("#sections summary", "Layer 2");
  const opacities = page.getByRole("spinbutton", { name: "Opacity" });
  assert.deepEqual(await opacities.evaluateAll((boxes) => boxes.map(({ value }) => value)), ["1", "0.75"]);
  await studio.press("Home", "0");
  const previewed = await studio.pixels();

  await studio.click("Save");
  await studio.sees("dialog[open]", "clips.second seems to be renamed to spare");
  await studio.click("Save on top");
  await studio.sees("#notice", "Saved");
  const hero = '"hero": { "effect": "disc", "seed": 7, "pivot": [0.25, 0.5], "params": { "radius": 0.25 } },';
  assert.equal(
    project.read("vfxbake.json"),
    theirs
      .replace(/ *"first".*\n/, "")
      .replace('"opacity": 0.50', '"opacity": 0.75')
      .replace("// the spare", `// the spare\n    ${hero}`),
  );
  await page.reload();
  await studio.sees("#rows [aria-selected=true]", "spare");
  await studio.pixels();
  await studio.press("Home", "0");
  assert.deepEqual(await studio.pixels(), previewed);
});

test("each clash is listed with both values, and Save waits for a choice", async (t) => {
  const studio = await Studio.open(t);
  const { page, project } = studio;
  await studio.type("Radius", "0.125");
  await studio.type("FPS", "12");
  const markup = "<img src=x class=injected>";
  await page.getByRole("option", { name: "second" }).click();
  await studio.click("Remove");
  await studio.lists("first");
  const theirs = RECIPE.replace("0.25", "0.3").replace('"disc" }', `"disc", "_note": "${markup}" }`);
  project.write("vfxbake.json", theirs);
  await studio.sees("#unsaved", "2 clashes");
  // Editing on does not settle a clash, even by way of the old value.
  await studio.type("Radius", "0.25");
  await studio.type("Radius", "0.1");

  await studio.click("Save");
  const choose = (path, name) =>
    page.getByRole("radiogroup", { name: path }).getByRole("radio", { name }).check();
  await choose("clips.first.params.radius", "Mine 0.1");
  assert.ok(await page.getByRole("button", { name: "Save on top" }).isDisabled());
  await choose("clips.second", markup);
  assert.equal(await page.locator(".injected").count(), 0);
  assert.equal(project.read("vfxbake.json"), theirs);

  // A change while the dialog is open is not overwritten either.
  const newest = theirs.replace('"frames": 3', '"frames": 4');
  project.write("vfxbake.json", newest);
  await studio.click("Save on top");
  await page.locator("dialog[open] #conflict-save:disabled").waitFor();
  await choose("clips.first.params.radius", "Mine 0.1");
  await choose("clips.second", markup);
  await studio.click("Save on top");
  await studio.sees("#notice", "Saved");
  assert.equal(
    project.read("vfxbake.json"),
    newest.replace("0.3", "0.1").replace("*/ } }", '*/ }, "fps": 12 }'),
  );
  await studio.lists("first", "second");
});

test("Bake puts the preview's pixels in the atlas, and shows the gate's verdicts", async (t) => {
  const studio = await Studio.open(t);
  await studio.type("Radius", "0.3");
  await studio.press("ArrowRight");
  const seen = {};
  for (const view of ["Albedo", "Alpha", "Normal", "Emissive"]) {
    await studio.click(view);
    seen[view] = await studio.pixels();
  }

  await studio.click("Bake");
  await studio.sees("#gate-verdict", "Pass");
  const frame = JSON.parse(studio.project.read("out/test.json")).clips.first.frames[1];
  assert.deepEqual(await studio.pixelsIn("out/test_normal.png", frame), seen.Normal);
  assert.deepEqual(await studio.pixelsIn("out/test_emissive.png", frame), seen.Emissive);
  const albedo = await studio.pixelsIn("out/test.png", frame);
  assert.deepEqual(channel(albedo, 3), channel(seen.Alpha, 0));
  // Elsewhere the stage's ground shows through.
  const solid = (pixels) => pixels.filter((_, i) => albedo[i | 3] === 255);
  assert.ok(solid(albedo).length > 4 * 200);
  assert.deepEqual(solid(albedo), solid(seen.Albedo));

  await studio.page.getByText("Gate limits").click();
  await studio.type("Visible limit", "5000");
  await studio.sees("#gate-verdict", "Stale");
  await studio.click("Bake");
  await studio.page.locator("#gate summary", { hasText: "Visible" }).click();
  await studio.sees("#gate-checks .fail", "Visible");

  // A value that is still being typed is part of the bake.
  await studio.page.getByLabel("Visible limit").fill("5");
  await studio.press("Control+b");
  await studio.sees("#gate-verdict", "Pass");
  await studio.click("Atlas");
  await studio.sees("#pages", /\d+% full/);
});

test("clips are added, duplicated and removed, with undo", async (t) => {
  const studio = await Studio.open(t);
  await studio.click("Add a clip");
  await studio.type("Search the effects", "shockwave");
  await studio.lists("first", "second", "shockwave");
  const original = await studio.pixels();

  await studio.click("Duplicate");
  await studio.lists("first", "second", "shockwave", "shockwave_2");
  assert.deepEqual(await studio.pixels(), original, "a copy keeps the seed");

  await studio.page.getByRole("option", { name: "first" }).click();
  await studio.click("Remove");
  await studio.lists("second", "shockwave", "shockwave_2");
  await studio.click("Undo");
  await studio.lists("first", "second", "shockwave", "shockwave_2");
  await studio.click("Undo");
  await studio.lists("first", "second", "shockwave");
  const added = '// the spare\n    "shockwave": { "effect": "shockwave" },';
  assert.equal(await studio.save(), RECIPE.replace("// the spare", added));
});

test("an action shows all its directions together, and stays listed while its actor is broken", async (t) => {
  const studio = await Studio.open(t);
  const { page, project } = studio;
  await project.run("init", "cast", "--template", "actors");
  const wolf = { model: "cast/monsters/wolf.glb", directions: 4, frame: [SIDE, SIDE], frames: 2 };
  project.write("vfxbake.json", JSON.stringify({ name: "test", actors: { wolf } }));
  const actions = ["idle", "walk", "attack", "hit", "death"].map((action) => `wolf · ${action}`);
  await studio.lists(...actions);
  await studio.click("Alpha");

  // The stage is a compass of three by three, with gaps of two pixels. Below each caption, a wolf is white.
  const isDrawnAt = (stage, [side, places]) =>
    places.map(([column, row]) => {
      const [x, y] = [stage.width / 2 + column * (side + 2), stage.height / 2 + row * (side + 2)];
      const { data } = stage.getContext("2d").getImageData(x - side / 2, y - side / 2 + 18, side, side - 18);
      return data.some((byte, i) => i % 4 === 0 && byte === 255);
    });
  await studio.press("0");
  await studio.pixels();
  const places = Object.values({ n: [0, -1], e: [1, 0], s: [0, 1], w: [-1, 0], middle: [0, 0] });
  const drawn = await page.locator("#stage").evaluate(isDrawnAt, [SIDE, places]);
  assert.deepEqual(drawn, [true, true, true, true, false]);

  await studio.type("Model", "absent.glb");
  await studio.sees("#stage-errors .message", "absent.glb");
  await studio.lists(...actions);
});

test("markup in names, descriptions and errors is shown as text", async (t) => {
  const markup = "<img src=x class=injected>";
  const studio = await Studio.open(t, {
    "vfxbake.json": RECIPE.replace('"first"', `"${markup}"`).replace('"disc" }', `"disc", "${markup}": 1 }`),
    "effects/disc.wgsl": DISC.replace("A disc", `${markup} A disc`),
  });
  await studio.lists(markup, "second");
  await studio.sees("#sections .note", markup);
  await studio.page.locator("#problem-count").click();
  await studio.sees("#drawer .message", markup);
  await studio.click("Add a clip");
  await studio.sees("#finder-results p", markup);
  assert.equal(await studio.page.locator(".injected").count(), 0);
});
