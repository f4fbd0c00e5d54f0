import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { Sprite, UITransform, warnings } from "cc";
import { atlasOf, clipOf, rendererFor } from "./support/atlases.js";

const lasting = (duration) => ({ x: 0, y: 0, w: 32, h: 32, duration });
const atlas = await atlasOf({
  once: clipOf(),
  loop: clipOf({ startFrame: 8, loop: true }),
  uneven: { frames: [0.1, 0.5, 0, 0.02].map(lasting) },
});

function playing(clip, options) {
  const renderer = rendererFor(atlas);
  assert.equal(renderer.play(clip, options), true);
  return renderer;
}

function run(renderer, steps, deltaSeconds) {
  for (let step = 0; step < steps; step++) renderer.update(deltaSeconds);
  return renderer.frame;
}

test("play shows the first frame at once, lit, with the pivot at the node", () => {
  const renderer = playing("loop");
  const { spriteFrame, customMaterial, sizeMode, trim } = renderer.getComponent(Sprite);

  assert.deepEqual({ ...spriteFrame.rect }, { x: 0, y: 32, width: 32, height: 32 });
  assert.deepEqual([sizeMode, trim, spriteFrame.packable], [Sprite.SizeMode.CUSTOM, false, false]);
  assert.ok(customMaterial.effectAsset);
  assert.deepEqual({ ...renderer.getComponent(UITransform).anchorPoint }, { x: 0.5, y: 0.1 });
  assert.deepEqual({ ...renderer.getComponent(UITransform).contentSize }, { width: 32, height: 32 });
});

test("the frame on show depends on the time, at any frame rate", () => {
  for (const rate of [7, 24, 30, 60, 144, 1000]) {
    const renderer = playing("loop");
    for (let step = 1; step <= 60 * rate; step++) {
      renderer.update(1 / rate);
      const expected = Math.floor((16 * step) / rate) % 8;
      assert.equal(renderer.frame, expected, `step ${step} at ${rate} Hz`);
      assert.equal(renderer.getComponent(Sprite).spriteFrame.rect.x, 32 * expected);
    }
  }
});

test("a one-shot completes once, on the step that ends it, and keeps its last frame", () => {
  for (const rate of [2, 30, 60, 144]) {
    const onComplete = mock.fn();
    const renderer = playing("once", { onComplete });
    run(renderer, rate / 2 - 1, 1 / rate);
    assert.deepEqual([renderer.playing, onComplete.mock.callCount()], [true, 0]);
    run(renderer, 1, 1 / rate);
    assert.deepEqual([renderer.playing, onComplete.mock.callCount()], [false, 1]);
    assert.equal(run(renderer, 99, 1 / rate), 7);
    assert.equal(onComplete.mock.callCount(), 1);
  }
});

test("a long stall skips frames and laps", () => {
  assert.equal(run(playing("loop"), 1, 86_400.2), 3);
  assert.equal(run(playing("once"), 1, 86_400.2), 7);
});

test("frames keep their own durations", () => {
  const frameAt = (seconds) => run(playing("uneven"), 1, seconds);
  assert.deepEqual([0.09, 0.1, 0.59, 0.6].map(frameAt), [0, 1, 1, 3]);
});

test("speed scales time, and nonsense steps change nothing", () => {
  const renderer = playing("once");
  renderer.speed = 2;
  assert.equal(run(renderer, 1, 1 / 16), 2);
  for (const deltaSeconds of [NaN, Infinity, -1]) assert.equal(run(renderer, 1, deltaSeconds), 2);
  for (renderer.speed of [0, -1, NaN]) assert.equal(run(renderer, 1, 1), 2);
  renderer.speed = 0.5;
  assert.equal(run(renderer, 2, 1 / 16), 3);
});

test("the loop option overrides the clip's", () => {
  assert.equal(run(playing("once", { loop: true }), 1, 0.51), 0);
  assert.equal(run(playing("loop", { loop: false }), 1, 0.51), 7);
});

test("stop holds the frame, and neither it, another play nor a loop completes", () => {
  const onComplete = mock.fn();
  const [stopped, replaced, looping] = ["once", "once", "loop"].map((clip) => playing(clip, { onComplete }));
  run(stopped, 1, 0.2);
  stopped.stop();
  replaced.play("uneven");

  assert.deepEqual(
    [stopped, replaced, looping].map((renderer) => run(renderer, 1, 5)),
    [3, 3, 0],
  );
  assert.equal(onComplete.mock.callCount(), 0);
});

test("a completion callback can start another clip, with a callback of its own", () => {
  const onComplete = mock.fn();
  const renderer = playing("once", { onComplete: () => renderer.play("uneven", { onComplete }) });
  run(renderer, 1, 1);
  assert.deepEqual([renderer.clip, renderer.frame, renderer.playing], ["uneven", 0, true]);
  run(renderer, 1, 1);
  assert.equal(onComplete.mock.callCount(), 1);
});

test("an unknown clip, or no atlas, warns once and changes nothing", () => {
  warnings.length = 0;
  const renderer = playing("loop");
  const results = [
    renderer.play("constructor"),
    renderer.play("constructor"),
    rendererFor(null).play("once"),
  ];

  assert.deepEqual(results, [false, false, false]);
  assert.deepEqual([renderer.clip, renderer.playing], ["loop", true]);
  assert.deepEqual(warnings, [
    `vfxbake: ${atlas.name} has no clip "constructor"`,
    'vfxbake: set atlas before playing clip "once"',
  ]);
});
