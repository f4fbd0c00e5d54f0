// The edits that the studio sends for a rename or a move, and the values that its editors read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { curveAt, gradientAt, stopsOf } from "../../studio/inspector/values.js";
import { identify } from "../../studio/merge/identity.js";
import { merge } from "../../studio/merge/merge.js";
import { editsBetween } from "../../studio/project/difference.js";
import { applyEdit } from "../../studio/project/edits.js";
import { Timeline } from "../../studio/project/timeline.js";

const edited = (recipe, ...edits) =>
  edits.reduce((before, edit) => identify(before, applyEdit(before, edit)), recipe);
const VARIANTS = ["clips", "b", "variants"];
const BASE = identify(undefined, {
  clips: {
    a: { layers: [{ effect: "smoke" }, { effect: "flame" }, { effect: "sparks" }] },
    b: { effect: "ring", variants: { ice: { fps: 1 }, fire: { fps: 2 } } },
  },
});

/** Also checks that they give the same text, so in the same order. */
function editsTo(recipe) {
  const edits = editsBetween(BASE, recipe);
  assert.equal(JSON.stringify(edits.reduce(applyEdit, BASE)), JSON.stringify(recipe));
  return edits;
}

test("a rename or a move is one edit, and rewrites nothing", () => {
  for (const edit of [
    { path: ["clips", "a"], rename: "c" },
    { path: [...VARIANTS, "ice"], rename: "frost" },
    { path: [...VARIANTS, "fire"], move: 0 },
    { path: ["clips", "a", "layers", 2], move: 0 },
  ]) {
    assert.deepEqual(editsTo(edited(BASE, edit)), [edit]);
  }
});

test("two clips swap names without either taking one that is in use", () => {
  const rename = (from, rename) => ({ path: ["clips", from], rename });
  const edits = editsTo(edited(BASE, rename("a", "c"), rename("b", "a"), rename("c", "b")));
  edits.reduce((recipe, edit) => {
    assert.ok(edit.rename && !(edit.rename in recipe.clips), JSON.stringify(edit));
    return applyEdit(recipe, edit);
  }, BASE);
});

test("layers come, go, move and change in one save", () => {
  const layer = (place, ...rest) => ["clips", "a", "layers", place, ...rest];
  const changes = [
    { path: layer(3), value: { images: "logo.png" } },
    { path: layer(3), move: 0 },
    { path: layer(2) },
    { path: layer(2, "opacity"), value: 0.5 },
  ];
  assert.equal(editsTo(edited(BASE, ...changes)).length, changes.length);
});

test("a new order of variants survives a change to one of them on disk", () => {
  const mine = edited(BASE, { path: [...VARIANTS, "fire"], move: 0 });
  const theirs = edited(BASE, { path: [...VARIANTS, "ice", "fps"], value: 9 });
  const { recipe, clashes } = merge(BASE, mine, theirs);
  assert.equal(JSON.stringify(recipe.clips.b.variants), '{"fire":{"fps":2},"ice":{"fps":9}}');
  assert.deepEqual(clashes, []);
});

test("stops are read in each of their spellings", () => {
  const stops = [
    { place: 0, value: "#fff" },
    { place: 1, value: "#000" },
  ];
  for (const value of [
    "#fff #000",
    "0:#fff 1:#000",
    ["#fff", "#000"],
    [
      [0, "#fff"],
      [1, "#000"],
    ],
  ]) {
    assert.deepEqual(stopsOf(value, 4), stops);
  }
  assert.deepEqual(stopsOf(0.3, 1), [{ place: 0, value: 0.3 }]);
  // A quarter of white's light.
  assert.equal(gradientAt(stops, 0.5), "#898989");
});

test("a curve passes through its stops, and never overshoots them", () => {
  const stops = stopsOf(
    [
      [0, 0],
      [0.1, 1],
      [0.5, 1],
      [1, 0.25],
    ],
    1,
  );
  for (const { place, value } of stops) assert.equal(curveAt(stops, place), value);
  for (let t = 0; t <= 1; t += 0.01) assert.ok(curveAt(stops, t) >= 0 && curveAt(stops, t) <= 1);
});

test("clips that play together each keep their own timing", () => {
  const [thirds, halves, short] = [[2, 2, 2], [3, 3], [2]].map((durations) => ({ durations }));
  const timeline = new Timeline([thirds, halves, short]);
  const framesOf = (clip) => timeline.durations.map((_, step) => timeline.frameOf(clip, step).index);
  assert.deepEqual(timeline.durations, [2, 1, 1, 2]);
  assert.deepEqual([thirds, halves, short].map(framesOf), [
    [0, 1, 1, 2],
    [0, 0, 1, 1],
    [0, 0, 0, 0],
  ]);
  assert.equal(timeline.stepOf(halves, 1), 2);
});
