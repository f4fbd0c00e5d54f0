// Simulations in the studio, and the views of a flipbook's maps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { channel, recipeWith, SIDE, Studio } from "./support/studio.js";

const BLOB = `//! A soft blob that moves four pixels to the right in each frame.
fn effect(px: Pixel) -> Sample {
    let away = length(px.uv - vec2f(0.3 + 0.125 * f32(px.frame), 0.5));
    let mass = exp(-away * away / 0.012);
    return fx_paint(vec3f(0.8), mass, mass);
}
`;
const BLOB_FILES = {
  ...recipeWith({ maps: ["albedo"], clips: { a: { effect: "blob" } } }),
  "effects/blob.wgsl": BLOB,
};
const FIRE = { effect: "fireball", frames: 6, simulation: { grid: 48, steps: 1 } };

const isForStage = ({ channel }) => channel.startsWith("stage");

/** Records what the stage asks for. */
function recordRequests(page) {
  const queries = [];
  page.on("request", (request) => {
    if (request.url().endsWith("/api/frames") && isForStage(request.postDataJSON()))
      queries.push(request.postDataJSON());
  });
  return queries;
}

test("a fluid shows on a coarse grid first, a newer edit ends older work, and scrubbing asks for nothing", async (t) => {
  const studio = await Studio.open(t, recipeWith({ clips: { fire: FIRE } }));
  const { page } = studio;
  await studio.press("End");
  const original = await studio.pixels();
  const release = await studio.holdFrames((query) => isForStage(query) && !query.coarse);
  const isExact = (request) => request.url().endsWith("/api/frames") && !request.postDataJSON().coarse;
  const exactRequest = page.waitForRequest(isExact);
  await page.getByRole("slider", { name: "Power" }).hover({ position: { x: 20, y: 10 } });
  await page.mouse.down();
  const older = await exactRequest;
  await studio.sees("#standing", "Coarse grid · Simulating 0 / 6");
  await page.mouse.up();
  await page.locator("#standing").evaluate((standing) => {
    window.said = [];
    const note = () => window.said.push(standing.textContent);
    new MutationObserver(note).observe(standing, { childList: true });
  });

  const ended = page.waitForEvent("requestfailed", (request) => request === older);
  await studio.type("Power", "1.3");
  await ended;
  release();
  assert.notDeepEqual(await studio.pixels(), original);
  assert.equal(await page.locator("#standing").textContent(), "");
  assert.match(String(await page.evaluate(() => window.said)), /Simulating [1-5] /, "frames come one by one");

  const queries = recordRequests(page);
  await studio.press("ArrowLeft", "ArrowLeft", "Home");
  await studio.settle();
  assert.deepEqual(queries, []);
  await studio.type("Brightness", "2");
  await studio.settle();
  assert.ok(queries.length > 0 && queries.every(({ coarse }) => coarse), "a new look needs no second pass");
  await studio.bake();
  await studio.assertBakedAsShown("fire");
});

test("blended playback moves the picture between frames, where plain playback holds it", async (t) => {
  const studio = await Studio.open(t, BLOB_FILES);
  await studio.click("Alpha");
  await studio.click("Blended beside plain");
  await studio.sees("#lack", "A preview: the atlas has no motion map.");
  await studio.rewind();
  const timeline = studio.page.locator("#timeline");
  const { width } = await timeline.boundingBox();
  await timeline.click({ position: { x: width / 6, y: 10 } });

  const blobAt = async (shift) => {
    const alphas = channel(await studio.pixels([shift, 8]), 0);
    const total = alphas.reduce((sum, alpha) => sum + alpha);
    return {
      peak: Math.max(...alphas),
      x: alphas.reduce((sum, alpha, i) => sum + alpha * (i % SIDE), 0) / total,
    };
  };
  const [plain, blended] = [await blobAt(-17), await blobAt(17)];
  assert.ok(Math.abs(blended.x - plain.x - 2) < 0.2, `it is halfway, at ${blended.x} for ${plain.x}`);
  assert.ok(
    blended.peak > 0.88 * plain.peak,
    `a cross-fade would have 72% of ${plain.peak}, not ${blended.peak}`,
  );
});

