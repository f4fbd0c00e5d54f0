// three.js shows the `ktx2` format.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bake, openModule } from "./engines/site.js";
import { launchChromium } from "./support/chromium.js";

/** Of 255, averaged over a page. It is ASTC's loss, which grows as a block holds more of the picture. */
const MEAN_TOLERANCE_BY_LEVEL = [1, 2, 3];
const IS_COLOR_BY_STEM = { fx: true, fx_emissive: true, fx_normal: false };

const browser = await launchChromium();
after(() => browser.close());

for (const mipLevels of [0, 2]) {
  test(`three.js shows the KTX2 as the PNG looks, with ${mipLevels} mip levels`, async (t) => {
    const project = await bake(t, {
      name: "fx",
      formats: ["png", "ktx2"],
      atlas: { mipLevels },
      frame: [108, 108],
      clips: { blast: { effect: "explosion", frames: 3 }, lava: { effect: "lava", frames: 1 } },
    });
    const compare = await openModule(t, browser, project, "three");

    for (const [stem, isColor] of Object.entries(IS_COLOR_BY_STEM)) {
      const { levels, differences, inWrongSpace } = await compare({ stem, isColor, mipLevels });
      const means = differences.map(({ mean }) => mean.toFixed(2));
      const figures = `${stem}: ${means.join(", ")} by level; ${inWrongSpace.mean.toFixed(1)} in the wrong space`;
      t.diagnostic(figures);
      assert.equal(levels, mipLevels + 1);
      assert.ok(
        differences.every(({ mean }, level) => mean <= MEAN_TOLERANCE_BY_LEVEL[level]),
        figures,
      );
      assert.ok(inWrongSpace.mean > 5 * MEAN_TOLERANCE_BY_LEVEL[0], figures);
    }
  });
}
