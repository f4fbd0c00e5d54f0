// How the studio's edits reach the recipe, and how they meet changes on disk.

import assert from "node:assert/strict";
import { test } from "node:test";
import { RECIPE, Studio } from "./support/studio.js";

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
  await studio.lists("hero", "second");
  await studio.type("Pivot x", "0.25");
  await page.getByRole("option", { name: "second" }).click();
  await studio.type("Opacity", "0.75");

  const theirs = layered(`${small}, ${top}`)
    .replace('"second"', '"spare"')
    .replace('"params"', '"seed": 7, "pivot": [0.5, 0.5], "params"');
  project.write("vfxbake.json", theirs);
  await studio.lists("hero", "spare");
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
  const merged = theirs
    .replace('"first"', '"hero"')
    .replace("[0.5, 0.5]", "[0.25, 0.5]")
    .replace('"opacity": 0.50', '"opacity": 0.75');
  assert.equal(project.read("vfxbake.json"), merged);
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

test("unsaved edits survive a reload, and merge with what changed meanwhile", async (t) => {
  const studio = await Studio.open(t);
  const { page, project } = studio;
  await studio.select("second");
  await studio.type("Clip name", "spare");
  await studio.lists("first", "spare");
  await studio.type("Radius", "0.125");
  await studio.rewind();
  const edited = await studio.pixels();

  await page.reload();
  await studio.sees("#rows [aria-selected=true]", "spare");
  await studio.rewind();
  assert.deepEqual(await studio.pixels(), edited);
  assert.equal(project.read("vfxbake.json"), RECIPE);

  const url = page.url();
  await page.goto(`${url}icon.svg`);
  const theirs = RECIPE.replace('"disc" }', '"disc", "fps": 5 }');
  project.write("vfxbake.json", theirs);
  await page.goto(url);
  await studio.sees("#unsaved", "the file has changed on disk");
  await studio.click("Bake");
  await studio.click("Save on top");
  await studio.sees("#gate-verdict", "Pass");
  assert.match(
    project.read("vfxbake.json"),
    /"spare": \{ "effect": "disc", "fps": 5, .*"radius": 0.125 \} \}, \/\/ the spare/,
  );
  await studio.assertBakedAsShown("spare");

  await page.reload();
  await studio.lists("first", "spare");
  assert.equal(await page.locator("#unsaved").textContent(), "");
});

test("a rename keeps a clip's place and comments, and a removal takes its comments along", async (t) => {
  const commented = RECIPE.replace('    "first"', '    // The big one.\n    "first"').replace(
    '"params"',
    '"seed": 1, "params"',
  );
  const studio = await Studio.open(t, { "vfxbake.json": commented });
  await studio.type("Clip name", "hero");
  await studio.lists("hero", "second");
  assert.equal(await studio.save(), commented.replace('"first"', '"hero"'));
  await studio.click("Undo");
  await studio.lists("first", "second");
  assert.equal(await studio.save(), commented);

  await studio.click("Remove");
  assert.equal(await studio.save(), commented.replace(/ *\/\/ The big one.\n.*\n/, ""));
});
