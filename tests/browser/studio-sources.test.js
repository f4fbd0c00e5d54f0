// Bringing art, folders of sprites and actors into the studio.

import assert from "node:assert/strict";
import { test } from "node:test";
import { colorOf, pngOf } from "./support/art.js";
import { channel, recipeWith, SIDE, Studio } from "./support/studio.js";

const plain = (color, size = [8, 8]) => pngOf({ size, at: () => color });
const withCast = (project) => project.run("init", "cast", "--template", "actors");
const ACTIONS = ["idle", "walk", "attack", "hit", "death"];

test("art is added from the project's files, and a sheet is cut into frames", async (t) => {
  const sheet = pngOf({ size: [24, 8], at: (x) => colorOf(x >> 3) });
  const art = {
    "art/strip.png": sheet,
    "art/run/1.png": plain(colorOf(5)),
    "art/run/2.png": plain(colorOf(6)),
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
  const { clips } = JSON.parse(studio.project.read("vfxbake.json"));
  assert.deepEqual(clips, { run: { images: "art/run" }, strip: { sheet: "art/strip.png", grid: [3, 1] } });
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
  const { sprites } = JSON.parse(studio.project.read("vfxbake.json"));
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

test("an actor is added from a model, whose animations and nodes are offered by name", async (t) => {
  const studio = await Studio.open(t, recipeWith({ frames: 2 }), withCast);
  const { page, project } = studio;
  await studio.click("Add a clip");
  await studio.pick("wolf.glb", "Models");
  await studio.lists(...ACTIONS.map((action) => `wolf · ${action}`));
  await studio.choose("Directions", "1");
  await studio.click("Add action");
  await studio.type("New name", "howl");
  await studio.sees("#rows [aria-selected=true]", "howl");
  await studio.settle();
  const optionsOf = (name) =>
    page.getByRole("combobox", { name }).locator("option:not([hidden])").allTextContents();
  const { animations, nodes } = await project.run("inspect", "cast/monsters/wolf.glb");
  const attack = animations.find(({ name }) => /attack/i.test(name)).name;
  await studio.choose("Animation", attack);
  assert.deepEqual(
    (await optionsOf("Animation")).slice(2),
    animations.map(({ name }) => name),
  );
  const { name: hidden } = nodes.findLast(({ name }) => name);
  await studio.choose("Add to Hide", hidden);
  await studio.bake();

  const { wolf } = JSON.parse(project.read("vfxbake.json")).actors;
  assert.deepEqual(
    [wolf.hide, wolf.actions.howl, wolf.actions.walk],
    [[hidden], { animation: attack }, { loop: true }],
  );
  assert.deepEqual(
    Object.keys(project.manifest("test").clips),
    [...ACTIONS, "howl"].map((action) => `wolf_${action}_s`),
  );
  assert.deepEqual(studio.baked("wolf_howl_s"), studio.baked("wolf_attack_s"));

  await studio.type("Model", "absent.glb");
  await studio.sees("#stage-errors .message", "absent.glb");
  await studio.lists(...[...ACTIONS, "howl"].map((action) => `wolf · ${action}`));
});

test("an action shows all its directions, each with its own frames and under no caption", async (t) => {
  const greys = [60, 120, 180];
  const override = Object.fromEntries(
    greys.map((alpha, i) => [`overrides/wolf_walk_n/${i}.png`, plain([255, 255, 255, alpha], [SIDE, SIDE])]),
  );
  const wolf = { model: "cast/monsters/wolf.glb", directions: 4, frames: 2, actions: { walk: { fps: 10 } } };
  const studio = await Studio.open(t, { ...recipeWith({ actors: { wolf } }), ...override }, withCast);
  await studio.click("Alpha");
  // The stage is a compass of three by three, with gaps of two pixels, and 16 for a caption above each row.
  const alphasAt = async (column, row) =>
    channel(await studio.pixels([column * (SIDE + 2), row * (SIDE + 18) + 8]), 0);
  for (const [column, row] of [
    [1, 0],
    [0, 1],
    [-1, 0],
  ])
    assert.ok((await alphasAt(column, row)).includes(255));
  assert.ok(!(await alphasAt(0, 0)).includes(255));

  await studio.sees("#position", "1 / 3");
  for (const grey of greys) {
    assert.deepEqual([...new Set(await alphasAt(0, -1))], [grey]);
    assert.ok((await alphasAt(1, 0)).includes(255), "a shorter direction holds its last frame");
    await studio.press("ArrowRight");
  }
});
