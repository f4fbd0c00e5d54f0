import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { warnings } from "cc";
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

test("an unknown action warns once and changes nothing", () => {
  const orc = acting("orc", "walk");
  assert.deepEqual([orc.playAction("orc", "fly"), orc.playAction("orc", "fly")], [false, false]);
  assert.equal(directionAfter(orc, 1, 0), "e");
  assert.deepEqual(warnings, [`vfxbake: ${atlas.name} has no action "fly" of actor "orc"`]);
});
