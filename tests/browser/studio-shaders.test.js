// The studio's shader editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DISC, recipeWith, Studio } from "./support/studio.js";

/** Types at the end of a line, which is found by some of its text. */
async function typeAfter(studio, line, text) {
  await studio.page.locator(".view-line", { hasText: line }).click();
  // The first stops where a long line wraps.
  await studio.press("End", "End");
  await studio.page.keyboard.insertText(text);
}

test("an error shows at its line, `fx_` names complete, and a save reaches the stage and the bake", async (t) => {
  const studio = await Studio.open(t);
  const { page, project } = studio;
  const original = await studio.pixels();
  await studio.click("Edit the shader of the effect");
  await typeAfter(studio, "s.emissive", " s.alpha *= ;");
  await studio.press("ArrowLeft");
  await page.keyboard.type("fx_ease_ou");
  await studio.sees("#editor-problems .place", "disc.wgsl:12:");
  await page.locator(".squiggly-error").first().waitFor();

  await studio.press("Control+Space");
  await studio.sees(".suggest-widget .focused", /^fx_ease_out/);
  await studio.press("Enter");
  await page.keyboard.insertText("(px.uv.x)");
  await page.locator("#editor-problems:empty").waitFor({ state: "attached" });
  assert.equal(project.read("effects/disc.wgsl"), DISC);

  await page.reload();
  await studio.sees("#unsaved", "1 unsaved shader");
  await studio.rewind();
  await studio.bake();
  assert.equal(
    project.read("effects/disc.wgsl"),
    DISC.replace("s.alpha);", "s.alpha); s.alpha *= fx_ease_out(px.uv.x);"),
  );
  await studio.changesFrom(original);
  await studio.assertBakedAsShown("first");
});

test("the editor follows its file, and never saves over a change on disk", async (t) => {
  const studio = await Studio.open(t);
  const { project } = studio;
  project.write("effects/disc.wgsl", DISC.replace("p.radius;", "p.radios;"));
  await studio.page.locator("#stage-errors .problem").click();
  await studio.sees(".active-line-number", "10");
  project.write("effects/disc.wgsl", DISC.replace("A disc", "A plate"));
  await typeAfter(studio, /A\splate/, " Mine.");

  const theirs = DISC.replace("A disc", "A coin");
  project.write("effects/disc.wgsl", theirs);
  await studio.press("Control+s");
  await studio.sees("#notice.error", "was not saved");
  await studio.click("Save mine as a copy");
  await studio.type("New name", "disc");
  await studio.sees("#question-text", "effects/disc.wgsl was not written");
  await studio.type("New name", "plate");
  await studio.sees("#editor-name", "effects/plate.wgsl");
  assert.equal(project.read("effects/disc.wgsl"), theirs);
  assert.equal(
    project.read("effects/plate.wgsl"),
    DISC.replace("A disc", "A plate").replace("right.", "right. Mine."),
  );
});

test("a built-in effect is read-only until the project has its own copy, which looks the same", async (t) => {
  const studio = await Studio.open(
    t,
    recipeWith({ clips: { a: { effect: "shockwave" }, b: { effect: "shockwave", seed: 1 } } }),
  );
  const { project } = studio;
  await studio.bake();
  const original = studio.baked("a");
  await studio.click("Shader editor");
  await studio.click("Make my own copy");
  await studio.click("Make the copy");
  await studio.sees("#editor-name", "effects/my_shockwave.wgsl");
  await typeAfter(studio, "@tags", ", mine");
  await studio.bake();

  const { a, b } = studio.recipe().clips;
  assert.deepEqual([a.effect, b.effect], ["effects/my_shockwave.wgsl", "shockwave"]);
  assert.match(project.read("effects/my_shockwave.wgsl"), /@tags .*, mine\n/);
  assert.deepEqual(studio.baked("a"), original);
});
