// Baking in the studio: the gate, stale bakes, pages, targets and block compression.

import assert from "node:assert/strict";
import { test } from "node:test";
import { channel, DISC, RECIPE, recipeWith, SIDE, Studio } from "./support/studio.js";

test("Bake puts the preview's pixels in the atlas, and shows the gate's verdicts", async (t) => {
  const studio = await Studio.open(t);
  await studio.type("Radius", "0.3");
  await studio.press("ArrowRight");
  const seen = {};
  for (const view of ["Albedo", "Alpha", "Normal", "Emissive"]) {
    await studio.click(view);
    seen[view] = await studio.pixels();
  }

  await studio.bake();
  await studio.sees("#gate-verdict", "Pass");
  const baked = (map) => studio.baked("first", { index: 1, map });
  assert.deepEqual(baked("normal"), seen.Normal);
  assert.deepEqual(baked("emissive"), seen.Emissive);
  const albedo = baked("albedo");
  assert.deepEqual(channel(albedo, 3), channel(seen.Alpha, 0));
  // Elsewhere the stage's ground shows through.
  const solid = (pixels) => pixels.filter((_, i) => albedo[i | 3] === 255);
  assert.ok(solid(albedo).length > 4 * 200);
  assert.deepEqual(solid(albedo), solid(seen.Albedo));

  await studio.unfold("Gate limits");
  await studio.type("Visible limit", "5000");
  await studio.sees("#gate-failures", "Visible");

  // A value that is still being typed is part of the bake.
  await studio.page.getByLabel("Visible limit").fill("5");
  await studio.press("Control+b");
  await studio.page.locator("#unsaved:empty").waitFor({ state: "attached" });
  await studio.sees("#gate-verdict", "Pass");
  assert.match(studio.project.read("vfxbake.json"), /"visible": 5 /);
});

test("a stale bake is never shown as passed, whoever changed what", async (t) => {
  const studio = await Studio.open(t);
  const { page, project } = studio;
  await studio.bake();
  await studio.type("Radius", "0.1");
  await studio.save();
  await page.reload();
  await studio.sees("#gate-verdict", "Stale");
  await studio.sees("#rows li:nth-child(2)", "Pass");

  await project.run("bake");
  await studio.sees("#gate-verdict", "Pass");
  project.write("effects/disc.wgsl", DISC.replace("0.45", "0.46"));
  await studio.sees("#gate-summary", "Stale");
  await studio.bake();
  await studio.sees("#gate-summary", "Pass");

  await studio.click("Atlas");
  for (const chip of ["WebP", "Plist"]) {
    await studio.click(chip);
    await studio.sees("#gate-summary", "Stale");
    await studio.click("Discard");
    await studio.sees("#gate-summary", "Pass");
  }
  await studio.type("Out", "elsewhere");
  await studio.sees("#gate-summary", "Stale");
  await studio.save();
  await studio.sees("#gate-summary", "Not baked");

  project.write("vfxbake.json", RECIPE.replace(`[${SIDE}, ${SIDE}]`, "[100, 100]"));
  await project.run("bake");
  await studio.sees("#page-facts", `${project.manifest("test").textureWidth}×`);
});

test("a failed check says what it means and what to do, and leads to its frame", async (t) => {
  const runaway = DISC.replace("0.1 * px.t", "0.5 * f32(px.frame == 2u)");
  const studio = await Studio.open(t, {
    ...recipeWith({ frames: 4, clips: { a: { effect: "disc" }, b: { effect: "runaway" } } }),
    "effects/runaway.wgsl": runaway,
  });
  await studio.bake();
  await studio.page.locator("#gate-summary", { hasText: "1 clip failed" }).click();
  await studio.sees("#rows [aria-selected=true]", "b");
  const check = studio.page.locator(".check.fail", { hasText: "Edge" });
  assert.match(await check.locator(".meaning").textContent(), /border|edge/i);
  assert.match(await check.locator(".remedy").textContent(), /\w+ \w+/);
  await studio.click("Show frame 3", check);
  await studio.sees("#position", "3 / 4");
});

