import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { beforeEach, test } from "node:test";
import { Component, Node, Sprite, warnings } from "cc";
import { SpriteAtlasRenderer } from "../../runtime/cocos/scripts/animation/SpriteAtlasRenderer.ts";
import { SkillVfxPlayer } from "../../runtime/cocos/scripts/combat/SkillVfxPlayer.ts";
import { atlasOf, clipOf } from "./support/atlases.js";

const atlas = await atlasOf({
  sigil_1001_echo: clipOf(),
  skill_1001_sword: clipOf(),
  skill_100_jab: clipOf({ frameCount: 2 }),
  sigil_2001_ward: clipOf({ loop: true }),
});

let bus, player;
beforeEach(() => {
  warnings.length = 0;
  bus = new EventEmitter();
  player = nodeAt(1, 2).addComponent(SkillVfxPlayer);
  player.bind(atlas, bus);
});

function nodeAt(x, y) {
  const node = new Node();
  node.setWorldPosition(x, y, 0);
  return node;
}

const cast = (skillId, fields) => bus.emit("skillCasted", { skillId, ...fields });
const castAt = (x, skillId = 1001) => cast(skillId, { targetPos: { x, y: 0 } });
const onShow = (parent = player.node) =>
  parent.children.filter((node) => node.getComponent(Sprite).color.a > 0);
const clips = (parent) => onShow(parent).map((node) => node.getComponent(SpriteAtlasRenderer).clip);
const xs = () => onShow().map((node) => node.worldPosition.x);

test("a cast plays the skill with exactly that id, else the sigil, once", () => {
  for (const id of [1001, "100", 2001]) cast(id);
  assert.deepEqual(clips(), ["skill_1001_sword", "skill_100_jab", "sigil_2001_ward"]);
  player.node.tick(0.49);
  assert.deepEqual(clips(), ["skill_1001_sword", "sigil_2001_ward"]);
  player.node.tick(0.01);
  assert.deepEqual(clips(), []);
});

test("it plays on the target, else ctx.caster, else the caster property, else the player", () => {
  const gone = nodeAt(-1, -1);
  gone.destroy();
  cast(1001);
  player.caster = nodeAt(3, 0);
  cast(1001, { targetPos: { x: 0, y: 0 }, ctx: { caster: nodeAt(-1, -1) } });
  for (const caster of [
    nodeAt(4, 0),
    nodeAt(5, 0).addComponent(Component),
    { x: 6, y: 0 },
    gone,
    "hero",
    null,
  ]) {
    cast(1001, { targetPos: null, ctx: { caster } });
  }
  player.caster = gone;
  cast(1001, { ctx: 7 });
  assert.deepEqual(xs(), [1, 0, 4, 5, 6, 3, 3, 3, 1]);
});

test("a crit is larger, and its node is not when reused", () => {
  cast(1001, { isCrit: true });
  const [node] = onShow();
  assert.equal(node.scale.x, player.critScale);
  player.node.tick(1);
  cast(1001);
  assert.deepEqual(player.node.children, [node]);
  assert.equal(node.scale.x, 1);
});

test("an exhausted pool reuses its oldest node, draws it on top, and plays it in full", () => {
  player.poolSize = 3;
  castAt(1);
  castAt(2, 100);
  castAt(3);
  player.node.tick(0.25);
  castAt(4);
  assert.deepEqual(xs(), [1, 3, 4]);
  castAt(5);
  castAt(6);
  assert.deepEqual(xs(), [4, 5, 6]);
  player.node.tick(0.49);
  assert.deepEqual(xs(), [4, 5, 6]);
  assert.equal(player.node.children.length, 3);
});

test("of 100 casts at once, the last `poolSize` show", () => {
  const castAll = () => Array.from({ length: 100 }, (_, x) => castAt(x));
  castAll();
  assert.deepEqual([xs().length, xs()[0]], [64, 36]);
  player.poolSize = 100;
  castAll();
  assert.deepEqual([xs().length, xs()[0]], [100, 0]);
});

