// gltfpack, the extension's own encoder, compresses real models. Each must bake as it does uncompressed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { projectWith } from "./support/models.js";
import { REPOSITORY } from "./support/project.js";

const GLTFPACK = join(REPOSITORY, "node_modules/gltfpack/cli.js");
/** Its flags, the extension that they use, and the mean error of 255 that their filters may leave. */
const COMPRESSIONS = [
  [["-c"], "EXT_meshopt_compression", 0.05],
  [["-cc"], "EXT_meshopt_compression", 0.2],
  [["-cz", "-vpf"], "KHR_meshopt_compression", 0.2],
];

for (const [model, animation, pixelsPerUnit] of [
  ["kaykit/Knight.glb", "Walking_A", 36],
  ["khronos/Fox.glb", "Run", 0.7],
]) {
  test(`${model} bakes the same from meshopt`, async (t) => {
    const actor = { model: "m.glb", directions: 4, pixelsPerUnit, actions: { a: { animation, frames: 4 } } };
    const project = projectWith(t, actor, { maps: ["albedo", "normal"] });
    const bake = async (flags) => {
      const words = [GLTFPACK, "-i", `models/${model}`, "-o", "m.glb", ...flags];
      execFileSync(process.execPath, words, { cwd: project.folder });
      await project.run("bake", "--backend", "cpu");
      return PNG.sync.read(readFileSync(project.path("out/a_normal.png"))).data;
    };
    const plain = await bake([]);
    assert.ok(new Set(plain).size > 200);
    for (const [flags, extension, most] of COMPRESSIONS) {
      const packed = await bake(flags);
      assert.ok(project.read("m.glb").includes(extension));
      const error = plain.reduce((sum, byte, at) => sum + Math.abs(byte - packed[at]), 0) / plain.length;
      assert.ok(error <= most, `${flags}: ${error}`);
    }
  });
}
