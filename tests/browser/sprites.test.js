// PixiJS and Phaser draw a folder of sprites from the `texturepacker` export.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { difference } from "./engines/pixels.js";
import { bake, openModule } from "./engines/site.js";
import { drawSprites } from "./engines/spriteReference.js";
import { launchChromium } from "./support/chromium.js";
import { ART, FILES, uiRecipe } from "./support/uiArt.js";

const SIDE = 160;

/** The middles stretch by whole numbers, so that no pixel's centre falls between two texels. */
const SCENE = [
  { clip: "buttons/ok", corner: [4, 6] },
  { clip: "icons/ok", corner: [44, 8] },
  { clip: "icons/small/a & b", corner: [70, 2] },
  { clip: "panels/patch", corner: [110, 6] },
  { clip: "panels/plain", corner: [6, 48], size: [92, 40] },
  { clip: "panels/patch", corner: [20, 96], size: [114, 54] },
].map((sprite) => ({ ...sprite, art: ART[sprite.clip] }));

/** Where each engine holds a sprite that has no pivot of its own, as a fraction of it. */
const OWN_ANCHOR = { pixi: 0, phaser: 0.5 };

const browser = await launchChromium();
after(() => browser.close());

for (const [engine, scale] of [
  ["pixi", 1],
  ["pixi", 0.5],
  ["phaser", 1],
]) {
  test(`${engine} draws sprites by path and stretches nine-slices, baked at a scale of ${scale}`, async (t) => {
    const project = await bake(t, uiRecipe({ scale, exports: ["texturepacker"] }), FILES);
    const { pages, clips } = project.manifest("ui");
    assert.ok(pages.length > 1, "there are several pages");
    assert.deepEqual(clips["buttons/ok"].frames[0].offset, [6 * scale, 2 * scale], "a sprite is trimmed");

    const sprites = SCENE.map(({ clip, art, corner, size }) => {
      const pivot = art.pivot ?? (size ?? art.size).map((side) => OWN_ANCHOR[engine] * side);
      return { name: `${clip}.png`, position: corner.map((edge, axis) => edge + pivot[axis]), size };
    });
    const draw = await openModule(t, browser, project, `${engine}Sprites`);
    const seen = await draw({ sheetFile: "ui.sheet.json", side: SIDE, sprites });
    assert.equal(difference(seen, drawSprites(SIDE, SCENE)).largest, 0);
  });
}
