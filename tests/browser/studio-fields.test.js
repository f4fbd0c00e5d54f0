// The studio's controls: what they show, what they take, and what they write.

import assert from "node:assert/strict";
import { test } from "node:test";
import { channel, DISC, RECIPE, recipeWith, SIDE, Studio } from "./support/studio.js";

const RAMPS = `struct Params {
    /// @default #ff0000 #0000ff
    tint: fx_Gradient,
    /// @default 1 1 @range 0..1
    fade: fx_Curve,
}

fn effect(px: Pixel, p: Params) -> Sample {
    return fx_paint(fx_gradient_at(p.tint, px.uv.x).rgb, fx_curve_at(p.fade, px.uv.y), 0.0);
}
`;

test("what is typed is taken as it was meant, or refused with a reason", async (t) => {
  const studio = await Studio.open(t);
  for (const [label, text, reason] of [
    ["Radius", "abc", "“abc” is not a number."],
    ["Radius", "7", "7 is outside 0 to 0.4."],
    ["Frames", "2.5", "2.5 is not a whole number."],
    ["Tint code", "red", "“red” is not a colour"],
    ["Tint code", "#f008", "This colour has no alpha."],
  ]) {
    await studio.type(label, text);
    await studio.sees(`.field.invalid:has([aria-label="${label}"])`, reason);
    assert.equal(await studio.page.locator("#unsaved").textContent(), "");
  }
  await studio.type("Radius", "0,3");
  await studio.type("Tint code", "#F00");
  assert.equal(await studio.page.locator(".field.invalid").count(), 0);
  assert.equal(await studio.save(), RECIPE.replace("0.25", "0.3").replace("*/", '*/, "tint": "#ff0000"'));
});

test("a switch shows what the header says, and off and on again changes nothing", async (t) => {
  const studio = await Studio.open(t, { "effects/disc.wgsl": `//! @glow 0.1 0.8\n${DISC}` });
  const glow = studio.page.getByRole("switch", { name: "Glow" });
  assert.ok(await glow.isChecked());
  assert.equal(await studio.box("Strength").inputValue(), "0.8");
  await glow.uncheck();
  await studio.sees("#unsaved", "1 unsaved edit");
  await studio.settle();
  await glow.check();
  assert.equal(await studio.page.locator("#unsaved").textContent(), "");
  await studio.type("Strength", "2");
  assert.match(await studio.save(), /"glow": \{ "radius": 0.1, "strength": 2 \}/);
});

test("with the gate off, one check can be switched on alone", async (t) => {
  const studio = await Studio.open(t, recipeWith({ clips: { a: { effect: "disc", gate: false } } }));
  await studio.unfold("Gate limits");
  await studio.page.getByRole("switch", { name: "Edge" }).check();
  assert.equal(await studio.section("Gate limits").locator(":checked").count(), 1);
  await studio.bake();
  const { clips } = await studio.project.run("check");
  assert.deepEqual(
    clips.a.checks.map(({ name }) => name),
    ["files", "edge"],
  );
});

test("an error marks its field, Save owns up to it, and all of it goes once it is mended", async (t) => {
  const studio = await Studio.open(t, recipeWith({ clips: { a: { effect: "disc" } } }));
  await studio.click("Atlas");
  await studio.type("Name", "a/b");
  await studio.click("PNG");
  await studio.sees(".field.invalid .label", "Name");
  await studio.sees(".field.invalid .label", "Formats");
  await studio.page.locator("#stage-errors").waitFor();
  await studio.save();
  await studio.sees("#notice.error", "Saved with 2 errors");
  await studio.click("Bake");
  await studio.sees("#notice.error", "Not baked");

  await studio.type("Name", "mended");
  await studio.click("WebP");
  await studio.sees("#problem-count", "No problems");
  assert.equal(await studio.page.locator(".field.invalid, #notice.error").count(), 0);
  await studio.bake();
  assert.deepEqual(Object.keys(studio.project.manifest("mended").pages[0].albedo), ["webp"]);
});

