import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { mock, test } from "node:test";
import { Node, warnings } from "cc";
import { transformSync } from "esbuild";
import { SpriteAtlasRenderer } from "../../runtime/cocos/scripts/animation/SpriteAtlasRenderer.ts";
import { actorClips, atlasOf, clipOf, EIGHT_DIRECTIONS, rendererFor } from "./support/atlases.js";

const SIXTEEN_DIRECTIONS = "s ssw sw wsw w wnw nw nnw n nne ne ene e ese se sse".split(" ");
const atlas = await atlasOf({
  ...actorClips("orc", "walk", EIGHT_DIRECTIONS, { loop: true }),
  ...actorClips("orc", "attack", EIGHT_DIRECTIONS),
  ...actorClips("orc", "death", ["s"]),
  ...actorClips("bat", "fly", SIXTEEN_DIRECTIONS),
  ...actorClips("imp", "walk", ["s", "w", "n"]),
  ...actorClips("imp", "walk", ["e"], { frameCount: 4 }),
  puff: clipOf(),
});

function acting(actor, action, options) {
  const renderer = rendererFor(atlas);
  assert.equal(renderer.playAction(actor, action, options), true);
  return renderer;
}

function directionAfter(renderer, x, y) {
  renderer.face({ x, y });
  return renderer.clip.split("_").pop();
}

test("an actor starts facing the viewer, and a vector of any length picks a direction, y up", () => {
  const orc = acting("orc", "walk");
  assert.equal(orc.clip, "orc_walk_s");
  assert.equal(directionAfter(orc, -1e-9, 0), "w");
  assert.equal(directionAfter(orc, 500, 400), "ne");
  assert.equal(directionAfter(orc, 0.1, 1), "n");
  assert.equal(directionAfter(orc, 2, -1), "se");
});

test("each direction owns the arc around it", () => {
  for (const [renderer, directions] of [
    [acting("imp", "walk"), ["s", "w", "n", "e"]],
    [acting("orc", "walk"), EIGHT_DIRECTIONS],
    [acting("bat", "fly"), SIXTEEN_DIRECTIONS],
  ]) {
    directions.forEach((direction, index) => {
      for (const stray of [-0.49, 0, 0.49]) {
        const angle = (2 * Math.PI * (index + stray)) / directions.length;
        assert.equal(directionAfter(renderer, -Math.sin(angle), -Math.cos(angle)), direction);
      }
    });
  }
});

test("a tie or a zero vector keeps the direction", () => {
  const imp = acting("imp", "walk");
  for (const [x, y, direction] of [
    [1, 0, "e"],
    [0, 1, "n"],
  ]) {
    imp.face({ x, y });
    assert.equal(directionAfter(imp, 1, 1), direction);
    assert.equal(directionAfter(imp, 0, 0), direction);
  }
});

test("turning keeps the phase, to less than a frame, and the callback", () => {
  const onComplete = mock.fn();
  const orc = acting("orc", "attack", { onComplete });
  orc.update(3.5 / 16);
  orc.face({ x: 1, y: 0 });
  assert.deepEqual([orc.clip, orc.frame], ["orc_attack_e", 3]);
  orc.update(0.5 / 16);
  assert.equal(orc.frame, 4);
  orc.update(4 / 16);
  orc.face({ x: -1, y: 0 });
  orc.update(1);
  assert.deepEqual([orc.clip, orc.frame, onComplete.mock.callCount()], ["orc_attack_w", 7, 1]);
});

test("a direction with fewer frames is entered the same fraction of the way through", () => {
  const imp = acting("imp", "walk");
  imp.update(6 / 16);
  imp.face({ x: 1, y: 0 });
  assert.equal(imp.frame, 3);
});

test("the heading outlasts plain clips, and actions with fewer directions", () => {
  const orc = rendererFor(atlas);
  orc.face({ x: -1, y: 1 });
  orc.playAction("orc", "death");
  assert.equal(orc.clip, "orc_death_s");
  orc.playAction("orc", "walk");
  assert.equal(orc.clip, "orc_walk_nw");
  orc.play("puff");
  assert.equal(directionAfter(orc, 1, 0), "puff");
  orc.playAction("orc", "attack");
  assert.equal(orc.clip, "orc_attack_e");
});

test("asking again restarts, unless `restart` is false", () => {
  const carryOn = { restart: false };
  for (const start of [
    (orc, options) => orc.playAction("orc", "attack", options),
    (orc, options) => orc.play("puff", options),
  ]) {
    const orc = acting("orc", "walk");
    const frameAfter = (seconds, options) => {
      orc.update(seconds);
      assert.equal(start(orc, options), true);
      return orc.frame;
    };
    const onComplete = mock.fn();
    assert.equal(frameAfter(2 / 16, carryOn), 0, "another clip starts");
    assert.equal(frameAfter(2 / 16, { onComplete }), 0);
    orc.face({ x: 1, y: 0 });
    assert.equal(frameAfter(2 / 16, carryOn), 2);
    assert.equal(frameAfter(9, carryOn), 7, "a one-shot stays ended");
    assert.equal(onComplete.mock.callCount(), 1);
    orc.stop();
    assert.deepEqual([frameAfter(0, carryOn), orc.playing], [0, true]);
  }
});

test("the manual's loop idles, walks and attacks", async () => {
  const manual = readFileSync(new URL("../../docs/cocos.md", import.meta.url), "utf8");
  const { code } = transformSync(manual.match(/```ts\s+(const knight .*?)```/s)[1], { loader: "ts" });
  const heroes = await atlasOf({
    ...actorClips("knight", "idle", EIGHT_DIRECTIONS, { loop: true }),
    ...actorClips("knight", "walk", EIGHT_DIRECTIONS, { loop: true }),
    ...actorClips("knight", "attack", EIGHT_DIRECTIONS),
  });
  const example = `return (async () => { ${code} return { knight, attack, animate }; })()`;
  const start = new Function("node", "SpriteAtlasRenderer", "VfxAtlas", example);
  const { knight, attack, animate } = await start(new Node(), SpriteAtlasRenderer, { load: () => heroes });
  const after = (updates, x, y) => {
    for (let update = 0; update < updates; update++) {
      animate({ x, y });
      knight.update(1 / 16);
    }
    return `${knight.clip} ${knight.frame}`;
  };

  assert.equal(after(3, 0, 0), "knight_idle_s 3");
  assert.equal(after(10, 1, 0), "knight_walk_e 2");
  assert.equal(after(2, 0, 1), "knight_walk_n 4");
  attack();
  assert.equal(after(8, 0, 1), "knight_attack_n 7");
  assert.equal(after(2, 0, 0), "knight_idle_n 2");
});

test("an unknown action warns once and changes nothing", () => {
  const orc = acting("orc", "walk");
  assert.deepEqual([orc.playAction("orc", "fly"), orc.playAction("orc", "fly")], [false, false]);
  assert.equal(directionAfter(orc, 1, 0), "e");
  assert.deepEqual(warnings, [`vfxbake: ${atlas.name} has no action "fly" of actor "orc"`]);
});
