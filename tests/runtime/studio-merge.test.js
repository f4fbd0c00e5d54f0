// The studio's three-way merge, case by case. It needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { identify } from "../../studio/merge/identity.js";
import { assume } from "../../studio/merge/marks.js";
import { merge } from "../../studio/merge/merge.js";
import { editsBetween } from "../../studio/project/difference.js";
import { applyEdit } from "../../studio/project/edits.js";

/** @type {(value: object) => object} Without the page's marks. */
const plain = (value) => JSON.parse(JSON.stringify(value));
const clips = (clips) => ({ clips });
const clip = (a) => clips({ a });
const layers = (...layers) => clip({ layers });
const actor = (knight) => ({ actors: { knight } });

const DISC = { effect: "disc", params: { radius: 0.25 } };
const [SMOKE, FLAME, SPARKS] = ["smoke", "flame", "sparks"].map((effect) => ({ effect }));

/** Checks it with the sides either way round. */
function merges(base, one, other, expected) {
  for (const { recipe, clashes } of [merge(base, one, other), merge(base, other, one)]) {
    assert.deepEqual(clashes, []);
    assert.deepEqual(plain(recipe), expected);
  }
}

/** Checks the only clash, and the result of each choice. */
function clashes(base, mine, theirs, [kind, path], ifMine = mine, ifTheirs = theirs) {
  const found = merge(base, mine, theirs).clashes;
  assert.deepEqual(
    found.map((clash) => [clash.kind, clash.path.join(".")]),
    [[kind, path]],
  );
  const choose = (side) => plain(merge(base, mine, theirs, new Map([[found[0].id, side]])).recipe);
  assert.deepEqual([choose("mine"), choose("theirs")], [ifMine, ifTheirs]);
  return found[0];
}

test("a clip renamed in the page keeps its change on disk", () => {
  const changed = { effect: "disc", params: { radius: 0.4 }, fps: 30 };
  merges(
    clip(DISC),
    clips({ b: { ...DISC, seed: 9 } }),
    clip(changed),
    clips({ b: { ...changed, seed: 9 } }),
  );
});

test("an edit stays on its layer when another is inserted below it", () => {
  const [edited, inserted] = [
    { ...FLAME, opacity: 0.5 },
    { ...FLAME, blend: "add" },
  ];
  const [base, mine] = [layers(SMOKE, FLAME), layers(SMOKE, edited)];
  const theirs = layers(SMOKE, inserted, FLAME);
  merges(base, mine, theirs, layers(SMOKE, inserted, edited));
  assert.deepEqual(editsBetween(theirs, merge(base, mine, theirs).recipe), [
    { path: ["clips", "a", "layers", 2, "opacity"], value: 0.5 },
  ]);
});

test("an edit follows a clip that was renamed on disk", () => {
  const [base, mine, theirs] = [clip(DISC), clip({ ...DISC, fps: 30 }), clips({ b: DISC })];
  merges(base, mine, theirs, clips({ b: { ...DISC, fps: 30 } }));
  assert.deepEqual(merge(base, mine, theirs).followed, [{ from: ["clips", "a"], to: "b" }]);
});

test("the halves of a pivot are merged apart", () => {
  const pivot = (...pivot) => clip({ ...DISC, pivot });
  merges(pivot(0.5, 0.9), pivot(0.25, 0.9), pivot(0.5, 1), pivot(0.25, 1));
  clashes(pivot(0.5, 0.9), pivot(0.25, 0.9), pivot(0, 1), ["value", "clips.a.pivot.0"], pivot(0.25, 1));
  assert.deepEqual(editsBetween(pivot(0.5, 1), pivot(0.25, 1)), [
    { path: ["clips", "a", "pivot", 0], value: 0.25 },
  ]);
  const mine = assume(pivot(0.25, 0.9), ["clips", "a", "pivot"], [0.5, 0.9]);
  assert.deepEqual(
    plain(merge(clip(DISC), mine, pivot(0.5, 1)).recipe),
    pivot(0.25, 1),
    "where it was unset",
  );
});

