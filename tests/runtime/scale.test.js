// An atlas baked at another `scale` is drawn at the size and place of the full one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Node, Sprite } from "cc";
import { SkillVfxPlayer } from "../../runtime/cocos/scripts/combat/SkillVfxPlayer.ts";
import { atlasWithMaps, rendererFor } from "./support/atlases.js";
import { cornersOf } from "./support/quad.js";

/** Frames that are trimmed each in its own way, about a pivot at (40, 72) of the full frame. */
function clipAt(scale, fields) {
  const frame = ([left, top, w, h, ...sourceSize]) => ({
    x: 0,
    y: 0,
    w: scale * w,
    h: scale * h,
    pivot: [(40 - left) / w, (72 - top) / h],
    offset: [scale * left, scale * top],
    sourceSize: sourceSize.map((side) => scale * side),
  });
  const frames = [
    [12, 20, 32, 16, 100, 80],
    [60, 4, 8, 76, 100, 80],
    [0, 0, 64, 96, 64, 96],
  ];
  return { fps: 1, motionScale: 0.25, frames: frames.map(frame), ...fields };
}

function atlasAt(scale, maps = ["albedo"]) {
  const walk = (direction) => clipAt(scale, { actor: "orc", action: "walk", direction });
  const clips = { skill_1: clipAt(scale), sigil_2: clipAt(scale), south: walk("s"), north: walk("n") };
  return atlasWithMaps(maps, clips, { scale });
}

function cornersInWorld(node) {
  const { m00, m01, m04, m05, m12, m13 } = node.getWorldMatrix();
  const world = ({ x, y }) => [m00 * x + m04 * y + m12, m01 * x + m05 * y + m13];
  return cornersOf(node)
    .flatMap(world)
    .map((value) => value.toFixed(3));
}

const spritesUnder = (node) => [
  ...(node.getComponent(Sprite) ? [node] : []),
  ...node.children.flatMap(spritesUnder),
];

/** Plays the atlas in every way that a game can. Gives each sprite's corners and UVs, half-way through each frame. */
function playAll(atlas) {
  const [clip, actor] = [rendererFor(atlas), rendererFor(atlas)];
  const [scene, player, hosts] = [
    new Node(),
    new Node().addComponent(SkillVfxPlayer),
    [new Node(), new Node()],
  ];
  for (const node of [clip.node, actor.node, player.node, ...hosts]) scene.addChild(node);
  for (const host of hosts) host.setPosition(5, -9, 0);
  clip.node.setScale(3, -2, 1);
  clip.play("skill_1");
  actor.playAction("orc", "walk");
  actor.face({ x: 0, y: 1 });
  const placement = { offset: { x: 7, y: 85 }, scale: 0.4, angle: 30, flipX: true };
  player.bind(atlas);
  player.onSkillCasted({ skillId: 1, targetPos: { x: 20, y: 30 }, isCrit: true, placement });
  player.attachSigil(2, hosts[0], placement);
  player.attachSigil(2, hosts[1], { ...placement, order: -1 });

  return [0.5, 1, 1].flatMap((seconds) => {
    scene.tick(seconds);
    return spritesUnder(scene).map((node) => [
      cornersInWorld(node),
      [...node.getComponent(Sprite).spriteFrame.uv],
    ]);
  });
}

for (const maps of [["albedo"], ["albedo", "motion"]]) {
  test(`clips, actors, casts and sigils keep their size and place, with ${maps.join(" and ")}`, async () => {
    const expected = playAll(await atlasAt(1, maps));
    assert.equal(expected.length, 5 * 3);
    for (const scale of [0.25, 0.5, 2]) assert.deepEqual(playAll(await atlasAt(scale, maps)), expected);
  });
}

test("a renderer that changes atlas keeps its size, and leaves its node's scale alone", async () => {
  const renderer = rendererFor(null);
  for (const scale of [0.5, 1, 2]) {
    renderer.atlas = await atlasAt(scale);
    renderer.play("skill_1");
    const [bottomLeft, , , topRight] = cornersOf(renderer.node).map(({ x, y }) => [x, y].map(Math.round));
    assert.deepEqual(
      [bottomLeft, topRight],
      [
        [-28, 36],
        [4, 52],
      ],
    );
    assert.deepEqual({ ...renderer.node.scale }, { x: 1, y: 1, z: 1 });
  }
});

test("motion vectors reach in the page's own pixels, where the effect works", async () => {
  const { frames } = (await atlasAt(0.5, ["albedo", "motion"])).layout;
  assert.deepEqual(frames[0].motion.reach, { x: 12.5, y: -10 });
});