test("the atlas opens on the selected clip's page, keys turn pages, and a failed load is tried again", async (t) => {
  const radii = Array.from({ length: 29 }, (_, i) => [
    `clip_with_a_long_name_${i}`,
    { effect: "disc", params: { radius: 0.1 + i / 200 } },
  ]);
  const studio = await Studio.open(
    t,
    recipeWith({ frames: 1, atlas: { layout: "grid" }, clips: Object.fromEntries(radii) }),
  );
  const { page } = studio;
  await studio.bake();
  await page.setViewportSize({ width: 1280, height: 720 });
  await studio.sees("#rows .badge", "Pass");
  const isCut = (names) => names.some((name) => name.scrollWidth > name.clientWidth);
  assert.equal(
    await page.locator("#rows .name").evaluateAll(isCut),
    false,
    "badges leave the names their room",
  );

  const shows = async (index) => {
    await studio.sees("#page-facts", `Page ${index} ·`);
    await studio.settle();
    await studio.press("0");
    assert.deepEqual(await studio.pixels(), studio.baked(radii[index][0], { map: "normal" }));
  };
  await studio.select(radii[7][0]);
  await studio.click("Atlas");
  await studio.click("Normal", page.locator("#page-maps"));
  await shows(7);
  await studio.press("End", "ArrowLeft");
  await shows(27);
  await studio.select(radii[5][0]);
  await studio.click("Clip");
  await studio.type("Radius", "0.35");
  await studio.click("Atlas");
  await studio.bake();
  await shows(5);

  await page.route("**/api/page?*", (route) => route.abort(), { times: 1 });
  await studio.press("ArrowRight");
  await studio.sees("#lack", "The page did not load");
  await studio.click("Try again");
  await shows(6);
});

test("each target's blocks are compared with the source, with their PSNR and memory", async (t) => {
  const keys = {
    frame: [96, 96],
    frames: 4,
    maps: ["albedo"],
    atlas: { padding: 0 },
    targets: { desktop: { formats: ["png", "dds"] } },
  };
  const studio = await Studio.open(t, recipeWith({ ...keys, clips: { a: { effect: "disc" } } }));
  const costs = async (codec) => {
    await studio.sees('#costs[aria-busy="false"]', codec);
    const [, psnr, memory, source] = await studio.page.locator("#costs td").allTextContents();
    return { psnr: parseFloat(psnr), memory, source };
  };
  await studio.click("Both");
  const { memory, source } = await costs("BC7");
  assert.deepEqual([memory, source], ["36 KiB", "144 KiB"]);
  await studio.choose("Codec", "ASTC 4×4");
  const fine = await costs("4×4");
  await studio.choose("Codec", "ASTC 8×8");
  const rough = await costs("8×8");
  assert.equal(rough.memory, "9 KiB");
  assert.ok(rough.psnr > 20 && rough.psnr < fine.psnr, `${rough.psnr} and ${fine.psnr} dB`);

  await studio.click("Atlas");
  await studio.click("Add target");
  await studio.type("New name", "phone");
  const phone = studio.section("Target phone");
  await studio.click("ASTC", phone);
  await studio.choose("Block", "6x6", phone);
  await studio.type("Scale", "0.5", phone);
  await studio.choose("Target", "phone");
  await studio.click("Clip");
  await studio.choose("Codec", "As shipped");
  assert.equal((await costs("6×6")).memory, "4 KiB");
  await studio.bake();
  const { targets } = studio.recipe();
  assert.deepEqual(targets.phone, { formats: ["png", "astc"], block: "6x6", scale: 0.5 });
  const { blocks, clips } = JSON.parse(studio.project.read("out/phone/test.json"));
  assert.deepEqual([blocks, clips.a.frames[0].w], [[{ albedo: "6x6" }], 48]);
});
