// Actors in the studio: their models, their actions, and what they share.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pngOf } from "./support/art.js";
import { channel, recipeWith, SIDE, Studio, withCast } from "./support/studio.js";

const ACTIONS = ["idle", "walk", "attack", "hit", "death"];
const WOLF = "cast/monsters/wolf.glb";
const GOBLIN = "cast/monsters/goblin.glb";

/** A `.glb` file with only its first animation. Spaces keep its JSON chunk at the length that its header gives. */
function withOneAnimation(path) {
  const bytes = readFileSync(path);
  const [start, length] = [20, bytes.readUInt32LE(12)];
  const model = JSON.parse(bytes.toString("utf8", start, start + length));
  bytes.write(JSON.stringify({ ...model, animations: model.animations.slice(0, 1) }).padEnd(length), start);
  return bytes;
}

test("an actor is added from a model, whose animations and nodes are offered by name", async (t) => {
  const studio = await Studio.open(t, recipeWith({ frames: 2 }), withCast);
  const { project } = studio;
  await studio.click("Add a clip");
  await studio.pick("wolf.glb", "Models");
  await studio.lists(...ACTIONS.map((action) => `wolf · ${action}`));
  await studio.choose("Directions", "1");
  await studio.click("Add action");
  await studio.type("New name", "howl");
  await studio.sees("#rows [aria-selected=true]", "howl");
  await studio.settle();
  const { animations, nodes } = await project.run("inspect", WOLF);
  const attack = animations.find(({ name }) => /attack/i.test(name)).name;
  await studio.choose("Animation", attack);
  assert.deepEqual(
    (await studio.optionsOf("Animation")).slice(2),
    animations.map(({ name }) => name),
  );
  const { name: hidden } = nodes.findLast(({ name }) => name);
  await studio.choose("Add to Hide", hidden);
  await studio.bake();

  const { wolf } = studio.recipe().actors;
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
    greys.map((alpha, i) => [
      `overrides/wolf_walk_n/${i}.png`,
      pngOf({ size: [SIDE, SIDE], at: () => [255, 255, 255, alpha] }),
    ]),
  );
  const wolf = { model: WOLF, directions: 4, frames: 2, actions: { walk: { fps: 10 } } };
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

test("an actor that is like another shows what it inherits, and an edit loses none of it", async (t) => {
  const _base = {
    model: GOBLIN,
    directions: 1,
    gate: { upright: false },
    filters: [{ effect: "pixelate" }],
    actions: { idle: { loop: true }, walk: { fps: 7, events: { step: 0 } } },
  };
  const actors = { _base, imp: { like: "_base" }, twin: { like: "imp" } };
  const studio = await Studio.open(t, recipeWith({ actors }), withCast);
  const { page, project } = studio;
  const action = studio.section("Action");
  await studio.select("imp · walk");
  assert.equal(await studio.box("FPS", action).inputValue(), "7");
  await studio.type("Frames", "2", action);
  assert.ok(await page.getByRole("button", { name: "Remove", exact: true }).isDisabled());
  await studio.settle();
  await studio.press("End");
  await studio.click("Add event at this frame");
  await studio.type("New name", "growl");
  await studio.click("Add filter");
  await studio.pick("outline");
  await studio.unfold("Actor gate limits");
  await studio.section("Actor gate limits").getByRole("switch", { name: "Edge" }).uncheck();
  await studio.unfold("Shared _base");
  await studio.type("Elevation", "10", studio.section("Shared _base"));

  await studio.click("Remove the actor");
  await studio.sees("#notice.error", "twin is like imp");
  await studio.click("Rename the actor");
  await studio.type("New name", "orc");
  await studio.sees("#question", "The seeds of an actor's filters");
  await studio.click("Rename anyway");
  await studio.lists("orc · idle", "orc · walk", "twin · idle", "twin · walk");
  await studio.bake();
  assert.deepEqual(studio.recipe().actors, {
    _base: { ..._base, elevation: 10 },
    orc: {
      like: "_base",
      actions: { walk: { frames: 2, events: { step: 0, growl: 1 } } },
      filters: [{ effect: "pixelate" }, { effect: "outline" }],
      gate: { upright: false, edge: false },
    },
    twin: { like: "orc" },
  });
  const { frames } = project.manifest("test").clips.twin_walk_s;
  assert.deepEqual(
    frames.map(({ events }) => events),
    [["step"], ["growl"]],
  );

  await studio.type("Model", "absent.glb", studio.section("Shared _base"));
  await studio.sees("#rows [aria-selected=true] .badge", "Error");
});

test("an actor gets a shadow, occlusion, a bone, an attachment and another file's animations", async (t) => {
  const imp = { model: GOBLIN, directions: 1, frames: 1, pixelsPerUnit: 10, actions: { idle: {} } };
  const studio = await Studio.open(t, recipeWith({ actors: { imp } }), withCast);
  const { project } = studio;
  const actor = studio.section("Actor");
  await studio.bake();
  const bare = studio.baked("imp_idle_s");
  await actor.getByRole("switch", { name: "Shadow" }).check();
  await studio.type("Opacity", "0.8", actor);
  await actor.getByRole("switch", { name: "Occlusion" }).check();
  await studio.bake();
  const total = (pixels) => channel(pixels, 3).reduce((sum, alpha) => sum + alpha);
  assert.ok(total(studio.baked("imp_idle_s")) > total(bare), "the shadow adds to the outline");
  await studio.assertBakedAsShown("imp_idle_s", [0, 8]);

  const bone = "handslot.r";
  await studio.choose("Add to Bones", bone);
  await studio.click("Add filter");
  await studio.pick("outline");
  await studio.click("Add attachment");
  await studio.pick("wolf.glb");
  await studio.choose("To", bone);
  project.write("moves/Prowl.glb", withOneAnimation(project.path(GOBLIN)));
  await studio.click("Browse for Add to Animations");
  await studio.pick("Prowl.glb");
  await studio.choose("Animation", "Prowl");
  await studio.bake();
  assert.deepEqual(studio.recipe().actors.imp, {
    ...imp,
    actions: { idle: { animation: "Prowl" } },
    shadow: { opacity: 0.8 },
    occlusion: true,
    bones: [bone],
    filters: [{ effect: "outline" }],
    attach: [{ model: WOLF, to: bone }],
    animations: ["moves/Prowl.glb"],
  });
  assert.deepEqual(Object.keys(project.manifest("test").clips.imp_idle_s.frames[0].bones), [bone]);

  project.write("moves/Sneak.glb", withOneAnimation(project.path(GOBLIN)));
  await studio.type("Add to Animations", "moves");
  await studio.choose("Animation", "Sneak");
});
