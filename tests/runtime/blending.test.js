// What a sprite hands to the effect when its atlas has motion and six-way maps. The drawing is in `tests/browser`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Node, Sprite } from "cc";
import { SkillVfxPlayer } from "../../runtime/cocos/scripts/combat/SkillVfxPlayer.ts";
import { atlasWithMaps, clipOf, rendererFor } from "./support/atlases.js";

const FRAME_SECONDS = 1 / 16;
const moving = (fields) => clipOf({ frameCount: 4, motionScale: 0.25, ...fields });
const lasting = (duration) => ({ x: 0, y: 0, w: 32, h: 32, duration });
const CLIPS = {
  skill_1: moving(),
  sigil_2: moving({ startFrame: 8, loop: true }),
  split: moving({ startFrame: 62, loop: true }),
  uneven: { frames: [0.1, 0.4, 0.1].map(lasting), motionScale: 0.25 },
  still: moving({ frameCount: 1, loop: true }),
};
const atlas = await atlasWithMaps(["albedo", "motion"], CLIPS);

/** The index in the atlas's frames and the blend, as the effect reads them from the UVs. */
function shownBy(component) {
  const [u, v] = component.getComponent(Sprite).spriteFrame.uv;
  return [(-1 - u) / 2, (v - 1) / 2048];
}

function playedFor(frames, clip, options) {
  const renderer = rendererFor(atlas);
  renderer.play(clip, options);
  renderer.update(frames * FRAME_SECONDS);
  return renderer;
}

const blendAfter = (...settings) => shownBy(playedFor(...settings))[1];

test("sprites share a material and a texture, and each has its own frame and blend", () => {
  const renderers = [playedFor(1.25, "skill_1"), playedFor(1.5, "skill_1"), playedFor(0.75, "sigil_2")];
  const sprites = renderers.map((renderer) => renderer.getComponent(Sprite));

  assert.deepEqual(renderers.map(shownBy), [
    [1, 0.25],
    [1, 0.5],
    [4, 0.75],
  ]);
  assert.equal(new Set(sprites.map((sprite) => sprite.customMaterial)).size, 1);
  assert.equal(new Set(sprites.map((sprite) => sprite.spriteFrame.texture)).size, 1);
  assert.deepEqual({ ...sprites[2].spriteFrame.rect }, { x: 0, y: 32, width: 32, height: 32 });
  assert.equal(sprites[2].spriteFrame.packable, false);
});

test("a loop blends into its first frame and a one-shot holds its last, whatever was baked", () => {
  assert.deepEqual([blendAfter(3.5, "sigil_2"), blendAfter(3.5, "skill_1", { loop: true })], [0.5, 0.5]);
  assert.deepEqual([blendAfter(3.5, "skill_1"), blendAfter(3.5, "sigil_2", { loop: false })], [0, 0]);
  assert.deepEqual(shownBy(playedFor(9, "skill_1")), [3, 0]);
  assert.equal(atlas.layout.frames[7].motion.next, 4);
});

test("the blend is a fraction of the frame's own duration", () => {
  assert.equal(blendAfter(0.2 / FRAME_SECONDS, "uneven"), 0.25);
});

test("it does not blend on to another page, nor a lone frame into itself", () => {
  assert.deepEqual(
    [0.5, 1.5, 2.5, 3.5].map((frames) => blendAfter(frames, "split")),
    [0.5, 0, 0.5, 0],
  );
  assert.equal(blendAfter(0.5, "still"), 0);

  const renderer = playedFor(0.5, "split");
  renderer.update(2 * FRAME_SECONDS);
  assert.equal(renderer.getComponent(Sprite).spriteFrame.texture.mipmaps[0].stem, "albedo1");
});

test("the engine is asked to redraw only when the picture changes", () => {
  const renderer = playedFor(0.25, "skill_1");
  const sprite = renderer.getComponent(Sprite);
  const redrawsAt = (speed) => {
    sprite.redraws = 0;
    renderer.speed = speed;
    renderer.update(FRAME_SECONDS / 4);
    return sprite.redraws;
  };
  assert.deepEqual([redrawsAt(1), redrawsAt(0), redrawsAt(4)], [1, 0, 1]);
  renderer.stop();
  assert.deepEqual([redrawsAt(1), shownBy(renderer)], [0, [1, 0.5]]);
});

test("casts and sigils blend, until the atlas is told not to", (t) => {
  const [player, host] = [new Node().addComponent(SkillVfxPlayer), new Node()];
  player.bind(atlas);
  player.onSkillCasted({ skillId: 1 });
  player.attachSigil(2, host);
  const shownAfter = (frames) =>
    [player.node, host].map((parent) => {
      parent.tick(frames * FRAME_SECONDS);
      return shownBy(parent.children[0]);
    });

  assert.deepEqual(shownAfter(1.5), [
    [1, 0.5],
    [5, 0.5],
  ]);
  atlas.blendFrames = false;
  t.after(() => (atlas.blendFrames = true));
  assert.deepEqual(shownAfter(0.25), [
    [1, 0],
    [5, 0],
  ]);
});

test("a filled sprite, and any sprite of an atlas with no motion map, shows the shared sprite frame", async () => {
  const filled = playedFor(0.25, "skill_1");
  filled.getComponent(Sprite).type = Sprite.Type.FILLED;
  const plain = rendererFor(await atlasWithMaps(["albedo"], CLIPS));
  plain.play("skill_1");

  for (const renderer of [filled, plain]) {
    renderer.update(FRAME_SECONDS / 2);
    assert.equal(renderer.getComponent(Sprite).spriteFrame, renderer.atlas.frames[0].spriteFrame);
  }
});

test("the maps choose the effect's variant, and only those that it reads are loaded", async () => {
  const variantOf = async (...maps) => {
    const { defines, properties } = (await atlasWithMaps(["albedo", "normal", ...maps], CLIPS)).frames[0]
      .material;
    return [defines, Object.keys(properties).filter((name) => properties[name].mipmaps)];
  };
  assert.deepEqual(await variantOf("height", "orm"), [
    { USE_MOTION: false, USE_SIX_WAY: false },
    ["normalMap"],
  ]);
  assert.deepEqual(await variantOf("positive", "negative", "motion"), [
    { USE_MOTION: true, USE_SIX_WAY: true },
    ["positiveMap", "negativeMap", "motionMap", "motionTable"],
  ]);
});

test("all pages share one table, which goes with the atlas", async () => {
  const own = await atlasWithMaps(["albedo", "motion"], CLIPS);
  const [table, ...others] = new Set(own.frames.map((frame) => frame.material.properties.motionTable));
  own.destroy();
  assert.deepEqual([others, table.isValid], [[], false]);
});
