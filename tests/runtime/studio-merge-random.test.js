// Random edits on both sides of the studio's merge. Every value is unique, and everything that can be renamed
// or moved holds a serial number, so the test knows where each edit must end up without asking the merge.

import assert from "node:assert/strict";
import { test } from "node:test";
import { identify } from "../../studio/merge/identity.js";
import { merge } from "../../studio/merge/merge.js";
import { editsBetween } from "../../studio/project/difference.js";
import { applyEdit } from "../../studio/project/edits.js";

const ROUNDS = Number(process.env.MERGE_ROUNDS ?? 400);
const HOLDERS = ["clips", "actors", "actions", "layers", "attach"];
const EXPORTS = ["cocos", "plist", "texturepacker", "godot"];
/** Few, so that both sides often pick the same one. */
const NEW_NAMES = ["x", "y", "z"];

/** @type {(value: any) => any} Keeps the page's marks, as its own edits do. */
function copy(value) {
  if (typeof value !== "object") return value;
  const result = Array.isArray(value) ? [] : { ...value };
  for (const key of Object.keys(value)) result[key] = copy(value[key]);
  return result;
}
const plain = (value) => JSON.parse(JSON.stringify(value));

/** Every numbered thing in `owner`, with where it is. */
function thingsIn(owner, owners = []) {
  return HOLDERS.filter((kind) => owner[kind]).flatMap((kind) =>
    Object.entries(owner[kind]).flatMap(([key, thing]) => [
      { thing, kind, key, holder: owner[kind], owners },
      ...thingsIn(thing, [...owners, thing._serial]),
    ]),
  );
}

class Author {
  #state;
  #last = 1000;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed;
  }

  below(count) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * count);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  unique() {
    return ++this.#last;
  }

  thing(kind) {
    const numbers = ["_serial", "seed", "fps", "depth", "frames"].map((key) => [key, this.unique()]);
    const thing = { ...Object.fromEntries(numbers), pivot: [this.unique(), this.unique()] };
    const list = (kind) => [0, 1, 2, 3].map(() => this.thing(kind));
    if (kind === "actors") return { ...thing, attach: list("attach"), actions: this.named("actions") };
    if (kind === "clips" && this.below(2)) return { ...thing, layers: list("layers") };
    return kind === "actions"
      ? thing
      : { ...thing, [kind === "attach" ? "model" : "effect"]: this.pick("pq") };
  }

  named(kind) {
    return Object.fromEntries(["a", "b"].map((name) => [name, this.thing(kind)]));
  }

  /** A copy with a few edits. They are few enough that everything stays recognisable. */
  edited(base) {
    const recipe = copy(base);
    for (let left = 1 + this.below(4); left > 0; left--) this.#edit(recipe);
    return recipe;
  }

  #edit(recipe) {
    const { thing, kind, key, holder } = this.pick(thingsIn(recipe));
    const isList = Array.isArray(holder);
    const name = this.pick(NEW_NAMES);
    const take = () => (isList ? holder.splice(Number(key), 1) : delete holder[key]);
    const put = (item) =>
      isList ? holder.splice(this.below(holder.length + 1), 0, item) : (holder[name] = item);
    const hasRoom = isList || !(name in holder);
    const toggle = (member) =>
      EXPORTS.filter((other) => recipe.exports.includes(other) !== (other === member));
    const move = () => hasRoom && take() && put(thing);
    this.pick([
      () => (thing[this.pick(["fps", "bevel"])] = this.unique()),
      () => (thing.pivot[this.below(2)] = this.unique()),
      () => (thing.params = { ...thing.params, [this.pick("uv")]: this.unique() }),
      () => delete thing.fps,
      () => (recipe.exports = toggle(this.pick(EXPORTS))),
      () => Object.keys(holder).length > 1 && take(),
      () => hasRoom && put(this.thing(kind)),
      move,
      move,
    ])();
  }
}

/** What a recipe says, as facts that no rename or move disturbs. Each is about a thing and those that own it. */
function factsOf(recipe) {
  const facts = new Map(recipe.exports.map((member) => [`exports ${member}`, { value: true, about: [] }]));
  for (const { thing, key, holder, owners } of thingsIn(recipe)) {
    const add = (what, value) =>
      value && facts.set(`${thing._serial} ${what}`, { value, what, about: [...owners, thing._serial] });
    assert.ok(!facts.has(`${thing._serial} owner`), "nothing is there twice");
    add("owner", owners.at(-1) ?? "recipe");
    if (!Array.isArray(holder)) add("name", key);
    const {
      seed,
      fps,
      depth,
      frames,
      bevel,
      effect,
      model,
      pivot: [x, y],
      params,
    } = thing;
    const values = { seed, fps, depth, frames, bevel, effect, model, x, y, ...params };
    for (const [what, value] of Object.entries(values)) add(what, value);
  }
  return facts;
}

/** Whether one list item is before another, for every two. */
function ordersOf(recipe) {
  const items = thingsIn(recipe).filter(({ holder }) => Array.isArray(holder));
  const pairs = items.flatMap((a) =>
    items.filter((b) => a !== b && a.holder === b.holder).map((b) => [a, b]),
  );
  return new Map(
    pairs.map(([a, b]) => [`${a.thing._serial} ${b.thing._serial}`, Number(a.key) < Number(b.key)]),
  );
}

