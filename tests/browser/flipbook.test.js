// The manual's three.js code and the Cocos runtime blend along the motion vectors and light six ways, as a
// reference on the CPU does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { bake, openModule } from "./engines/site.js";
import { launchChromium } from "./support/chromium.js";
import { REPOSITORY } from "./support/project.js";

/** Of 255, in any channel of any pixel. */
const TOLERANCE = 3;
/** A GPU snaps a turned quad's corners to a sixteenth of a pixel, which shows at sharp edges. */
const TURNED_TOLERANCE = 10;
/** What a mistake must change a pixel by. */
const NOTICED = 4 * TOLERANCE;

const EFFECTS = {
  // A spotted dome that grows as it goes up and to the right, so no two frames trim alike.
  "ball.wgsl": `
    fn effect(px: Pixel) -> Sample {
        let p = (px.pos - vec2f(0.4, 0.3) * (px.t - 0.5)) / (0.18 + 0.1 * px.t);
        var s = fx_sample();
        s.color = mix(vec3f(0.7, 0.5, 0.2), vec3f(0.1, 0.3, 0.6), 0.5 + 0.5 * sin(4.0 * p.x) * sin(4.0 * p.y));
        s.alpha = 1.0 - smoothstep(0.7, 1.0, length(p));
        s.height = saturate(1.0 - dot(p, p));
        s.emissive = vec3f(0.2, 0.0, 0.0) * saturate(1.0 - 2.0 * length(p));
        return s;
    }`,
  // Opaque to its edges, and scrolling by a whole period in a loop.
  "weave.wgsl": `
    fn effect(px: Pixel) -> Sample {
        let wave = sin(FX_TAU * (2.0 * px.uv - px.t));
        return fx_paint(vec3f(0.3 + 0.25 * wave, 0.2), 1.0, 0.5);
    }`,
  // One flat colour that differs from every cell beside it.
  "flat.wgsl": `
    fn effect(px: Pixel) -> Sample {
        return fx_paint(vec3f(0.5 * f32(px.frame % 2u), 0.2, 0.1), 1.0, 0.0);
    }`,
};
const ball = { effect: "ball.wgsl", frames: 6, depth: 0.3 };
const CLIPS = {
  ball,
  flipX: { ...ball, motionFlip: "x" },
  flipY: { ...ball, motionFlip: "y" },
  smoke: { effect: "smoke", frames: 4, loop: true, frame: [42, 54] },
  tile: { effect: "weave.wgsl", frames: 8, loop: true, tile: true },
  opaque: { effect: "weave.wgsl", frames: 8, loop: true },
  flat: { effect: "flat.wgsl", frames: 9, frame: [32, 32] },
};
const SCENE = { name: "fx", side: 64, transform: "none", toLight: [-0.5, 0.6, 0.62] };
/** In frames. They pass the end of every clip, and lie in the last step of each. */
const POSITIONS = [0, 0.25, 1.5, 2.75, 3.5, 4.375, 5.5, 7.5, 9.25];
const TRANSFORMS = [
  "rotate(90deg)",
  "scaleX(-1)",
  "scaleY(-1)",
  "rotate(217deg)",
  "rotate(50deg) scaleX(-1)",
];

const browser = await launchChromium();
after(() => browser.close());

/** Gives two assertions: that the picture matches the reference, and that it does not match a mistaken one. */
async function playerFor(t, page, settings, shared) {
  const maps = ["albedo", "emissive", "motion", "sixWay"];
  const recipe = {
    name: "fx",
    maps,
    formats: ["png"],
    exports: ["cocos"],
    frame: [48, 48],
    pivot: [0.5, 0.5],
  };
  const project = await bake(t, { ...recipe, clips: CLIPS, ...settings }, EFFECTS);
  const compare = await openModule(t, browser, project, page);
  const largestWith = async (options) => {
    const { largest, mean } = await compare({ ...SCENE, positions: POSITIONS, ...shared, ...options });
    t.diagnostic(`${JSON.stringify(options)}: at most ${largest}, mean ${mean.toFixed(2)}`);
    return largest;
  };
  return {
    matches: async (options) => {
      const tolerance = options.transform ? TURNED_TOLERANCE : TOLERANCE;
      assert.ok((await largestWith(options)) <= tolerance, JSON.stringify(options));
    },
    notices: async (mistake, options) =>
      assert.ok(
        (await largestWith({ ...options, mistake })) >= NOTICED,
        `the mistake "${mistake}" is noticed`,
      ),
  };
}

