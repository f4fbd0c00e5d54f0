// An atlas of sprites: frames for an ordinary Sprite, and nine-slices.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Size, Sprite, UITransform, warnings } from "cc";
import { atlasWithMaps, rendererFor } from "./support/atlases.js";

/** `ui/panel` is 40 by 24 at full scale, and lies on a page that is wider than the first. */
function atlasAt(scale) {
  const [w, h, ...slice] = [40, 24, 4, 6, 8, 10].map((pixels) => scale * pixels);
  const panel = (x) => ({ page: 1, x, y: 7, w, h });
  const triangle = [
    [0, 0],
    [9, 0],
    [0, 5],
  ];
  const clips = {
    "ui/buttons/ok": {
      fps: 1,
      frames: [{ x: 1, y: 2, w: 9, h: 5, name: "ui/buttons/ok.png", polygon: triangle }],
    },
    "ui/panel": { fps: 1, loop: true, slice, frames: [panel(101), panel(3)] },
  };
  const pageSizes = [
    [11, 9],
    [187, 57],
  ];
  return atlasWithMaps(["albedo"], clips, { scale, textureWidth: 11, textureHeight: 9, pageSizes });
}

const insetsOf = (frame) => [frame.insetLeft, frame.insetTop, frame.insetRight, frame.insetBottom];
const sidesOf = ({ width, height }) => [width, height];

test("a clip's first frame is found by its path, on its own page", async () => {
  const atlas = await atlasAt(1);
  const found = atlas.clipNames.map((name) => atlas.getSpriteFrame(name));
  assert.deepEqual(
    found.map(({ texture, rect }) => [texture.mipmaps[0].stem, rect.x, rect.y, ...sidesOf(rect)]),
    [
      ["albedo0", 1, 2, 9, 5],
      ["albedo1", 101, 7, 40, 24],
    ],
  );
  assert.deepEqual(found.map(insetsOf), [
    [0, 0, 0, 0],
    [4, 6, 8, 10],
  ]);
  assert.equal(atlas.getSpriteFrame("ui/panel"), found[1]);
  atlas.destroy();
  assert.ok(found.every((frame) => !frame.isValid));
});

test("an unknown clip has no frame, and warns once", async () => {
  const atlas = await atlasAt(1);
  warnings.length = 0;
  assert.deepEqual([atlas.getSpriteFrame("ok"), atlas.getSpriteFrame("ok")], [null, null]);
  assert.deepEqual(warnings, [`vfxbake: ${atlas.name} has no clip "ok"`]);
});

for (const [scale, columns, rows] of [
  [1, [101, 105, 133, 141], [31, 21, 13, 7]],
  [0.5, [101, 103, 117, 121], [19, 14, 10, 7]],
  [2, [101, 109, 165, 181], [55, 35, 19, 7]],
]) {
  test(`at a scale of ${scale}, borders are cut at the stored texels and drawn at full size`, async () => {
    const frame = (await atlasAt(scale)).getSpriteFrame("ui/panel");
    assert.deepEqual(insetsOf(frame), [4, 6, 8, 10]);
    assert.deepEqual(
      frame.uvSliced,
      rows.flatMap((v) => columns.map((u) => ({ u, v }))),
    );
  });
}

test("a renderer keeps the game's size only for a sliced clip on a sliced sprite", async () => {
  const atlas = await atlasAt(1);
  const afterAFrame = (clip, type) => {
    const renderer = rendererFor(atlas);
    const sprite = Object.assign(renderer.addComponent(Sprite), { type });
    const transform = renderer.getComponent(UITransform);
    transform.setContentSize(new Size(300, 80));
    renderer.play(clip);
    renderer.node.tick(1.5);
    return [sprite.spriteFrame.rect.x, insetsOf(sprite.spriteFrame), sidesOf(transform.contentSize)];
  };
  assert.deepEqual(afterAFrame("ui/panel", Sprite.Type.SLICED), [3, [4, 6, 8, 10], [300, 80]]);
  assert.deepEqual(afterAFrame("ui/panel", Sprite.Type.SIMPLE), [3, [4, 6, 8, 10], [40, 24]]);
  assert.deepEqual(afterAFrame("ui/buttons/ok", Sprite.Type.SLICED), [1, [0, 0, 0, 0], [9, 5]]);
});
