// Adding things to the recipe, and ordering a clip's parts.

import * as api from "../api.js";
import { subjectName } from "../format.js";
import { complain } from "../notices.js";
import { pick } from "../panels/finder.js";
import { askForName } from "../panels/question.js";
import { isSettled, state, update } from "../state.js";
import { freePath, objectionTo, objectionToName } from "./clips.js";
import * as draft from "./draft.js";
import { isObject, listOf, namesIn, valueAt } from "./edits.js";
import { inheritanceOf, wholeActor } from "./likeness.js";
import { timelineOf } from "./rows.js";
import { reload, restructure } from "./sync.js";

/** @typedef {import("./edits.js").Path} Path */

/** The keys of a clip that become its first layer's. Its seed stays, as that layer takes it. */
const LAYER_KEYS = ["effect", "params", "inputs", "simulation"];
/** An actor with no `actions` takes the animations that have such names. */
const USUAL_ANIMATION = /idle|walk|attack|hit|death/i;

const at = (path) => valueAt(draft.recipe(), path);

/** @type {(path: Path, value: unknown, inherited?: unknown) => draft.Change} A new list starts with what it replaces. */
const appended = (path, value, inherited) =>
  listOf(at(path)).length > 0
    ? { path: [...path, at(path).length], value }
    : { path, value: [...listOf(at(path) ?? inherited), value] };

/** Adds a clip, a folder of sprites or an actor. */
export async function addEntry() {
  const choice = await pick("Add to the atlas", ["effect", "art", "folder", "model"]);
  if (!choice) return;
  const { kind, id } = choice;
  update({ tab: "clip" });
  if (kind === "folder") {
    return restructure([appended(["sprites"], { from: id })], ["sprites", listOf(at(["sprites"])).length]);
  }
  const value = kind === "model" ? await actorOf(id) : { [kind === "art" ? "images" : "effect"]: id };
  const path = freePath([kind === "model" ? "actors" : "clips", subjectName(id)]);
  return restructure([{ path, value }], path);
}

async function actorOf(model) {
  const { animations = [] } = await api.inspect(state.edits, model).catch(() => ({ animations: undefined }));
  if (animations.some(({ name }) => USUAL_ANIMATION.test(name))) return { model };
  return {
    model,
    actions: { idle: animations.length > 0 ? { animation: 0, loop: true } : { animation: false, frames: 1 } },
  };
}

/** @param {Path} path Of a clip or a variant that has an effect or layers. */
export async function addLayer(path) {
  const variants = at([...path, "variants"]);
  if (
    at([...path, "effect"]) &&
    namesIn(variants).some((name) => LAYER_KEYS.some((key) => variants[name]?.[key]))
  ) {
    return complain(
      "A variant changes this clip's effect or its parameters, which a clip of layers does not have.",
    );
  }
  const choice = await pick("Add a layer", ["effect", "art"]);
  if (!choice) return;
  const [entry, layers] = [at(path), [...path, "layers"]];
  const layer = { [choice.kind === "art" ? "images" : "effect"]: choice.id };
  const moved = LAYER_KEYS.filter((key) => key in entry);
  const first = Object.fromEntries(moved.map((key) => [key, entry[key]]));
  const conversion = [
    { path: layers, value: [first, layer] },
    ...moved.map((key) => ({ path: [...path, key] })),
  ];
  update({ layer: entry.layers?.length ?? 1 });
  return restructure(entry.layers ? [appended(layers, layer)] : conversion);
}

/** @type {(path: Path, inherited: unknown) => Promise<void>} `path` is of whatever takes filters. */
export async function addFilter(path, inherited) {
  const choice = await pick("Add a filter", ["filter"]);
  if (!choice) return;
  return restructure([appended([...path, "filters"], { effect: choice.id }, inherited)]);
}

