// Each shader in `tests/shadertoy` bakes to what Chromium's WebGL 2 shows, on both backends.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { launchChromium } from "./support/chromium.js";
import { Project, REPOSITORY } from "./support/project.js";
import { meanDifference, playInWebGl } from "./support/webglToy.js";

const FOLDER = join(REPOSITORY, "tests/shadertoy");
const CLIP = { size: [64, 48], frames: 4, fps: 8 };
/** Of 255, on average. */
const TOLERANCE = 0.1;

/** Fine detail over slopes, with an alpha of its own, so that a wrong level, flip or wrap shows. */
const picture = new PNG({ width: 64, height: 32 });
picture.data.forEach((_, at) => {
  const [x, y] = [(at >> 2) % 64, at >> 8];
  picture.data[at] = [4 * x, 8 * y, 255 * ((x ^ y) & 1), 255 - 3 * x][at % 4];
});

const browser = await launchChromium();
after(() => browser.close());

/** The tabs that the browser plays, and the `inputs` of the clip that should match. */
function setUp(name, text) {
  if (name.endsWith(".json")) return { tabs: JSON.parse(text).renderpass, inputs: ["picture.png"] };
  const samplers = [{}, { filter: "nearest", wrap: "clamp" }, { filter: "linear", wrap: "mirror" }];
  const inputs = samplers.map((own, channel) => {
    const sampler = { filter: "mipmap", wrap: "repeat", vflip: "true", ...own };
    return { id: "picture", type: "texture", channel, sampler };
  });
  return {
    tabs: [{ type: "image", code: text.replace("\ufeff", ""), inputs }],
    inputs: text.includes("iChannel") ? samplers.map((own) => ({ image: "picture.png", ...own })) : [],
  };
}

for (const name of readdirSync(FOLDER)) {
  test(name, async (t) => {
    const text = readFileSync(join(FOLDER, name), "utf8");
    const { tabs, inputs } = setUp(name, text);
    const clip = { effect: name, inputs, frame: CLIP.size, frames: CLIP.frames, fps: CLIP.fps };
    const project = new Project({
      [name]: text,
      "picture.png": PNG.sync.write(picture),
      "vfxbake.json": JSON.stringify({ name: "toy", clips: { toy: clip } }),
    });
    const page = await browser.newPage();
    t.after(() => Promise.all([page.close(), project.remove()]));

    const images = { picture: { width: picture.width, height: picture.height, data: [...picture.data] } };
    const shown = await page.evaluate(playInWebGl, { tabs, images, ...CLIP });
    assert.ok(new Set(shown.at(-1)).size > 30, "the picture is too plain to tell anything");
    for (const backend of ["cpu", "gpu"]) {
      await project.run("render", ".", "--clip", "toy", "--out", "toy.png", "--backend", backend, "--strict");
      const mean = meanDifference(shown, PNG.sync.read(readFileSync(project.path("toy.png"))));
      t.diagnostic(`${backend}: ${mean.toFixed(3)}`);
      assert.ok(mean <= TOLERANCE, `${backend}: ${mean}`);
    }
  });
}
