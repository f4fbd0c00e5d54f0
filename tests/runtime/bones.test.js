import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { mock, test } from "node:test";
import { Node, Vec3, warnings } from "cc";
import { transformSync } from "esbuild";
import { SpriteAtlasRenderer } from "../../runtime/cocos/scripts/animation/SpriteAtlasRenderer.ts";
import { actorClips, atlasOf, clipOf, EIGHT_DIRECTIONS, rendererFor } from "./support/atlases.js";
import { cornersOf } from "./support/quad.js";

const FRAME = { x: 0, y: 0, w: 32, h: 32 };
const tipsAt = (...tips) => ({ fps: 4, frames: tips.map((tip) => ({ ...FRAME, bones: { tip } })) });
const atlas = await atlasOf({
  plain: clipOf(),
  ...actorClips("orc", "attack", ["s"], tipsAt([3, -20, 5], [-4.5, 0, 12])),
  ...actorClips("orc", "attack", ["n"], tipsAt([-3, -24, -5], [4.5, 2, -12])),
});

function placeOf(renderer, name) {
  const out = new Vec3();
  assert.equal(renderer.bone(name, out), true);
  return [out.x, out.y, out.z];
}

/** Runs the manual's example that starts with `start`, and gives the value of `result`. */
function runExample(start, scope, result) {
  const manual = readFileSync(new URL("../../docs/cocos.md", import.meta.url), "utf8");
  const { code } = transformSync(manual.match(`\`\`\`ts\\s+(${start}[^]*?)\`\`\``)[1], { loader: "ts" });
  return new Function(...Object.keys(scope), `${code} return ${result};`)(...Object.values(scope));
}

test("a bone is y up, and follows the frame and the direction on show", () => {
  const orc = rendererFor(atlas);
  orc.playAction("orc", "attack");
  assert.deepEqual(placeOf(orc, "tip"), [3, 20, 5]);
  orc.update(0.25);
  assert.deepEqual(placeOf(orc, "tip"), [-4.5, 0, 12]);
  orc.face({ x: 0, y: 1 });
  assert.deepEqual(placeOf(orc, "tip"), [4.5, -2, -12]);
  orc.stop();
  orc.atlas = null;
  assert.deepEqual(placeOf(orc, "tip"), [4.5, -2, -12]);
});

test("a bone on a trimmed frame's corner is on the quad's, at any scale and with any flip", async () => {
  for (const scale of [1, 0.5, 2]) {
    const scaled = (...sizes) => sizes.map((size) => size * scale);
    const [w, h] = scaled(32, 16);
    // At full size the pivot is at 40, 60 of 80 by 80, and the stored top left at 8, 20.
    const trimmed = { ...FRAME, w, h, offset: scaled(8, 20), sourceSize: scaled(80, 80), pivot: [1, 2.5] };
    const frames = [{ ...trimmed, bones: { corner: scaled(-32, -40, 6) } }];
    const renderer = rendererFor(await atlasOf({ a: { fps: 4, frames } }, { scale }));
    renderer.node.setScale(-2, 3, 1);
    renderer.play("a");

    assert.deepEqual(placeOf(renderer, "corner"), [-32, 40, 6]);
    const { x, y } = cornersOf(renderer.node)[2];
    assert.ok(Math.hypot(x + 32, y - 40) < 1e-9, `${x}, ${y} at a scale of ${scale}`);
  }
});

test("with no such bone it gives false, and neither writes nor warns", () => {
  const orc = rendererFor(atlas);
  const out = new Vec3(7, 8, 9);
  assert.equal(orc.bone("tip", out), false);
  orc.playAction("orc", "attack");
  assert.deepEqual([orc.bone("tail", out), orc.bone("constructor", out)], [false, false]);
  orc.play("plain");
  assert.equal(orc.bone("tip", out), false);
  assert.deepEqual([out, warnings], [new Vec3(7, 8, 9), []]);
});

test("the manual's handler sounds a step, and puts sparks on the tip", async () => {
  const frames = [
    { ...FRAME, events: ["step"], bones: { tip: [1, -2, 3] } },
    { ...FRAME, events: ["hit"], bones: { tip: [14, -9, -3] } },
  ];
  const heroes = await atlasOf({ sparks: clipOf(), ...actorClips("knight", "attack", ["s"], { frames }) });
  const [knight, sparks] = [rendererFor(heroes), rendererFor(heroes)];
  const audio = { playOneShot: mock.fn() };
  runExample("const tip ", { knight, audio, footstep: {}, sparks: sparks.node, Vec3, SpriteAtlasRenderer });

  assert.deepEqual([audio.playOneShot.mock.callCount(), sparks.clip], [1, null]);
  knight.update(1 / 16);
  assert.deepEqual([sparks.clip, sparks.node.position], ["sparks", new Vec3(14, 9, 0)]);
});

test("the manual's shadow keeps in step with its actor", async () => {
  const walk = { loop: true, pixelsPerUnit: 24 };
  const knight = rendererFor(
    await atlasOf({
      ...actorClips("knight", "walk", EIGHT_DIRECTIONS, walk),
      ...actorClips("knight_shadow", "walk", EIGHT_DIRECTIONS, { ...walk, shadow: "alone" }),
    }),
  );
  const scope = { knight, shadowNode: new Node(), CARRY_ON: { restart: false }, SpriteAtlasRenderer };
  const { shadow, act } = runExample("const shadow ", scope, "{ shadow, act }");
  knight.node.setPosition(5, 6, 0);
  for (let update = 0; update < 11; update++) {
    act("walk", { x: 1, y: update });
    for (const renderer of [knight, shadow]) renderer.update(1 / 16);
  }

  assert.deepEqual([knight.clip, knight.frame], ["knight_walk_n", 3]);
  assert.deepEqual([shadow.clip, shadow.frame], ["knight_shadow_walk_n", 3]);
  assert.deepEqual(shadow.node.position, new Vec3(5, 6, 0));
});
