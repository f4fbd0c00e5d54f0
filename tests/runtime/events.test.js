import assert from "node:assert/strict";
import { test } from "node:test";
import { actorClips, atlasOf, clipOf, EIGHT_DIRECTIONS, rendererFor } from "./support/atlases.js";

const frameWith = (events, duration) => ({ x: 0, y: 0, w: 32, h: 32, events, duration });
/** Four frames of a quarter of a second. */
const MARKED = { fps: 4, frames: [["a"], undefined, ["b", "c"], ["d"]].map((events) => frameWith(events)) };
const atlas = await atlasOf({
  plain: clipOf(),
  once: MARKED,
  loop: { ...MARKED, loop: true },
  still: { fps: 4, loop: true, frames: [frameWith(["x"])] },
  uneven: { frames: [frameWith(["p"], 0), frameWith(["q"], 1), frameWith(["r"], 0), frameWith(["s"], 0)] },
  ...actorClips("orc", "walk", EIGHT_DIRECTIONS, { ...MARKED, loop: true }),
});

/** `heard` gives what was reported since it was last called, with `!` for `onComplete`. */
function listener(react) {
  const renderer = rendererFor(atlas);
  const log = [];
  const options = {
    onComplete: () => log.push("!"),
    onEvent: (name) => {
      log.push(name);
      react?.(name);
    },
  };
  const heard = () => log.splice(0).join("");
  const after = (seconds) => {
    renderer.update(seconds);
    return heard();
  };
  return { renderer, options, heard, after };
}

function playing(clip, react) {
  const subject = listener(react);
  subject.renderer.play(clip, subject.options);
  return subject;
}

test("each event comes as its frame starts: frame 0's at play, and the last before completion", () => {
  const { heard, after } = playing("once");
  assert.equal(heard(), "a");
  assert.deepEqual(Array(10).fill(0.125).map(after), ["", "", "", "bc", "", "d", "", "!", "", ""]);
});

test("a loop's events come once a lap, at any frame rate", () => {
  for (const rate of [0.5, 1, 3, 7, 30, 60, 144]) {
    const { after } = playing("loop");
    const steps = Array(60 * rate).fill(1 / rate);
    assert.equal(steps.map(after).join(""), `${"abcd".repeat(60)}a`, `${rate} Hz`);
  }
});

test("a long update reports the frames it skips, in order", () => {
  assert.equal(playing("once").after(86_400), "abcd!");
  const { heard, after } = playing("loop");
  heard();
  // To 0.5, 1.25, 2.25 and 4.75 seconds.
  assert.deepEqual([0.5, 0.75, 1, 2.5].map(after), ["bc", "da", "bcda", "bcdabcdabcd"]);
});

test("a stall reports only the last four laps", () => {
  const { heard, after } = playing("loop");
  heard();
  assert.equal(after(4), "bcda".repeat(4));
  assert.equal(after(86_400.75), "abcd".repeat(4));
  // From the last frame to the first, which is the fewest frames for its five wraps.
  assert.equal(after(4.25), "bcda".repeat(4));
  assert.equal(after(1e15), "bcda".repeat(4));
  assert.equal(after(0.5), "bc");
});

test("a loop of one frame reports each lap, and frames of no duration are not missed", () => {
  const still = playing("still");
  assert.deepEqual([0, 0.125, 0.125, 0.5].map(still.after), ["x", "", "x", "xx"]);
  assert.deepEqual([0, 0.5, 0.5].map(playing("uneven").after), ["pq", "", "rs!"]);
});

test("speed scales when events come, and a pause reports none", () => {
  const { renderer, heard, after } = playing("loop");
  heard();
  renderer.speed = 2;
  assert.equal(after(0.25), "bc");
  for (renderer.speed of [0, -1, NaN]) assert.equal(after(1), "");
  renderer.speed = 0.5;
  assert.deepEqual([0.25, NaN, Infinity, -1, 0.25].map(after), ["", "", "", "", "d"]);
});

test("turning, or asking again without a restart, repeats nothing", () => {
  const { renderer, options, heard, after } = listener();
  let turns = 0;
  const turnAndWait = (seconds) => {
    renderer.face({ x: ++turns % 2 ? 1 : -1, y: 0 });
    renderer.playAction("orc", "walk", { ...options, restart: false });
    return after(seconds);
  };
  assert.deepEqual([0, 0.125, 0.375, 0.125, 0.375].map(turnAndWait), ["a", "", "bc", "", "da"]);
  renderer.playAction("orc", "walk", options);
  assert.equal(heard(), "a");
});

test("the handler ends with `stop` or another play, but not with a refused one", () => {
  const [stopped, replaced, refused] = ["loop", "loop", "loop"].map((clip) => playing(clip));
  stopped.renderer.stop();
  replaced.renderer.play("once");
  refused.renderer.play("nothing");
  assert.deepEqual([stopped.after(1), replaced.after(1), refused.after(1)], ["a", "a", "abcda"]);
  assert.equal(playing("plain").after(1), "!");
});

test("a handler that stops drops the other events, and the completion", () => {
  for (const [last, expected] of Object.entries({ a: "a", b: "ab", d: "abcd" })) {
    const { renderer, options, after } = listener((name) => name === last && renderer.stop());
    renderer.play("once", options);
    assert.deepEqual([after(9), after(9), renderer.playing], [expected, "", false]);
  }
});

test("a handler that plays hears only the new clip from then on", () => {
  for (const [last, expected] of Object.entries({ a: "apq", b: "abpq", d: "abcdpq" })) {
    const { renderer, options, after } = listener(
      (name) => name === last && renderer.play("uneven", options),
    );
    renderer.play("once", options);
    assert.equal(after(last === "a" ? 0 : 9), expected);
    assert.deepEqual([renderer.clip, renderer.playing, after(1)], ["uneven", true, "rs!"]);
  }
});

test("a handler can restart its own clip, or ask for it again", () => {
  const again = playing("once", (name) => name === "b" && again.renderer.play("once", again.options));
  assert.deepEqual([again.after(9), again.renderer.frame, again.after(0.5)], ["aba", 0, "ba"]);

  const { renderer, options, after } = listener(() => renderer.play("once", { ...options, restart: false }));
  renderer.play("once", options);
  assert.equal(after(9), "abcd!");
});

test("a handler that turns the actor loses no event", () => {
  const { renderer, options, after } = listener((name) => renderer.face({ x: name === "b" ? 1 : -1, y: 0 }));
  renderer.playAction("orc", "walk", options);
  assert.deepEqual([after(1.25), after(0.25), renderer.clip], ["abcda", "bc", "orc_walk_w"]);
});

test("a handler that throws is not given the same event again", () => {
  const { after } = playing("loop", (name) => assert.notEqual(name, "c"));
  assert.throws(() => after(0.5));
  assert.equal(after(0.25), "abcd");
});