async function checkSignsAndSides({ matches, notices }) {
  for (const mistake of ["left", "down", "x", "y"]) await notices(mistake, { clip: "ball" });
  const fromBehind = { clip: "ball", toLight: [0.3, -0.2, -0.9] };
  await matches(fromBehind);
  await notices("z", fromBehind);
  for (const transform of TRANSFORMS) await matches({ clip: "ball", transform });
}

test("the manual's three.js code plays a grid", async (t) => {
  const source = readFileSync(join(REPOSITORY, "docs/flipbooks.md"), "utf8").match(/```js\r?\n(.*?)```/s)[1];
  const player = await playerFor(t, "threeFlipbook", { atlas: { layout: "grid" } }, { source });
  for (const clip of ["ball", "smoke", "opaque", "flat"]) await player.matches({ clip });
  await checkSignsAndSides(player);
  await player.notices("neighbours", { clip: "opaque" });
});

for (const [layout, settings] of Object.entries({
  "a grid": { atlas: { layout: "grid" } },
  "a trimmed, premultiplied shelf": { atlas: { trim: true, padding: 0 }, alpha: "premultiplied" },
})) {
  test(`the Cocos runtime plays ${layout}`, async (t) => {
    const player = await playerFor(t, "cocosFlipbook", settings, { webgl: 2 });
    for (const webgl of [1, 2]) {
      for (const clip of Object.keys(CLIPS)) await player.matches({ clip, webgl });
      await player.matches({ clip: "flipY", webgl, transform: TRANSFORMS.at(-1) });
    }
    await player.matches({ clip: "ball", webgl: 1, textureLod: false });
    await player.matches({ clip: "ball", loop: true });
    await player.matches({ clip: "smoke", loop: false });
    await checkSignsAndSides(player);

    // Vectors long enough to leave any rectangle.
    for (const clip of ["ball", "opaque"]) {
      const farFlung = { clip, edits: { motionScale: 0.75 } };
      await player.matches(farFlung);
      await player.notices("neighbours", farFlung);
    }
  });
}

test("the Cocos runtime blends a half-scale atlas at the full one's size", async (t) => {
  const player = await playerFor(t, "cocosFlipbook", { scale: 0.5, atlas: { trim: true } }, { webgl: 2 });
  for (const clip of Object.keys(CLIPS)) await player.matches({ clip });
  await checkSignsAndSides(player);
});

test("the Cocos runtime reads no other cell of a grid at any mip level", async (t) => {
  const flat = { ...CLIPS.flat, frames: 12, columns: 3 };
  const clips = { flat, uneven: { ...flat, frame: [36, 20] }, square: { ...flat, frames: 2, columns: 2 } };
  const detailed = { ...CLIPS.opaque, frames: 4, frame: [32, 32] };
  const settings = { atlas: { layout: "grid", mipLevels: "full" }, clips: { ...clips, detailed } };
  // A still vector is not quite 0, so this moves every lookup by a fifth of a frame.
  const player = await playerFor(t, "cocosFlipbook", settings, { edits: { motionScale: 50 }, side: 32 });
  for (const webgl of [1, 2]) {
    for (const clip of Object.keys(clips)) {
      for (const scale of [0.7, 0.3, 0.08])
        await player.matches({ clip, webgl, transform: `scale(${scale})` });
    }
  }
  await player.notices("neighbours", { clip: "flat", webgl: 2, transform: "scale(0.3)" });

  // The reference has no mip levels, so it matches only where WebGL 1 cannot choose one.
  const shrunk = { clip: "detailed", transform: "scale(0.125)", edits: {} };
  await player.matches({ ...shrunk, webgl: 1, textureLod: false });
  for (const webgl of [1, 2]) await player.notices("no mip levels", { ...shrunk, webgl });
});

test("the Cocos runtime keeps a six-way grid's cells apart with no motion map too", async (t) => {
  const settings = {
    maps: ["albedo", "emissive", "sixWay"],
    atlas: { layout: "grid" },
    clips: { flat: CLIPS.flat },
  };
  const player = await playerFor(t, "cocosFlipbook", settings, { clip: "flat", transform: "scale(1.9)" });
  for (const webgl of [1, 2]) await player.matches({ webgl });
  await player.notices("neighbours", { webgl: 2 });
});
