// `node freeTexPacker.js FOLDER OUT` does with free-tex-packer-core what `vfxbake pack` does by default.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

// Unlike `import`, this looks in NODE_PATH too.
const { packAsync } = createRequire(import.meta.url)("free-tex-packer-core");

const [folder, out] = process.argv.slice(2);
const images = readdirSync(folder, { recursive: true })
  .filter((path) => path.endsWith(".png"))
  .map((path) => ({ path, contents: readFileSync(join(folder, path)) }));
const options = {
  width: 2048,
  height: 2048,
  extrude: 1,
  allowTrim: true,
  allowRotation: false,
  exporter: "JsonHash",
};
mkdirSync(out, { recursive: true });
for (const { name, buffer } of await packAsync(images, options)) writeFileSync(join(out, name), buffer);
