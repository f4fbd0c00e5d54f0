// `sprite_pbr.effect`, drawn on the ASTC files, looks like the lit preview of `check --sheet`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bake, openModule } from "./engines/site.js";
import { launchChromium } from "./support/chromium.js";

/** Of 255, in any channel of any pixel. Both sides decode the same ASTC, so this is rounding. */
const TOLERANCE = 4;
/** Of 255, averaged over a frame. A turned sprite is resampled, and ASTC's noise turns with it. */
const TURNED_MEAN_TOLERANCE = 1;

/** The same from every side, so its lit image must not change when it is turned. */
const DOME = `
fn effect(px: Pixel) -> Sample {
    let r = length(px.pos) / 0.45;
    var s = fx_sample();
    s.color = vec3f(0.5, 0.3, 0.1);
    s.alpha = 1.0 - smoothstep(0.9, 1.0, r);
    s.height = saturate(1.0 - r * r);
    return s;
}`;
const dome = { effect: "dome.wgsl", frames: 1, pivot: [0.5, 0.5], depth: 0.3 };

const browser = await launchChromium();
after(() => browser.close());

async function comparerFor(t, settings) {
  const recipe = { name: "fx", formats: ["png", "astc"], exports: ["cocos"], frame: [96, 96], ...settings };
  const project = await bake(t, recipe, { "dome.wgsl": DOME });
  await project.run("check", "--sheet", "out/sheet.png").catch((error) => {
    // The sheet is written whatever the verdict.
    if (JSON.parse(error.stdout).pass !== false) throw error;
  });
  const compare = await openModule(t, browser, project, "effect");
  return async (options) => {
    const frames = await compare({ name: recipe.name, webgl: 2, ...options });
    const worst = (key) => Math.max(...frames.map((frame) => frame[key]));
    t.diagnostic(`${JSON.stringify(options)}: at most ${worst("largest")}, mean ${worst("mean").toFixed(2)}`);
    return { largest: worst("largest"), mean: worst("mean") };
  };
}

for (const alpha of ["straight", "premultiplied"]) {
  test(`with ${alpha} alpha, every pixel is within ${TOLERANCE} of the preview`, async (t) => {
    const compare = await comparerFor(t, {
      alpha,
      atlas: { trim: true },
      clips: {
        sword: { effect: "lightning_sword", frames: 4 },
        smoke: { effect: "smoke", frames: 3 },
        lava: { effect: "lava", frames: 1 },
        greenDown: { ...dome, normalY: "down" },
      },
    });
    for (const webgl of [1, 2]) assert.ok((await compare({ webgl })).largest <= TOLERANCE);
    for (const uniforms of [{ specular: 0.2 }, { rimPower: 3 }]) {
      assert.ok((await compare({ uniforms })).largest > TOLERANCE, "a small change of model is noticed");
    }
  });
}

test(`with six-way maps, every pixel is within ${TOLERANCE} of the preview`, async (t) => {
  const compare = await comparerFor(t, {
    maps: ["albedo", "normal", "emissive", "sixWay"],
    atlas: { trim: true },
    clips: { dome, smoke: { effect: "smoke", frames: 3 }, sword: { effect: "lightning_sword", frames: 2 } },
  });
  for (const webgl of [1, 2]) assert.ok((await compare({ webgl })).largest <= TOLERANCE);
  for (const lightDirection of [
    [0.5, 0.6, 0.62, 0],
    [-0.5, -0.6, 0.62, 0],
    [-0.5, 0.6, -0.62, 0],
  ]) {
    assert.ok(
      (await compare({ uniforms: { lightDirection } })).largest > TOLERANCE,
      "a wrong side is noticed",
    );
  }
});

test("the light stays put when a sprite is rotated or mirrored", async (t) => {
  const compare = await comparerFor(t, { clips: { dome, greenDown: { ...dome, normalY: "down" } } });
  const transforms = [
    "rotate(90deg)",
    "rotate(217deg)",
    "scaleX(-1)",
    "scaleY(-1)",
    "scale(-1, -1)",
    "rotate(50deg) scaleX(-1)",
    "rotate(130deg) scaleY(-1)",
  ];
  for (const transform of transforms) {
    for (const webgl of [1, 2])
      assert.ok((await compare({ transform, webgl })).mean <= TURNED_MEAN_TOLERANCE);
  }

  const fromTheRight = await compare({ uniforms: { lightDirection: [0.5, 0.6, 0.62, 0] } });
  assert.ok(fromTheRight.mean > 5 * TURNED_MEAN_TOLERANCE, "light from the wrong side is noticed");
});
