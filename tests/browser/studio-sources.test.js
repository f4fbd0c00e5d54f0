// Bringing art, folders of sprites and the files of packs into the studio.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { zipSync } from "three/examples/jsm/libs/fflate.module.js";
import { colorOf, pngOf } from "./support/art.js";
import { DISC, recipeWith, Studio, withCast } from "./support/studio.js";

const plain = (color, size = [8, 8]) => pngOf({ size, at: () => color });

test("art is added from the project's files, and a sheet is cut into frames", async (t) => {
  const sheet = pngOf({ size: [24, 8], at: (x) => colorOf(x >> 3) });
  const art = {
    "art/strip.png": sheet,
    "art/run/1.png": plain(colorOf(5)),
    "art/run/2.png": plain(colorOf(6)),
    "art/run/3.png": plain(colorOf(7)),
  };
  const studio = await Studio.open(t, { ...recipeWith({}), ...art });
  await studio.click("Add a clip");
  await studio.pick("run", "Art");
  await studio.click("Add a clip");
  await studio.pick("strip.png", "Art");
  await studio.click("Cut it into frames");
  await studio.type("Grid x", "3");
  await studio.type("Grid y", "1");
  await studio.bake();
  const { clips } = studio.recipe();
  assert.deepEqual(clips, {
    run: { images: "art/run/[0-9]*.png" },
    strip: { sheet: "art/strip.png", grid: [3, 1] },
  });
  assert.deepEqual(studio.baked("run", { index: 1 }).slice(0, 4), colorOf(6));
  assert.deepEqual(studio.baked("strip", { index: 2 }).slice(0, 4), colorOf(2));
});

test("a folder's sprites are listed, and each can have settings or be left out", async (t) => {
  const art = Object.fromEntries(
    ["ok", "old", "small/ok"].map((name, i) => [`ui/${name}.png`, plain(colorOf(i))]),
  );
  const studio = await Studio.open(t, { ...recipeWith({}), ...art });
  await studio.click("Add a clip");
  await studio.pick("ui", "Sprite folders");
  await studio.lists("ui", "ok", "old", "small/ok");
  await studio.select("ok");
  await studio.type("Slice left", "3");
  await studio.select("old");
  await studio.click("Remove");
  await studio.lists("ui", "ok", "small/ok");
  await studio.bake();
  const { sprites } = studio.recipe();
  assert.deepEqual(sprites, [
    { from: "ui", settings: { "/ok": { slice: [3, 0, 0, 0] } }, exclude: ["/old"] },
  ]);
  const slices = Object.entries(studio.project.manifest("test").clips).map(([name, { slice }]) => [
    name,
    slice,
  ]);
  assert.deepEqual(Object.fromEntries(slices), { ok: [3, 0, 0, 0], "small/ok": undefined });
});

test("of 5,000 sprites, only those in view have elements", async (t) => {
  const nameOf = (i) => `s${String(i).padStart(4, "0")}`;
  const image = plain(colorOf(1));
  const art = Object.fromEntries(Array.from({ length: 5000 }, (_, i) => [`ui/${nameOf(i)}.png`, image]));
  const studio = await Studio.visit(t, { ...recipeWith({ sprites: [{ from: "ui" }] }), ...art });
  await studio.sees("#row-count", "5000");
  await studio.page.locator("#scroller").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await studio.select(nameOf(4999));
  assert.equal(await studio.box("Clip name").inputValue(), nameOf(4999));
  assert.ok((await studio.page.locator("#rows li").count()) < 40);
  await studio.type("Filter the clips", nameOf(2500));
  await studio.lists(nameOf(2500));
  await studio.sees("#rows [aria-selected=true]", nameOf(2500));
});

test("a pack's art, folders, models and effects are added by their `pack:` paths", async (t) => {
  const withPack = async (project) => {
    // The server inherits this, so the pack is not kept among the user's own.
    process.env.VFXBAKE_PACKS = project.path("../packs");
    await withCast(project);
    const archive = zipSync({
      "gem.png": plain(colorOf(1)),
      "icons/ok.png": plain(colorOf(2)),
      "beast.glb": readFileSync(project.path("cast/monsters/wolf.glb")),
      "plate.wgsl": Buffer.from(DISC),
    });
    project.write("kit.zip", archive);
    await project.run("fetch", "--add", "kit.zip");
  };
  const studio = await Studio.open(t, recipeWith({ frames: 1 }), withPack);
  for (const [name, shelf] of [
    ["gem.png", "Art"],
    ["icons", "Sprite folders"],
    ["pack:kit/plate.wgsl", "Effects"],
  ]) {
    await studio.click("Add a clip");
    await studio.pick(name, shelf);
  }
  await studio.click("Edit the shader of the effect");
  await studio.sees("#editor-banner", "read-only");
  await studio.click("Make my own copy");
  await studio.click("Make the copy");
  await studio.sees("#editor-name", "effects/my_plate.wgsl");
  await studio.click("Add a clip");
  await studio.pick("beast.glb", "Models");
  await studio.choose("Directions", "1");
  await studio.choose("Animation", "Rest pose");
  await studio.bake();

  const { clips, sprites, actors } = studio.recipe();
  assert.deepEqual(clips, {
    gem: { images: "pack:kit/gem.png" },
    plate: { effect: "effects/my_plate.wgsl" },
  });
  assert.deepEqual([sprites, actors.beast.model], [[{ from: "pack:kit/icons" }], "pack:kit/beast.glb"]);
  assert.equal(studio.project.read("effects/my_plate.wgsl"), DISC);
  assert.deepEqual(studio.baked("gem").slice(0, 4), colorOf(1));
  assert.deepEqual(studio.baked("ok").slice(0, 4), colorOf(2));
  assert.ok(studio.baked("beast_walk_s").includes(255));
});
