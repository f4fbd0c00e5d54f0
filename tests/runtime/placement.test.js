import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { director, Director, Node, Sprite, UIOpacity } from "cc";
import { SpriteAtlasRenderer } from "../../runtime/cocos/scripts/animation/SpriteAtlasRenderer.ts";
import { SkillVfxPlayer } from "../../runtime/cocos/scripts/combat/SkillVfxPlayer.ts";
import { atlasOf, clipOf } from "./support/atlases.js";

const effects = await atlasOf({ sigil_a: clipOf(), sigil_b: clipOf(), sigil_c: clipOf() });
const heroes = await atlasOf({ knight: clipOf(), orc: clipOf() });

let scene, ground, crowd, player;
beforeEach(() => {
  scene = new Node();
  [ground, crowd] = [childOf(scene), childOf(scene)];
  player = childOf(scene).addComponent(SkillVfxPlayer);
  player.bind(effects);
});

afterEach(() => {
  scene.destroy();
  assert.deepEqual(director.listeners, [], "nothing is still followed");
});

function childOf(parent) {
  const node = new Node();
  parent.addChild(node);
  return node;
}

function actor(clip = "knight") {
  const node = childOf(crowd);
  Object.assign(node.addComponent(SpriteAtlasRenderer), { atlas: heroes }).play(clip);
  return node;
}

/** The nodes that the engine would draw now, back to front. */
function drawn() {
  director.emit(Director.EVENT_BEFORE_DRAW);
  const isShown = (node) => node.activeInHierarchy && node.getComponent(Sprite)?.color.a > 0;
  const below = (node) => [node, ...node.children.flatMap(below)];
  return below(scene).filter(isShown);
}

const rendererOf = (node) => node.getComponent(SpriteAtlasRenderer);
const nameOf = (node) => rendererOf(node).clip.replace("sigil_", "");
const names = () => drawn().map(nameOf).join(" ");
const shown = (name) => drawn().find((node) => nameOf(node) === name);
const cast = (skillId, placement, fields) => player.onSkillCasted({ skillId, placement, ...fields });

/** Where the x axis, the y axis and the pivot are in the world. */
const poseOf = (node) =>
  Object.values(node.getWorldMatrix()).map((value) => Math.round(value * 1e6) / 1e6 + 0);

/** The engine starts a draw call wherever the material changes. */
function drawCalls() {
  const materials = drawn().map((node) => node.getComponent(Sprite).customMaterial);
  return materials.filter((material, index) => material !== materials[index - 1]).length;
}

test("casts and sigils are scaled and flipped, then turned, then offset", () => {
  const knight = actor();
  knight.setPosition(100, 50, 0);
  for (const [placement, pose] of [
    [{ offset: { x: 3, y: 40 }, scale: 0.5 }, [0.5, 0, 0, 0.5, 103, 90]],
    [{ flipX: true }, [-1, 0, 0, 1, 100, 50]],
    [{ flipY: true, order: -1 }, [1, 0, 0, -1, 100, 50]],
    [{ angle: 90 }, [0, 1, -1, 0, 100, 50]],
    [{ angle: 90, flipX: true, scale: 2, offset: { x: 3, y: 0 }, parent: ground }, [0, -2, -2, 0, 103, 50]],
    [{}, [1, 0, 0, 1, 100, 50]],
  ]) {
    // The same two nodes each time, so nothing may be left from the last placement.
    cast("a", placement, { ctx: { caster: knight } });
    player.attachSigil("b", knight, placement);
    assert.deepEqual([poseOf(shown("a")), poseOf(shown("b"))], [pose, pose], Object.keys(placement).join());
    scene.tick(1);
  }
});

test("a crit multiplies the scale, and the rest of an event stays the game's own", () => {
  cast("a", { scale: 2, flipX: true }, { isCrit: true });
  cast("b", null, { scale: 9, angle: 9, offset: { x: 9, y: 9 } });
  assert.deepEqual(drawn().map(poseOf), [
    [-2.7, 0, 0, 2.7, 0, 0],
    [1, 0, 0, 1, 0, 0],
  ]);
});

test("casts are drawn by order, and then the newest on top", () => {
  actor();
  for (let round = 0; round < 2; round++) {
    cast("a", { order: 1 });
    cast("b");
    cast("c", { order: -1 });
    cast("a");
    cast("b", { parent: ground });
    assert.equal(names(), "b knight c b a a");
    scene.tick(1);
  }
});