test("one new name on both sides is a clash, and the two are never mixed", () => {
  const [mine, theirs] = [{ ...SMOKE, fps: 1 }, { images: "art" }];
  const clash = clashes(clips({}), clip(mine), clip(theirs), ["value", "clips.a"]);
  assert.deepEqual([clash.mine, clash.theirs], [mine, theirs]);
  merges(clips({}), clip(mine), clip(mine), clip(mine));
});

test("a rename onto a name that the other side added keeps its old name if it loses", () => {
  const [renamed, added] = [clips({ b: DISC }), clips({ a: DISC, b: SMOKE })];
  clashes(clip(DISC), renamed, added, ["taken", "clips.b"]);
  clashes(clip(DISC), added, renamed, ["taken", "clips.b"]);
});

test("two renames of one clip clash over the name alone", () => {
  const fast = { ...DISC, fps: 30 };
  clashes(clip(DISC), clips({ b: DISC }), clips({ c: fast }), ["name", "clips.a"], clips({ b: fast }));
});

test("a removal clashes with an edit or a rename", () => {
  clashes(clip(DISC), clips({}), clip({ ...DISC, fps: 30 }), ["value", "clips.a"]);
  clashes(clip(DISC), clips({ b: DISC }), clips({}), ["value", "clips.a"]);
  const mine = layers(SMOKE, { ...FLAME, opacity: 0 }, SPARKS);
  clashes(layers(SMOKE, FLAME, SPARKS), mine, layers(SMOKE, SPARKS), ["value", "clips.a.layers.1"]);
  clashes(layers(SMOKE, FLAME), layers(SMOKE), layers(FLAME), ["value", "clips.a.layers"]);
});

test("edits follow names that are swapped, shifted or used again", () => {
  const [big, fast] = [
    { effect: "disc", params: { radius: 1 } },
    { ...DISC, fps: 30 },
  ];
  const [base, mine] = [clips({ a: DISC, b: big }), clips({ a: fast, b: big })];
  merges(base, mine, clips({ a: big, b: DISC }), clips({ a: big, b: fast }));
  merges(base, mine, clips({ b: DISC, c: big }), clips({ b: fast, c: big }));
  merges(base, mine, clips({ a: SMOKE, b: big, c: DISC }), clips({ a: SMOKE, b: big, c: fast }));
  const looped = { ...DISC, loop: true };
  const copied = clips({ a: looped, b: big, c: DISC });
  merges(base, mine, copied, clips({ ...copied.clips, a: { ...looped, fps: 30 } }));
});

test("a rename that could be of either of two clips is not guessed", () => {
  const fast = { ...SMOKE, fps: 30 };
  const [base, mine] = [clips({ a: SMOKE, b: SMOKE }), clips({ a: fast, b: SMOKE })];
  clashes(base, mine, clips({ c: SMOKE }), ["value", "clips.a"], clips({ a: fast, c: SMOKE }));
  merges(base, mine, clips({ c: SMOKE, d: SMOKE }), clips({ c: fast, d: SMOKE }));
});

test("the page's own rename is known however much else it changes, and its seed yields to the disk's", () => {
  const base = identify(undefined, clip(SMOKE));
  const rewritten = { ...base.clips.a, effect: "flame", fps: 1, seed: 9 };
  const mine = assume({ ...base, clips: { b: rewritten } }, ["clips", "b", "seed"], 9);
  const { recipe, clashes } = merge(base, mine, identify(base, clip({ ...SMOKE, seed: 7 })));
  assert.deepEqual([plain(recipe), clashes], [clips({ b: { ...FLAME, fps: 1, seed: 7 } }), []]);
});

test("an actor and its action are renamed on one side, and edited on the other", () => {
  const knight = (actions) => ({ model: "k.glb", actions });
  merges(
    actor(knight({ idle: {}, walk: { loop: true } })),
    actor(knight({ idle: {}, walk: { loop: true, fps: 9 } })),
    { actors: { hero: knight({ idle: {}, run: { loop: true } }) } },
    { actors: { hero: knight({ idle: {}, run: { loop: true, fps: 9 } }) } },
  );
});