test("keys go to the control that has the focus, and the filter hides nothing that is selected", async (t) => {
  const studio = await Studio.open(t);
  const { page } = studio;
  await page.getByRole("slider", { name: "Radius" }).focus();
  await studio.press("Delete");
  assert.equal(await page.locator("#unsaved").textContent(), "");

  await page.getByLabel("Speed").focus();
  await studio.press("ArrowUp", "ArrowUp");
  assert.equal(await page.getByLabel("Speed").inputValue(), "0.25");

  await studio.type("Filter the clips", "sec");
  await studio.sees("#rows [aria-selected=true]", "second");
  await studio.lists("second");
  await studio.click("Add a clip");
  await studio.pick("disc");
  await studio.lists("first", "second", "disc");
});

test("a gradient and a curve are edited by their stops, and bake as their editors draw them", async (t) => {
  const files = {
    ...recipeWith({ samples: 1, clips: { a: { effect: "ramps" } } }),
    "effects/ramps.wgsl": RAMPS,
  };
  const studio = await Studio.open(t, files);
  const [tint, fade] = ["Tint", "Fade"].map((name) => studio.section(name));
  const { width } = await tint.boundingBox();
  await studio.drag(tint, [0, 0], [-width / 4, 0]);
  await studio.type("Tint value code", "#0f0");
  await tint.click({ position: { x: 0.7 * width, y: 10 } });
  await studio.page.getByRole("slider", { name: "Tint stop 4" }).waitFor();
  await studio.press("Delete");
  await studio.drag(fade, [0, 0], [0, 200]);
  await studio.bake();

  assert.deepEqual(studio.recipe().clips.a.params, {
    tint: [
      [0, "#ff0000"],
      [0.25, "#00ff00"],
      [1, "#0000ff"],
    ],
    fade: [
      [0, 1],
      [0.5, 0],
      [1, 1],
    ],
  });
  const baked = studio.baked("a");
  const drawnAt = (canvas, share) =>
    Array.from(canvas.getContext("2d").getImageData(share * canvas.width, 0, 1, 1).data);
  for (const x of [4, 14, 24]) {
    const drawn = await tint.locator("canvas").evaluate(drawnAt, (x + 0.5) / SIDE);
    for (const c of [0, 1, 2]) assert.ok(Math.abs(drawn[c] - baked[4 * x + c]) <= 4, `${drawn} at ${x}`);
  }
  const column = channel(baked, 3).filter((_, i) => i % SIDE === 0);
  assert.ok(column[0] > 240 && column[SIDE / 2] < 3 && column.at(-1) > 240, String(column));
});

test("the frame and the pivot are shown as a recipe writes them, whatever a filter and the scale add", async (t) => {
  const a = { effect: "disc", filters: [{ effect: "outline" }] };
  const studio = await Studio.open(t, recipeWith({ scale: 0.5, pivot: [0.5, 0.75], clips: { a } }));
  await studio.type("Frame x", "48");
  await studio.type("Pivot x", "0.25");
  assert.deepEqual((await studio.saved()).clips.a, { ...a, frame: [48, SIDE], pivot: [0.25, 0.75] });

  await studio.click("Reset Pivot");
  await studio.type("Pivot y", "0.5");
  await studio.press("p", "f");
  await studio.sees("#zoom", "800%");
  await studio.settle();
  // The frame is 24 by 16 pixels inside the outline's margin.
  await studio.drag(studio.page.locator("#stage"), [0, 0], [8 * 6, -8 * 4]);
  assert.deepEqual((await studio.saved()).clips.a.pivot, [0.75, 0.25]);
});

test("a path outside the project is refused, and never saved", async (t) => {
  const studio = await Studio.open(t, { "../outside.wgsl": DISC });
  await studio.type("Effect", "../outside.wgsl");
  await studio.sees("#stage-errors .message", "outside");
  await studio.click("Save");
  await studio.sees("#notice.error", "Not saved");
  assert.equal(studio.project.read("vfxbake.json"), RECIPE);
  await studio.click("Undo");
  await studio.sees("#problem-count", "No problems");
});
