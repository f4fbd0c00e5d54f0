import assert from "node:assert/strict";
import { test } from "node:test";
import { readManifest } from "../../runtime/cocos/scripts/vfxbake/readManifest.ts";
import { clipOf, manifestOf } from "./support/atlases.js";

const read = (manifest, hasImage = () => false) => readManifest("fx", manifest, hasImage);
const TWO_PAGES = { pages: [{ albedo: { png: "fx.png" } }, { albedo: { png: "fx_1.png" } }] };
const FRAME = { x: 0, y: 0, w: 32, h: 32 };

test("the basic manifest plays untrimmed, on one page, at its fps", () => {
  const frames = [0, 1].map((index) => ({ ...FRAME, index, x: 32 * index, pivot: [0.25, 0.75] }));
  const layout = read(manifestOf({ bolt: { frameCount: 2, fps: 4, loop: true, frames } }));

  const clip = { name: "bolt", loop: true, firstFrame: 0, frameEnds: [0.25, 0.5], duration: 0.5 };
  assert.deepEqual(layout.clips.get("bolt"), clip);
  assert.deepEqual(layout.frames[1], {
    page: 0,
    normalY: "up",
    rect: { x: 32, y: 0, width: 32, height: 32 },
    originalSize: { width: 32, height: 32 },
    drawnSize: { width: 32, height: 32 },
    offset: { x: 0, y: 0 },
    anchor: { x: 0.25, y: 0.25 },
  });
});

test("the basic manifest takes whichever maps lie beside it", () => {
  const { pages } = read(manifestOf({}), (file) => file === "fx_normal.png");
  assert.deepEqual(
    pages.map((page) => page.files),
    [{ albedo: { png: "fx.png" }, normal: { png: "fx_normal.png" }, emissive: undefined }],
  );
});

test("each page has its own size, which bounds its frames", () => {
  const sized = (frame) =>
    manifestOf(
      { a: { fps: 8, frames: [frame] } },
      {
        ...TWO_PAGES,
        pageSizes: [
          [256, 256],
          [300, 32],
        ],
      },
    );
  const { pages } = read(sized({ ...FRAME, x: 268, page: 1 }));

  assert.deepEqual([pages[1].width, pages[1].height], [300, 32]);
  assert.throws(() => read(sized({ ...FRAME, y: 1, page: 1 })), /has a frame outside/);
});

test("a grid's mip levels count only while its cells halve evenly", () => {
  const levelsOf = (w, h, mipLevels) => {
    const clips = { a: { fps: 8, grid: [4, 4], frames: [{ ...FRAME, w, h }] } };
    return read(manifestOf(clips, { textureWidth: 4 * w, textureHeight: 4 * h, mipLevels })).pages[0]
      .mipLevels;
  };
  assert.deepEqual(
    [levelsOf(64, 64, 8), levelsOf(64, 64, 2), levelsOf(64, 100, 8), levelsOf(75, 64, 8)],
    [6, 2, 2, 0],
  );
});

test("a sequential clip runs along the grid's rows, and on to the next page", () => {
  const clips = { a: clipOf({ startFrame: 7, frameCount: 2 }), b: clipOf({ startFrame: 63, frameCount: 2 }) };
  const layout = read(manifestOf(clips, { ...TWO_PAGES, defaultPivot: [0.5, 1] }));

  const places = layout.frames.map(({ page, rect }) => [page, rect.x, rect.y].join());
  assert.deepEqual(places, ["0,224,0", "0,0,32", "0,224,224", "1,0,0"]);
  assert.equal(layout.clips.get("b").firstFrame, 2);
  assert.deepEqual(layout.frames[0].anchor, { x: 0.5, y: 0 });
});

test("trimmed frames keep the untrimmed frame's anchor", () => {
  const trimmed = (left, top, w, h) => {
    const pivot = [(50 - left) / w, (72 - top) / h];
    return { x: 0, y: 0, w, h, pivot, offset: [left, top], sourceSize: [100, 80] };
  };
  const { frames } = read(
    manifestOf({ a: { fps: 8, frames: [trimmed(10, 20, 30, 14), trimmed(61, 3, 7, 77)] } }),
  );

  for (const { anchor } of frames) assert.deepEqual(anchor, { x: 0.5, y: 0.1 });
  assert.deepEqual(frames[0].offset, { x: -25, y: 13 });
  assert.deepEqual(frames[0].originalSize, { width: 100, height: 80 });
});

test("a frame's own duration wins over fps, and a clip's normalY over the atlas's", () => {
  const clips = { a: { fps: 2, normalY: "up", frames: [{ ...FRAME, duration: 0.125 }, FRAME] }, b: clipOf() };
  const layout = read(manifestOf(clips, { normalY: "down" }));

  assert.deepEqual(layout.clips.get("a").frameEnds, [0.125, 0.625]);
  assert.deepEqual([layout.frames[0].normalY, layout.frames[2].normalY], ["up", "down"]);
});

test("what could not be played is refused by name", () => {
  const withClip = (clip) => manifestOf({ bad: clip });
  const cases = [
    [null, /fx.json is not an atlas manifest/],
    [{ frames: {}, meta: {} }, /not an atlas manifest/],
    [manifestOf({}, { version: 2 }), /version 2/],
    ...[0, -1, null, "half"].map((scale) => [manifestOf({}, { scale }), /fx.json needs a scale above 0/]),
    [withClip({ fps: 8, frames: [] }), /"bad" needs frames/],
    [withClip({ fps: 8, frameCount: 4 }), /"bad" needs frames/],
    [withClip(clipOf({ fps: 0 })), /"bad" needs an fps/],
    [withClip(clipOf({ fps: -1 })), /"bad" needs an fps/],
    [withClip(clipOf({ startFrame: 60 })), /"bad" has a frame outside/],
    [withClip({ fps: 8, frames: [{ ...FRAME, x: 250 }] }), /"bad" has a frame outside/],
    [withClip(clipOf({ actor: "orc", action: "walk", direction: "left" })), /"bad" has an unknown direction/],
    ...["hit", [1], { hit: 0 }].map((events) => [
      withClip({ fps: 8, frames: [FRAME, { ...FRAME, events }] }),
      /"bad" has events that are not a list of names/,
    ]),
    ...[[1, 2], [1, 2, null], [1, 2, "3"], "123", null].map((tip) => [
      withClip({ fps: 8, frames: [FRAME, { ...FRAME, bones: { tip } }] }),
      /"bad" has a bone that is not three numbers/,
    ]),
  ];
  for (const [manifest, message] of cases) assert.throws(() => read(manifest), message);
});