test("a cast is dropped if the player or its parent is inactive, or becomes so", () => {
  const [above, ground] = [new Node(), new Node()];
  above.addChild(player.node);
  for (const [sleeper, parent] of [[player.node], [above], [above, ground], [ground, ground]]) {
    const castDirectly = () => player.onSkillCasted({ skillId: 1001, placement: { parent } });
    castDirectly();
    assert.equal(clips(parent).length, 1);
    sleeper.active = false;
    castDirectly();
    sleeper.active = true;
    assert.deepEqual(clips(parent), []);
  }
  assert.deepEqual(warnings, []);
});

test("a disabled player on an active node still plays a direct call", () => {
  player.enabled = false;
  player.onSkillCasted({ skillId: 1001 });
  assert.deepEqual(clips(), ["skill_1001_sword"]);
});

test("the pool replaces nodes that the game removed or destroyed", () => {
  player.poolSize = 2;
  [1, 2].forEach((x) => castAt(x));
  player.node.children[0].destroy();
  player.node.children[0].removeFromParent();
  [3, 4].forEach((x) => castAt(x));
  assert.deepEqual(xs(), [3, 4]);
});

test("an unknown id warns once, and takes no node", () => {
  for (const id of [10, 10, "10"]) cast(id);
  for (const id of [100, 100]) player.attachSigil(id, player.node);
  new Node().addComponent(SkillVfxPlayer).onSkillCasted({ skillId: 1001 });
  assert.deepEqual(player.node.children, []);
  assert.deepEqual(warnings, [
    `vfxbake: ${atlas.name} has no clip skill_10_* or sigil_10_*`,
    `vfxbake: ${atlas.name} has no clip sigil_100_*`,
    "vfxbake: call bind before playing skill_1001_* or sigil_1001_*",
  ]);
});

test("it listens once, to the last bus, and only while enabled", () => {
  const next = new EventEmitter();
  const listeners = () => [bus, next].map((own) => own.listenerCount("skillCasted"));
  player.bind(atlas, bus);
  assert.deepEqual(listeners(), [1, 0]);
  cast(1001);
  player.enabled = false;
  assert.deepEqual(clips(), []);
  player.bind(atlas, next);
  assert.deepEqual(listeners(), [0, 0]);
  player.enabled = true;
  assert.deepEqual(listeners(), [0, 1]);
  player.node.destroy();
  assert.deepEqual(listeners(), [0, 0]);
});

test("a sigil loops on its node, once however often it is attached, until it is detached", () => {
  const [hero, ally] = [new Node(), new Node()];
  for (const node of [hero, hero, ally]) player.attachSigil(1001, node);
  player.attachSigil(2001, hero);
  hero.tick(100);
  assert.deepEqual(clips(hero), ["sigil_1001_echo", "sigil_2001_ward"]);
  assert.ok(hero.children[0].getComponent(SpriteAtlasRenderer).playing);

  player.detachSigil("1001", hero);
  assert.deepEqual([clips(hero), clips(ally)], [["sigil_2001_ward"], ["sigil_1001_echo"]]);
  player.attachSigil(1001, hero);
  player.detachSigil(1001);
  assert.deepEqual([clips(hero), clips(ally)], [["sigil_2001_ward"], []]);
  player.node.destroy();
  assert.deepEqual(clips(hero), []);
});

test("casts and sigils follow their parent's layer, so that its camera sees them", () => {
  const own = new Node();
  const layers = () => player.node.children.map((node) => node.layer);
  player.node.addChild(own);
  player.node.layer = 4;
  cast(1001);
  cast(100);
  player.attachSigil(2001, player.node);
  assert.deepEqual(layers(), [0, 4, 4, 4]);
  player.node.tick(0.25);
  player.node.layer = 8;
  assert.deepEqual(layers(), [0, 8, 8, 8], "playing, parked and attached, but not the game's own");
  assert.equal(player.node.listeners.length, 1);
});