/** Answers the clashes as the dialog does, until a choice brings up no more. */
function settle(base, mine, theirs, choose) {
  for (const choices = new Map(); ;) {
    const result = merge(base, mine, theirs, choices);
    const open = result.clashes.find(({ id }) => !choices.has(id));
    if (!open) return { ...result, choices };
    choices.set(open.id, choose());
  }
}

function checkNothingIsLost(versions, { recipe, clashes, choices }) {
  const [base, mine, theirs] = versions.map(factsOf);
  const result = factsOf(recipe);
  const valuesAt = (id) => [base, mine, theirs, result].map((facts) => facts.get(id)?.value);
  const shown = JSON.stringify(clashes.filter(({ kind }) => kind !== "order").map((c) => [c.mine, c.theirs]));
  const ids = new Set([base, mine, theirs, result].flatMap((facts) => [...facts.keys()]));
  const factAt = (id) => base.get(id) ?? mine.get(id) ?? theirs.get(id) ?? assert.fail(`${id} is invented`);

  // The things that cannot be merged: removed on one side and changed on the other, or wanting one name.
  const contested = new Set();
  for (const [one, other] of [
    [mine, theirs],
    [theirs, mine],
  ]) {
    for (const serial of [...base.values()].map(({ about }) => about.at(-1))) {
      if (serial && !one.has(`${serial} owner`) && shown.includes(`"_serial":${serial}`))
        contested.add(serial);
    }
    const claims = (facts) =>
      [...facts].filter(([id, { what, value }]) => what === "name" && base.get(id)?.value !== value);
    for (const [, a] of claims(one)) {
      const isRival = ([, b]) =>
        a.value === b.value && a.about.at(-2) === b.about.at(-2) && a.about.at(-1) !== b.about.at(-1);
      if (claims(other).some(isRival) && shown.includes(`"_serial":${a.about.at(-1)}`))
        contested.add(a.about.at(-1));
    }
  }
  // A list item that took the place of one that the other side edited or removed is listed against that.
  for (const { path, mine, theirs } of clashes) {
    const serials = [mine?._serial, theirs?._serial];
    if (typeof path.at(-1) === "number" && serials.some(Boolean))
      serials.filter(Boolean).forEach((serial) => contested.add(serial));
  }

  for (const id of ids) {
    const [was, own, other, got] = valuesAt(id);
    const { about, what } = factAt(id);
    const isAlive = (serial) => result.has(`${serial} owner`);
    const doubt = about.findLast((serial) => contested.has(serial));
    if (about.some((serial) => contested.has(serial) && !isAlive(serial))) continue;
    const keeper = doubt && [mine, theirs].filter((side) => side.has(`${doubt} owner`));
    if (doubt && what === "name" && doubt === about.at(-1) && keeper.length === 2) continue;
    if (keeper?.length === 1) {
      // A rename that lost its name is listed as well.
      const lostName = what === "name" && clashes.some(({ kind }) => kind === "taken");
      assert.ok(got === keeper[0].get(id)?.value || lostName, `${id} is kept whole`);
    } else if (own === was || other === was || own === other) {
      assert.equal(got, own === was ? other : own, `${id} does not clash`);
    } else {
      const clash = clashes.filter((clash) => clash.mine === own && clash.theirs === other);
      assert.ok(
        clash.some((one) => one[choices.get(one.id)] === got),
        `${id} is listed, and is as chosen`,
      );
    }
  }

  if (clashes.some(({ kind }) => kind === "order")) return;
  const [oldOrder, ownOrder, otherOrder] = versions.map(ordersOf);
  for (const [pair, got] of ordersOf(recipe)) {
    const [was, own, other] = [oldOrder, ownOrder, otherOrder].map((order) => order.get(pair));
    if (![was, own, other].includes(undefined))
      assert.equal(got, own === was ? other : own, `order of ${pair}`);
  }
}

test("no edit on either side is lost without being listed", () => {
  const kinds = new Set();
  let clean = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const author = new Author(Math.imul(seed, 2654435761));
    const start = { exports: ["cocos"], clips: author.named("clips") };
    if (seed % 3 === 0) start.actors = { a: author.thing("actors") };
    // With ids, as in the page, and with none.
    const mark = seed % 2 ? identify : (_, recipe) => recipe;
    const base = mark(undefined, start);
    const [mine, theirs] = [mark(base, author.edited(base)), mark(base, plain(author.edited(base)))];
    try {
      for (const choose of [() => "mine", () => "theirs", () => author.pick(["mine", "theirs"])]) {
        const result = settle(base, mine, theirs, choose);
        checkNothingIsLost([base, mine, theirs], result);
        assert.deepEqual(
          plain(editsBetween(theirs, result.recipe).reduce(applyEdit, theirs)),
          plain(result.recipe),
        );
      }
      const first = merge(base, mine, theirs);
      const again = merge(first.base, first.recipe, theirs);
      assert.deepEqual(plain(again.recipe), plain(first.recipe), "a rebased draft is the same draft");
      assert.equal(again.clashes.length > 0, first.clashes.length > 0, "and its clashes stay open");
      first.clashes.forEach(({ kind }) => kinds.add(kind));
      clean += first.clashes.length === 0;
    } catch (cause) {
      throw new Error(`seed ${seed}: ${cause.message}`, { cause });
    }
  }
  assert.deepEqual([...kinds].sort(), ["name", "order", "taken", "value"]);
  assert.ok(clean > ROUNDS / 2);
});
