// three.js shows every block format as the PNG of the same bake looks.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bake, openModule } from "./engines/site.js";
import { launchChromium } from "./support/chromium.js";

const STEMS = {
  albedo: "fx",
  emissive: "fx_emissive",
  normal: "fx_normal",
  motion: "fx_motion",
  height: "fx_height",
};
const COLOR_MAPS = ["albedo", "emissive"];
/** Twists as it goes, so that its motion map is not flat. */
const WEAVE = `
fn effect(px: Pixel) -> Sample {
    let wave = sin(FX_TAU * (3.0 * px.uv + 0.3 * px.t * sin(FX_TAU * px.uv.yx)));
    return fx_paint(vec3f(0.3 + 0.25 * wave, 0.2), 1.0, 0.5);
}`;
/** They fill a page of 256 px at every block size. */
const CLIPS = {
  blast: { effect: "explosion", frames: 1 },
  lava: { effect: "lava", frames: 1 },
  weave: { effect: "weave.wgsl", frames: 2, loop: true },
};
/** The levels that are compared, beyond the first. */
const HALVINGS = 2;
/** Each variant is a target, with how many levels its files must have. */
const VARIANTS = {
  plain: { levels: 1, settings: {} },
  mips: { levels: 3, settings: { atlas: { mipLevels: HALVINGS } } },
  full: { levels: 9, settings: { atlas: { mipLevels: "full" } } },
  zstd: { levels: 3, settings: { atlas: { mipLevels: HALVINGS }, zstd: true } },
};

const astc = (block, leastPsnrs) => ({
  name: `ASTC ${block}`,
  settings: { block },
  endings: ["ktx2"],
  codecOf: () => ({ format: `RGBA_ASTC_${block}_Format`, channels: 3 }),
  leastPsnrs,
});
const BC4 = { format: "RED_RGTC1_Format", channels: 1 };
const BC5 = { format: "RED_GREEN_RGTC2_Format", channels: 2 };
const BC7 = { format: "RGBA_BPTC_Format", channels: 3 };
/** `leastPsnrs` is in decibels over a page, by level: about 2 under the worst map. Loss grows as a block holds more of the picture. */
const SCHEMES = [
  astc("4x4", [39, 34, 30]),
  astc("5x5", [35, 31, 29]),
  astc("6x6", [33, 29, 27]),
  astc("8x8", [30, 27, 26]),
  {
    name: "BC7, BC5 and BC4",
    settings: {},
    endings: ["dds", "bc.ktx2"],
    codecOf: (map) => ({ normal: BC5, motion: BC5, height: BC4 })[map] ?? BC7,
    leastPsnrs: [42, 36, 31],
  },
];

const browser = await launchChromium();
after(() => browser.close());

for (const { name, settings, endings, codecOf, leastPsnrs } of SCHEMES) {
  test(`three.js shows ${name} in ${endings.join(" and ")} as the PNG looks`, async (t) => {
    const project = await bake(
      t,
      {
        name: "fx",
        maps: Object.keys(STEMS),
        formats: ["png", ...endings],
        ...settings,
        targets: Object.fromEntries(Object.entries(VARIANTS).map(([target, own]) => [target, own.settings])),
        frame: [108, 108],
        clips: CLIPS,
      },
      { "weave.wgsl": WEAVE },
    );
    const compare = await openModule(t, browser, project, "three");

    for (const [target, variant] of Object.entries(VARIANTS)) {
      for (const ending of endings) {
        for (const [map, stem] of Object.entries(STEMS)) {
          const { format, channels } = codecOf(map);
          const { psnrs, inWrongSpace, upsideDown, ...held } = await compare({
            stem: `${target}/${stem}`,
            ending,
            isColor: COLOR_MAPS.includes(map),
            channels,
            halvings: Math.min(variant.levels - 1, HALVINGS),
          });
          const byLevel = psnrs.map((psnr) => psnr.toFixed(1)).join(", ");
          const figures = `${target}/${stem}.${ending}: ${byLevel} dB; ${inWrongSpace.toFixed(1)} in the wrong space, ${upsideDown.toFixed(1)} upside down`;
          t.diagnostic(figures);
          const zstd = Boolean(variant.settings.zstd) && ending !== "dds";
          assert.deepEqual(held, { format, levels: variant.levels, zstd }, figures);
          assert.ok(
            psnrs.every((psnr, level) => psnr >= leastPsnrs[level]),
            figures,
          );
          assert.ok(
            Math.max(inWrongSpace, upsideDown) < leastPsnrs.at(-1),
            `a mistake is noticed in ${figures}`,
          );
        }
      }
    }
  });
}