/** @type {(path: Path, nodes: string[]) => Promise<void>} `path` is of an actor, and `nodes` are its model's. */
export async function addAttachment(path, nodes) {
  const choice = await pick("Attach a model", ["model"]);
  if (!choice) return;
  const to = nodes.find((name) => /hand/i.test(name)) ?? nodes[0] ?? "";
  const { attach } = inheritanceOf(draft.recipe(), path[1]);
  return restructure([appended([...path, "attach"], { model: choice.id, to }, attach)]);
}

/** @type {(noun: string, owner: Path, name: string) => Promise<Path | null>} */
async function askForPath(noun, owner, name) {
  const answer = await askForName({
    title: `Add ${noun}`,
    name: String(freePath([...owner, name]).at(-1)),
    objection: (name) => objectionTo([...owner, name]),
    verb: "Add",
  });
  return answer === null ? null : [...owner, answer];
}

/** @param {Path} path Of a clip. */
export async function addVariant(path) {
  const owner = [...path, "variants"];
  const variant = await askForPath("a variant", owner, "variant");
  if (!variant) return;
  // The entry itself is no longer baked once it has variants, so its own look becomes one.
  const plain = isObject(at(owner)) ? [] : [{ path: owner, value: { plain: {} } }];
  return restructure([...plain, { path: variant, value: {} }], variant);
}

/** @param {Path} path Of an actor. */
export async function addAction(path) {
  const action = await askForPath("an action", [...path, "actions"], "action");
  if (!action) return;
  const [first] = state.row.clips;
  const value = USUAL_ANIMATION.test(String(action.at(-1))) || !first ? {} : { animation: false };
  return restructure([...listingOf(path), { path: action, value }], action);
}

/** @type {(path: Path) => draft.Change[]} Writes down an actor's found actions, which one listed action would drop. */
export function listingOf(path) {
  if (wholeActor(draft.recipe(), path[1]).actions !== undefined) return [];
  const found = state.rows.filter((row) => row.kind === "action" && row.path[1] === path[1] && !row.broken);
  return found.map(({ path, clips }) => ({ path, value: clips[0].settings.loop ? { loop: true } : {} }));
}

/** @type {(path: Path, events: object) => Promise<void>} Names the playhead's frame. An event may have several. */
export async function addEvent(path, events) {
  const [clip] = state.row.clips;
  const frame = clip ? timelineOf(state.row).frameOf(clip, state.frame).index : 0;
  update({ playing: false });
  const name = await askForName({
    title: `Add an event at frame ${frame + 1}`,
    name: "hit",
    objection: objectionToName,
    verb: "Add",
  });
  if (name === null) return;
  const frames = [...new Set([valueAt(events, [name]) ?? [], frame].flat())].sort((a, b) => a - b);
  const value = { ...events, [name]: frames.length > 1 ? frames : frame };
  return restructure([...listingOf(path.slice(0, 2)), { path, value }]);
}

export async function addTarget() {
  const path = await askForPath("a target", ["targets"], "phone");
  if (path) await restructure([{ path, value: {} }]);
}

/**
 * Moves or removes a layer, a filter, an attachment or a variant.
 * @param {Path} path
 * @param {number} [move] Its new place.
 */
export async function rearrange(path, move) {
  const isLayer = path.at(-2) === "layers";
  if (isLayer && !isSettled()) await reload();
  if (isLayer) update({ layer: null });
  await restructure([...(isLayer ? seedKeeping(path, move) : []), { path, move }]);
}

/** @type {(path: Path, move?: number) => draft.Change[]} A layer's seed comes from its place, so it is written down. */
function seedKeeping(path, move) {
  const [owner, place] = [path.slice(0, -1), Number(path.at(-1))];
  // There, each variant has seeds of its own.
  if (state.row.broken || state.row.clips.length > 1) return [];
  const isShifted = (i) => (move === undefined ? i > place : i === place || i === move);
  return at(owner).flatMap((layer, i) => {
    const seed = state.row.clips[0].layers[i]?.seed;
    const needsSeed = isShifted(i) && layer.effect && layer.seed === undefined && seed !== undefined;
    return needsSeed ? [{ path: [...owner, i, "seed"], value: seed, assumed: seed }] : [];
  });
}
