// PixiJS and Phaser play the `texturepacker` export.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bake, openModule } from "./engines/site.js";
import { launchChromium } from "./support/chromium.js";

const TOLERANCE_PX = 1;
const POSITION = [70, 60];

/** A growing ball that spirals out from the pivot, so each frame is trimmed in its own way. */
const spiralAt = (scale) => `
fn effect(px: Pixel) -> Sample {
    let n = f32(px.frame);
    let centre = 1.5 * n * vec2f(cos(2.0 * n), sin(2.0 * n));
    var s = fx_sample();
    s.color = vec3f(1.0);
    s.alpha = saturate(6.0 + 0.4 * n - distance(px.pos * px.size.y / ${scale}, centre));
    return s;
}`;
const ballAt = (n) => [POSITION[0] + 1.5 * n * Math.cos(2 * n), POSITION[1] - 1.5 * n * Math.sin(2 * n)];
const radiusAt = (n) => 5.5 + 0.4 * n;

const clips = {
  low: { effect: "spiral.wgsl", frames: 4, fps: 16, frame: [64, 128], pivot: [0.5, 0.9] },
  long: { effect: "spiral.wgsl", frames: 14, fps: 24, frame: [96, 80], pivot: [0.4, 0.55] },
  odd: { effect: "spiral.wgsl", frames: 5, fps: 7, frame: [75, 51], pivot: [0.7, 0.33] },
};
const recipe = {
  name: "balls",
  maps: ["albedo"],
  formats: ["png"],
  exports: ["texturepacker"],
  clips,
};

/** To the middle of each frame in turn. */
const stepsThrough = ({ frames, fps }) =>
  Array.from({ length: frames }, (_, n) => (n === 0 ? 500 : 1000) / fps);

const browser = await launchChromium();
after(() => browser.close());

for (const engine of ["pixi", "phaser"]) {
  for (const scale of [1, 0.5, 2]) {
    test(`${engine} plays trimmed clips across pages, baked at a scale of ${scale}, in place and at size`, async (t) => {
      const atlas = { size: 64 * scale, trim: true };
      const project = await bake(t, { ...recipe, scale, atlas }, { "spiral.wgsl": spiralAt(scale) });
      const { frames } = JSON.parse(project.read("out/balls.json")).clips.long;
      assert.ok(new Set(frames.map((frame) => frame.page)).size > 1, "a clip spans pages");
      assert.ok(
        frames.every((frame) => frame.w < frame.sourceSize[0]),
        "its frames are trimmed",
      );

      const play = await openModule(t, browser, project, engine);
      const steps = Object.fromEntries(
        Object.entries(clips).map(([name, clip]) => [name, stepsThrough(clip)]),
      );
      const seen = await play({ sheetFile: "balls.sheet.json", side: 128, position: POSITION, steps });

      const errors = Object.keys(clips).flatMap((clip) =>
        seen[clip].map(({ x, y, radius }, n) => {
          const error = {
            place: Math.hypot(x - ballAt(n)[0], y - ballAt(n)[1]),
            radius: Math.abs(radius - radiusAt(n)),
          };
          assert.ok(
            Math.max(error.place, error.radius) <= TOLERANCE_PX,
            `frame ${n} of ${clip}: ${JSON.stringify(error)}`,
          );
          return error;
        }),
      );
      const worst = (key) => Math.max(...errors.map((error) => error[key])).toFixed(2);
      t.diagnostic(
        `${errors.length} frames, at most ${worst("place")} px out of place and ${worst("radius")} in radius`,
      );
    });
  }
}