test("height and six-way light are shown before the atlas has them, as it then bakes them", async (t) => {
  const studio = await Studio.open(t, BLOB_FILES);
  await studio.click("Height");
  const height = await studio.pixels();
  await studio.click("Add it");
  await studio.click("Six-way");
  const litFrom = async (to) => {
    await studio.drag(studio.page.locator("#light"), [0, 0], to);
    return channel(await studio.pixels(), 0);
  };
  const views = [
    { lit: await litFrom([28, 0]), map: "positive", side: 0 },
    { lit: await litFrom([0, 28]), map: "negative", side: 1 },
    { lit: await litFrom([0, 0]), map: "negative", side: 2 },
    { lit: await litFrom([60, 0]), map: "positive", side: 2 },
  ];
  await studio.click("Add it");
  await studio.bake();

  assert.deepEqual(channel(height, 0), channel(studio.baked("a", { map: "height" }), 0));
  const [albedo, ground] = [studio.baked("a"), 0x18];
  for (const { lit, map, side } of views) {
    const light = channel(studio.baked("a", { map }), side);
    const errors = lit.map((shown, i) => {
      const alpha = albedo[4 * i + 3] / 255;
      return Math.abs(albedo[4 * i] * (0.2 + (0.8 * light[i]) / 255) * alpha + ground * (1 - alpha) - shown);
    });
    assert.ok(Math.max(...errors) <= 4, `${map} ${side} is off by ${Math.max(...errors)}`);
  }
});

test("an artist gets from an empty project to a shipped, simulated flipbook without opening the recipe", async (t) => {
  const studio = await Studio.visit(t, { "vfxbake.json": '{ "name": "fx" }' });
  const { page, project } = studio;
  // The whole fireball would take a minute in a debug build, so the stage waits until it has been made small.
  const release = await studio.holdFrames(() => true);
  await studio.sees("#welcome:visible", "Nothing here yet");
  await studio.sees("#problem-count", "No problems");
  await studio.click("Choose one…");
  await studio.pick("fireball");
  await studio.unfold("Simulation");
  await page.waitForFunction(() => Number(document.querySelector('[aria-label="Steps"]')?.value) > 0);
  await studio.type("Grid", "32");
  await studio.type("Frames", "9");
  for (const axis of "xy") await studio.type(`Frame ${axis}`, "64");
  await page.getByRole("switch", { name: "Lit" }).uncheck();
  await studio.type("Clip name", "blast");
  await studio.lists("blast");
  release();

  for (const view of ["Six-way", "Motion"]) {
    await studio.click(view);
    await studio.click("Add it");
  }
  await studio.rewind();
  await studio.press("ArrowRight", "ArrowRight");
  await studio.settle();
  await page.locator("#stage").hover();
  await studio.sees("#readout", "motion");
  const [x, y, ...vector] = (await page.locator("#readout").textContent()).match(/\d+/g).map(Number);
  await studio.click("Atlas");
  await studio.choose("Layout", "grid");
  await studio.bake();
  await studio.sees("#gate-summary", "Pass");

  const { maps, atlas, clips } = studio.recipe();
  assert.deepEqual([maps, atlas], [["albedo", "normal", "emissive", "sixWay", "motion"], { layout: "grid" }]);
  assert.deepEqual([clips.blast.effect, clips.blast.params], ["fireball", { lit: false }]);
  const { grid, motionScale } = project.manifest("fx").clips.blast;
  assert.deepEqual(grid, [3, 3]);
  assert.ok(motionScale > 0);
  const motion = studio.baked("blast", { index: 2, map: "motion", atlas: "fx" });
  assert.deepEqual(vector, motion.slice(4 * (64 * y + x)).slice(0, 4));
  assert.ok(
    Math.max(...channel(studio.baked("blast", { index: 2, map: "emissive", atlas: "fx" }), 0)) > 200,
    "it burns",
  );
  assert.equal((await project.run("check")).pass, true);
});