test("list items are followed as they move", () => {
  const faint = { ...SMOKE, opacity: 0.5 };
  merges(layers(SMOKE, FLAME), layers(faint, FLAME), layers(FLAME, SMOKE), layers(FLAME, faint));
  merges(
    layers(SMOKE, SMOKE),
    layers(SMOKE, faint),
    layers(FLAME, SMOKE, SMOKE),
    layers(FLAME, SMOKE, faint),
  );
  const base = layers(SMOKE, FLAME, SPARKS);
  clashes(base, layers(FLAME, SMOKE, SPARKS), layers(SMOKE, SPARKS, FLAME), ["order", "clips.a.layers"]);
  clashes(layers(SMOKE), layers(faint), layers(FLAME), ["value", "clips.a.layers.0"]);

  const inputs = (names) => clip({ ...DISC, inputs: [...names] });
  merges(inputs("ab"), inputs("ax"), inputs("nab"), inputs("nax"));
  clashes(inputs("ab"), inputs("ax"), inputs("ay"), ["value", "clips.a.inputs.1"]);

  const [left, right] = ["l", "r"].map((to) => ({ model: "sword.glb", to }));
  const attach = (...attach) => actor({ attach });
  const big = { ...right, scale: 2 };
  merges(attach(left, right), attach(left, big), attach(right), attach(big));
});

test("sets are merged by member", () => {
  const formats = (...formats) => ({ formats });
  merges(formats("png", "webp"), formats("png", "webp", "ktx2"), formats("webp"), formats("webp", "ktx2"));
  clashes(formats("png", "webp"), formats("png"), formats("webp"), ["value", "formats"]);
  const mine = assume(formats("png", "astc"), ["formats"], ["png", "webp", "astc"]);
  assert.deepEqual(plain(merge({}, mine, formats("png", "webp")).recipe), formats("png"));
});

test("a setting is merged across its spellings", () => {
  const scale = (scale) => layers({ ...SMOKE, scale });
  merges(scale(2), scale([3, 2]), scale([2, 4]), scale([3, 4]));
  const [base, mine, theirs] = [[1, 2], { radius: 3, strength: 2 }, [1, 4]].map((glow) => ({ glow }));
  assert.deepEqual(merge(base, mine, theirs).recipe, { glow: [3, 4] });
  clashes(base, { glow: false }, theirs, ["value", "glow"]);
  const params = (params) => clip({ effect: "disc", params });
  merges(clip(DISC), clip({ effect: "disc" }), params({ radius: 0.25, gain: 1 }), params({ gain: 1 }));
});

test("a new source clashes with edits that suit only the old one", () => {
  const mine = { effect: "smoke", params: { rise: 1 }, fps: 9 };
  for (const source of [FLAME, { layers: [SMOKE] }]) {
    clashes(
      clip(SMOKE),
      clip(mine),
      clip(source),
      ["source", "clips.a"],
      clip(mine),
      clip({ ...source, fps: 9 }),
    );
    merges(clip(SMOKE), clip({ ...SMOKE, fps: 9 }), clip(source), clip({ ...source, fps: 9 }));
  }
});

test("a clip may have any name", () => {
  const named = (entry) => JSON.parse(`{ "clips": { "__proto__": ${JSON.stringify(entry)}, "glow": {} } }`);
  const sides = [{ fps: 1 }, { seed: 2 }, { fps: 1, seed: 2 }].map((more) => named({ ...DISC, ...more }));
  merges(named(DISC), ...sides);
});

test("a removed list item is one edit, and leaves the text of the others alone", () => {
  const [from, to] = [layers(SMOKE, FLAME, SPARKS), layers(FLAME, SPARKS)];
  const edits = editsBetween(from, to);
  assert.deepEqual(edits, [{ path: ["clips", "a", "layers", 0] }]);
  assert.deepEqual(edits.reduce(applyEdit, from), to);
});
