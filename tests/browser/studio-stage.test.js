// The studio's stage: what it shows, and what it says of it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pngOf } from "./support/art.js";
import { channel, DISC, RECIPE, recipeWith, SIDE, Studio } from "./support/studio.js";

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
  await stage.click({ position: { x: width / 2 - 50, y: height / 2 + 60 } });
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

test("a frame that stands in for another says so, and gives no bytes", async (t) => {
  const studio = await Studio.open(
    t,
    recipeWith({ clips: { a: { effect: "disc" }, b: { effect: "disc", frames: 9 } } }),
  );
  const release = await studio.holdFrames(({ channel, first }) => channel.startsWith("stage") && first > 0);
  await studio.page.getByRole("option", { name: "9 frames" }).click();
  await studio.sees("#position", "1 / 9");
  await studio.page.locator("#placeholder:empty").waitFor({ state: "attached" });
  await studio.page.locator("#stage").hover();
  await studio.sees("#readout", "albedo");
  await studio.press("End");
  await studio.sees("#standing", "Frame 9 is on its way. This is frame 1.");
  await studio.page.locator("#readout:empty").waitFor({ state: "attached" });

  release();
  await studio.sees("#readout", "albedo");
  assert.equal(await studio.page.locator("#standing").textContent(), "");
});

test("a map that the atlas lacks is not drawn until it is added, and a tile gives its bytes all over", async (t) => {
  const studio = await Studio.open(
    t,
    recipeWith({ maps: ["albedo"], clips: { a: { effect: "disc", tile: true } } }),
  );
  await studio.click("Normal");
  await studio.sees("#lack", "The atlas has no normal map.");
  assert.equal(new Set(channel(await studio.pixels(), 2)).size, 1);
  await studio.click("Add it");
  await studio.bake();
  assert.deepEqual(studio.recipe().maps, ["albedo", "normal"]);
  const baked = studio.baked("a", { map: "normal" });
  assert.deepEqual(await studio.pixels(), baked);

  await studio.press("r");
  await studio.rewind();
  await studio.settle();
  const stage = studio.page.locator("#stage");
  const { width, height } = await stage.boundingBox();
  await stage.hover({ position: { x: width / 2 + SIDE, y: height / 2 - SIDE } });
  await studio.sees("#readout", "normal");
  const [x, y, ...bytes] = (await studio.page.locator("#readout").textContent()).match(/\d+/g).map(Number);
  assert.ok(Math.hypot(x - SIDE / 2, y - SIDE / 2) < 2);
  assert.deepEqual(bytes, baked.slice(4 * (y * SIDE + x)).slice(0, 4));
});

test("the pivot, nine-slice borders and a layer are dragged into the recipe and the bake", async (t) => {
  const panel = pngOf({ size: [SIDE, SIDE], at: () => [200, 100, 50, 255] });
  const clips = {
    panel: { images: "panel.png", pivot: [0.5, 0.5] },
    pair: { layers: [{ effect: "disc" }], pivot: [0.5, 0.5] },
  };
  const studio = await Studio.open(t, { ...recipeWith({ clips }), "panel.png": panel });
  const stage = studio.page.locator("#stage");
  // Eight screen pixels to each of the frame's.
  const drag = async (...points) => {
    await studio.press("f");
    await studio.sees("#zoom", "800%");
    await studio.settle();
    await studio.drag(stage, ...points.map((point) => point.map((pixels) => 8 * pixels)));
  };
  await studio.click("Pivot");
  await drag([0, 0], [-8, 4]);
  await studio.click("Pivot");
  await studio.click("Nine-slice borders");
  await drag([-16, 0], [-11, 0]);
  await drag([0, 16], [0, 9]);
  await studio.click("Nine-slice borders");

  await studio.select("pair");
  await studio.click("Drag layer 1 on the stage");
  await drag([0, -9.6], [-4.8, 0]);
  await drag([0, 0], [8, 8]);
  await studio.bake();

  const { panel: saved, pair } = studio.recipe().clips;
  assert.deepEqual(saved, { images: "panel.png", pivot: [0.25, 0.625], slice: [5, 0, 0, 7] });
  const { rotationDeg, scale, offset } = pair.layers[0];
  assert.ok(Math.abs(rotationDeg - 90) <= 2 && Math.abs(scale - 0.5) <= 0.02, `${rotationDeg}° at ${scale}`);
  assert.deepEqual(offset, [0.25, -0.25]);
  const { slice, frames } = studio.project.manifest("test").clips.panel;
  assert.deepEqual([slice, frames[0].pivot], [saved.slice, saved.pivot]);
  assert.ok(studio.baked("pair")[4 * (24 * SIDE + 24) + 3] > 250, "the disc is where it was dropped");
  assert.equal(studio.baked("pair")[4 * (16 * SIDE + 16) + 3], 0);

  await studio.click("Undo");
  assert.equal((await studio.saved()).clips.pair.layers[0].offset, undefined, "a drag is one step");
});
