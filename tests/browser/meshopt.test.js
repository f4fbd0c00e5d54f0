// gltfpack compresses real models with meshopt. Each must bake exactly as it does once three.js's decoder has expanded it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { projectWith } from "./support/models.js";
import { REPOSITORY } from "./support/project.js";

const GLTFPACK = join(REPOSITORY, "node_modules/gltfpack/cli.js");
const COMPRESSIONS = [
  [["-cc"], "EXT_meshopt_compression"],
  [["-cz", "-vpf"], "KHR_meshopt_compression"],
];

/** The same model as JSON, with nothing compressed. */
function expanded(glb, extension) {
  const length = glb.readUInt32LE(12);
  const [model, data] = [JSON.parse(glb.subarray(20, 20 + length)), glb.subarray(28 + length)];
  const buffers = [data];
  for (const view of model.bufferViews.filter(({ extensions }) => extensions)) {
    const { byteOffset = 0, byteLength, byteStride, count, mode, filter } = view.extensions[extension];
    const [packed, plain] = [
      data.subarray(byteOffset, byteOffset + byteLength),
      Buffer.alloc(count * byteStride),
    ];
    MeshoptDecoder.decodeGltfBuffer(plain, count, byteStride, packed, mode, filter);
    Object.assign(view, { buffer: buffers.push(plain) - 1, byteOffset: 0, extensions: undefined });
  }
  assert.ok(buffers.length > 3);
  model.buffers = buffers.map((bytes) => ({
    byteLength: bytes.length,
    uri: `data:application/octet-stream;base64,${bytes.toString("base64")}`,
  }));
  return JSON.stringify(model).replaceAll(extension, "KHR_mesh_quantization");
}

await MeshoptDecoder.ready;

for (const [model, animation] of [
  ["kaykit/Knight.glb", "Walking_A"],
  ["khronos/Fox.glb", "Run"],
]) {
  test(`${model} bakes the same from meshopt`, async (t) => {
    const project = projectWith(t, {
      model: "m.glb",
      directions: 4,
      actions: { a: { animation, frames: 3 } },
    });
    const bake = async () => {
      await project.run("bake", "--backend", "cpu");
      return project.manifest("a").files;
    };
    for (const [flags, extension] of COMPRESSIONS) {
      const words = [GLTFPACK, "-i", `models/${model}`, "-o", "m.glb", ...flags];
      execFileSync(process.execPath, words, { cwd: project.folder });
      const ours = await bake();
      project.write("m.glb", expanded(readFileSync(project.path("m.glb")), extension));
      assert.deepEqual(ours, await bake(), extension);
    }
  });
}