test("sigils are drawn by order, and below 0 just behind their host", () => {
  const [orc, knight] = [actor("orc"), actor()];
  player.attachSigil("a", knight, { order: 2 });
  player.attachSigil("b", knight);
  player.attachSigil("c", knight, { order: 1 });
  assert.equal(names(), "orc knight b c a");
  player.attachSigil("a", knight, { order: -1 });
  player.attachSigil("b", knight, { order: -2 });
  player.attachSigil("c", knight, { order: -1 });
  player.attachSigil("c", orc, { order: -1 });
  assert.equal(names(), "c orc b a c knight");

  knight.setSiblingIndex(0);
  assert.equal(names(), "b a c knight c orc");
  crowd.children.reverse();
  assert.match(names(), /^c orc b (a c|c a) knight$/);
  ground.addChild(knight);
  assert.match(names(), /^b (a c|c a) knight c orc$/);
});

test("a sigil that is placed again plays on, and stays as it is when given no placement", () => {
  const knight = actor();
  player.attachSigil("a", knight);
  scene.tick(3 / 16);
  for (const [placement, order] of [
    [{ order: -1 }, "a knight"],
    [undefined, "a knight"],
    [{ parent: player.node }, "knight a"],
    [{ parent: ground }, "a knight"],
    [{ parent: knight, order: -1 }, "knight a"],
  ]) {
    player.attachSigil("a", knight, placement);
    assert.deepEqual([names(), rendererOf(shown("a")).frame], [order, 3]);
  }
  assert.deepEqual([ground.children, crowd.children], [[], [knight]]);
});

test("50 actors with sigils from another atlas are 2 or 3 draw calls, given a parent", () => {
  const knights = Array.from({ length: 50 }, () => actor());
  const callsWith = (id, placement) => {
    for (const knight of knights) player.attachSigil(id, knight, placement);
    return drawCalls();
  };
  assert.equal(callsWith("a"), 100);
  assert.equal(callsWith("a", { parent: player.node }), 2);
  cast("c");
  assert.equal(drawCalls(), 2);
  assert.equal(callsWith("b", { parent: ground }), 3);
  assert.equal(drawn().length, 151);
});

for (const where of ["behind its host", "under a parent"]) {
  const placed = (fields) => ({
    ...fields,
    ...(where === "under a parent" ? { parent: ground } : { order: -1 }),
  });

  test(`a sigil ${where} moves as a child does`, () => {
    const knight = actor();
    const placement = { offset: { x: 5, y: 20 }, angle: 30, flipX: true };
    player.attachSigil("a", knight, placement);
    player.attachSigil("b", knight, placed(placement));
    for (const change of [
      () => knight.setPosition(7, -9, 0),
      () => knight.setScale(-2, 3, 0),
      () => (knight.angle = 200),
      () => crowd.setScale(0.5, -0.5, 1),
      () => ground.setPosition(40, 30, 0),
      () => ground.setScale(-4, 4, 1),
      () => (ground.angle = 70),
      () => knight.setScale(0, 0, 1),
    ]) {
      change();
      assert.deepEqual(poseOf(shown("b")), poseOf(shown("a")), String(change));
    }
  });

  test(`a sigil ${where} fades, hides and ends with the host`, () => {
    const knight = actor();
    player.attachSigil("a", knight, placed());
    const sprite = shown("a").getComponent(Sprite);
    scene.addComponent(UIOpacity).opacity = 10;
    knight.addComponent(UIOpacity).opacity = 102;
    knight.getComponent(Sprite).color = { a: 100 };
    assert.deepEqual([names(), sprite.color.a], ["a knight", 40]);
    for (const node of [knight, crowd]) {
      node.active = false;
      assert.equal(names(), "");
      node.active = true;
      assert.equal(names(), "a knight");
    }
    player.attachSigil("a", knight, {});
    assert.deepEqual([names(), sprite.color.a], ["knight a", 255]);

    player.attachSigil("a", knight, placed());
    player.attachSigil("b", knight, placed());
    player.detachSigil("b");
    assert.equal(names(), "a knight");
    knight.destroy();
    assert.deepEqual([names(), ground.children, crowd.children, director.listeners], ["", [], [], []]);
  });
}

test("an effect under a parent follows that layer, and one behind its host follows the host's", () => {
  const knight = actor();
  cast("a", { parent: ground });
  player.attachSigil("b", knight, { parent: ground });
  player.attachSigil("c", knight, { order: -1 });
  [ground.layer, knight.layer, crowd.layer] = [2, 4, 8];
  assert.deepEqual(
    ["a", "b", "c"].map((name) => shown(name).layer),
    [2, 2, 4],
  );
});

test("a sigil that went with its parent, or was cleared from its host, can be attached again", () => {
  const knight = actor();
  player.attachSigil("a", knight, { parent: ground });
  player.attachSigil("b", knight);
  ground.destroy();
  knight.children[0].removeFromParent();
  player.attachSigil("c", knight, { parent: ground });
  cast("c", { parent: ground });
  assert.equal(names(), "knight");
  for (const id of ["a", "b"]) player.attachSigil(id, knight);
  assert.equal(names(), "knight a b");
});
