// Adding, ordering and removing clips, layers, filters and variants in the studio.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pngOf } from "./support/art.js";
import { channel, RECIPE, recipeWith, SIDE, Studio } from "./support/studio.js";

test("clips are added, duplicated and removed, with undo", async (t) => {
  const studio = await Studio.open(t);
  await studio.click("Add a clip");
  await studio.type("Search", "shockwave");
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

test("the finder's pictures move", async (t) => {
  const studio = await Studio.open(t);
  await studio.page.emulateMedia({ reducedMotion: "no-preference" });
  await studio.click("Add a clip");
  await studio.box("Search").fill("drifts");
  const hasShownThree = () => {
    const canvas = document.querySelector('#finder li[title^="A disc"] canvas');
    window.seen ??= new Set();
    if (canvas?.getContext("2d").getImageData(0, 0, 1, 1).data[3]) window.seen.add(canvas.toDataURL());
    return window.seen.size === 3;
  };
  await studio.page.waitForFunction(hasShownThree);
  await studio.press("Escape");
  assert.equal(await studio.page.locator("#unsaved").textContent(), "", "trying things out edits nothing");
});

test("a name that would change the picture is taken only after a warning", async (t) => {
  const square = pngOf({ size: [SIDE, SIDE], at: () => [9, 99, 199, 255] });
  const studio = await Studio.open(t, { "overrides/first.png": square, "overrides/third.png": square });
  await studio.click("Duplicate");
  await studio.sees("#question", "first.png overrides first");
  await studio.click("Cancel");
  await studio.select("second");
  await studio.type("Clip name", "third");
  await studio.sees("#question", "third.png has the new name");
  assert.equal(await studio.page.locator("#unsaved").textContent(), "");
  await studio.click("Rename anyway");
  await studio.lists("first", "third");
  await studio.bake();
  assert.deepEqual(studio.baked("third").slice(0, 4), [9, 99, 199, 255]);
});

test("layers are added, ordered and removed, and keep their comments", async (t) => {
  const dot = pngOf({ size: [8, 8], at: () => [0, 255, 0, 255] });
  const studio = await Studio.open(t, {
    ...recipeWith({ clips: { a: { effect: "disc", params: { radius: 0.3 } } } }),
    "dot.png": dot,
  });
  const middle = () =>
    studio
      .baked("a")
      .slice(4 * (16 * SIDE + 16))
      .slice(0, 4);
  await studio.click("Add layer");
  await studio.pick("dot.png", "Art");
  await studio.click("Add layer");
  await studio.pick("sparks");
  await studio.sees("#sections summary", "Layer 3");
  await studio.click("Remove layer 3");
  await studio.bake();
  const layers = [{ effect: "disc", params: { radius: 0.3 } }, { images: "dot.png" }];
  assert.deepEqual(studio.recipe().clips.a, { layers });
  assert.deepEqual(middle(), [0, 255, 0, 255]);

  const [disc, art] = [
    '      // Below.\n      { "effect": "disc", "seed": 3 },\n',
    '      { "images": "dot.png" }, // Above.\n',
  ];
  const listing = (lines) =>
    `{ "name": "test", "frame": [32, 32], "clips": {\n  "a": {\n    "layers": [\n${lines}    ] } } }`;
  studio.project.write("vfxbake.json", listing(disc + art));
  await studio.sees("#position", "/ 8");
  await studio.click("Move layer 2 up");
  await studio.bake();
  assert.equal(studio.project.read("vfxbake.json"), listing(art + disc));
  assert.ok(middle()[0] > 100, "the disc is now on top");
});

test("a layer that changes places keeps its picture", async (t) => {
  const clips = { a: { layers: [{ effect: "disc", opacity: 0 }, { effect: "sparks" }] } };
  const studio = await Studio.open(t, recipeWith({ clips }));
  const original = await studio.pixels();
  await studio.click("Remove layer 1");
  await studio.section("Layer 2").waitFor({ state: "detached" });
  assert.deepEqual(await studio.pixels(), original);
  assert.deepEqual(Object.keys((await studio.saved()).clips.a.layers[0]), ["effect", "seed"]);
});

test("filters are added, tuned, ordered and removed", async (t) => {
  const studio = await Studio.open(t, recipeWith({ clips: { a: { effect: "disc" } } }));
  for (const filter of ["outline", "pixelate", "blur"]) {
    await studio.click("Add filter");
    await studio.pick(filter);
  }
  await studio.type("Width", "3", studio.section("Filter 1"));
  await studio.click("Remove filter 3");
  await studio.click("Move filter 1 down");
  await studio.bake();
  const { filters } = studio.recipe().clips.a;
  assert.deepEqual(filters, [{ effect: "pixelate" }, { effect: "outline", params: { width: 3 } }]);
  assert.ok(
    studio.project.manifest("test").clips.a.frames[0].w >= SIDE + 6,
    "the outline has made room for itself",
  );

  await studio.click("Remove filter 2");
  await studio.click("Remove filter 1");
  assert.deepEqual((await studio.saved()).clips.a, { effect: "disc" });
});

test("variants are added, tuned, ordered and removed", async (t) => {
  const studio = await Studio.open(
    t,
    recipeWith({ clips: { a: { effect: "disc", params: { radius: 0.3 } }, b: { effect: "disc" } } }),
  );
  for (const name of ["ice", "spare"]) {
    await studio.click("Add variant");
    await studio.type("New name", name);
    await studio.sees("#sections .subtitle", `a_${name}`);
  }
  await studio.lists("a", "plain", "ice", "spare", "b");
  await studio.click("Remove");
  await studio.lists("a", "plain", "ice", "b");
  await studio.select("ice");
  assert.equal(await studio.box("Radius").inputValue(), "0.3");
  await studio.type("Tint code", "#00f");
  await studio.click("Move the variant up");
  await studio.lists("a", "ice", "plain", "b");
  await studio.select("b");
  await studio.unfold("Variants");
  await studio.type("Reseeded copies", "2");
  await studio.sees("#rows .detail", "2 variants");
  await studio.bake();

  const { variants } = studio.recipe().clips.a;
  assert.deepEqual(Object.entries(variants), [
    ["ice", { params: { tint: "#0000ff" } }],
    ["plain", {}],
  ]);
  assert.deepEqual(Object.keys(studio.project.manifest("test").clips), ["a_ice", "a_plain", "b_1", "b_2"]);
  assert.equal(Math.max(...channel(studio.baked("a_ice"), 0)), 0);
  await studio.select("ice");
  await studio.assertBakedAsShown("a_ice");
});
