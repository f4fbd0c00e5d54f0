// Other people's parsers read the `spine`, `libgdx` and `starling` exports as the manifest has them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TextureAtlas } from "@esotericsoftware/spine-core";
import { bake, openModule } from "./engines/site.js";
import { pngOf } from "./support/art.js";
import { launchChromium } from "./support/chromium.js";
import { ART, FILES, uiRecipe } from "./support/uiArt.js";

/** The sprites, and an animation of two of them. */
async function bakeWith(t, keys) {
  const recipe = uiRecipe(keys);
  recipe.sprites[0].sequences = "run_*";
  const run = {
    "art/hero/run_1.png": pngOf(ART["buttons/ok"]),
    "art/hero/run_2.png": pngOf({ ...ART["buttons/ok"], at: ART["icons/small/a & b"].at }),
  };
  const project = await bake(t, recipe, { ...FILES, ...run });
  const manifest = project.manifest("ui");
  assert.deepEqual(Object.keys(manifest.clips).sort(), [...Object.keys(ART), "hero/run"].sort());
  assert.ok(new Set(manifest.pageSizes.map(String)).size > 1, "the pages differ in size");
  return { project, manifest };
}

/** Each page, with its frames as `describe(frame, clip's name)` gives them. */
function pagesOf({ pages, pageSizes, clips }, describe) {
  return pages.map(({ albedo }, page) => ({
    image: albedo.png,
    size: pageSizes[page],
    frames: Object.entries(clips).flatMap(([clip, { frames }]) =>
      frames.filter((frame) => frame.page === page).map((frame) => describe(frame, clip)),
    ),
  }));
}

const stemOf = (frame) => frame.name.replace(/\.png$/, "");
const placeOf = ({ x, y, w, h, offset, sourceSize }) => ({ rect: [x, y, w, h], offset, sourceSize });

const ATLASES = {
  spine: { file: "ui.spine.atlas", naming: (frame) => [stemOf(frame), -1] },
  libgdx: { file: "ui.atlas", naming: (frame, clip) => [clip, clip === "hero/run" ? frame.index : -1] },
};

function readRegion({ name, index, degrees, x, y, width, height, ...region }) {
  // Spine keeps the fields that it has no use for.
  const field = (key) => region.values?.[region.names.indexOf(key)];
  return {
    naming: [name, index],
    degrees,
    rect: [x, y, width, height],
    // Its own offset is from the bottom left.
    offset: [region.offsetX, region.originalHeight - height - region.offsetY],
    sourceSize: [region.originalWidth, region.originalHeight],
    split: field("split"),
    pad: field("pad"),
  };
}

for (const [name, { file, naming }] of Object.entries(ATLASES)) {
  for (const alpha of ["straight", "premultiplied"]) {
    test(`Spine reads the ${name} export, with ${alpha} alpha`, async (t) => {
      const { project, manifest } = await bakeWith(t, { exports: [name], alpha });
      const { pages } = new TextureAtlas(project.read(`out/${file}`));
      const leftRightTopBottom = (borders) => borders && [0, 2, 1, 3].map((side) => borders[side]);
      assert.deepEqual(
        pages.map((page) => ({
          image: page.name,
          size: [page.width, page.height],
          frames: page.regions.map(readRegion),
        })),
        pagesOf(manifest, (frame, clip) => ({
          naming: naming(frame, clip),
          degrees: 0,
          ...placeOf(frame),
          split: leftRightTopBottom(ART[clip]?.slice),
          pad: leftRightTopBottom(ART[clip]?.padding),
        })),
      );
      for (const page of pages) assert.equal(page.pma, alpha === "premultiplied");
    });
  }
}

test("Phaser reads the starling export", async (t) => {
  const { project, manifest } = await bakeWith(t, { exports: ["starling"] });
  const browser = await launchChromium();
  const read = await openModule(t, browser, project, "phaserXml");
  t.after(() => browser.close());
  const files = manifest.pages.map(({ albedo }) => albedo.png.replace(/png$/, "xml"));
  assert.deepEqual(
    await read({ files }),
    pagesOf(manifest, (frame, clip) => {
      const isTrimmed = frame.w < frame.sourceSize[0] || frame.h < frame.sourceSize[1];
      return {
        name: stemOf(frame),
        ...placeOf(frame),
        frameXY: isTrimmed ? frame.offset.map((pixels) => 0 - pixels) : [],
        pivot: ART[clip]?.pivot ?? [],
      };
    }),
  );
});
