// A row is what the list shows and the stage plays: a clip, a variant, a sprite, or several together, such as every
// direction of an actor's action.

import { listOf, namesIn, pathText, valueAt } from "./edits.js";
import { ancestorsOf, wholeActor } from "./likeness.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {import("../api.js").Problem} Problem
 * @typedef {import("../api.js").Clip} Clip
 * @typedef {import("./edits.js").Path} Path
 * @typedef {object} Row
 * @property {string} id
 * @property {"clip" | "variant" | "actor" | "action" | "folder" | "sprite"} kind
 * @property {string} name
 * @property {Path} path Where the recipe defines it, or would.
 * @property {string} [parent] The id of the row that it is listed under.
 * @property {string[]} names Of all the clips that it bakes.
 * @property {Clip[]} clips Those on the stage. If it is broken, those that it last had.
 * @property {boolean} [isBrief] Whether `clips` hold only enough for the list. See `details.js`.
 * @property {boolean} [simulated]
 * @property {boolean} broken
 * @property {Problem[]} problems
 */

/** Of a clip's variants or a folder's sprites. */
const MOST_ON_STAGE = 16;
const BRIEF_FRAME_SECONDS = 1 / 12;

/** @type {(path: Path) => string} */
export const rowId = (path) => JSON.stringify(path);

/** @type {(problem: Problem) => boolean} */
export const isError = (problem) => problem.severity === "error";

/** @type {(problem: Problem, path: Path) => boolean} Whether it is about that place, or one inside it. */
export function isAbout(problem, path) {
  const start = pathText(path);
  return Boolean(problem.path?.startsWith(start)) && /^($|[.[])/.test(problem.path.slice(start.length));
}

/** @type {(row: Row) => string} */
export const titleOf = ({ kind, path, name }) => (kind === "action" ? `${path[1]} · ${name}` : name);

const timelines = new WeakMap();
const NO_CLIPS = [];

/** @type {(row: Row | null) => Timeline} */
export function timelineOf(row) {
  const clips = row?.clips ?? NO_CLIPS;
  if (!timelines.has(clips)) timelines.set(clips, new Timeline(clips));
  return timelines.get(clips);
}

/**
 * @param {import("../api.js").Project} project
 * @param {Row[]} previous
 * @returns {Row[]}
 */
export function rowsOf(project, previous) {
  const { recipe, problems } = project;
  const drafts = recipe
    ? [...clipRows(project), ...actorRows(project, previous), ...spriteRows(project)]
    : previous.map((row) => ({ ...row, clips: [] }));
  const lastGood = new Map(previous.map((row) => [row.id, row]));
  return drafts.map((draft) => {
    const { path, kind } = draft;
    const id = draft.id ?? rowId(path);
    const broken = draft.clips.length === 0;
    const {
      clips,
      names = clips.map(({ name }) => name),
      isBrief,
    } = broken ? (lastGood.get(id) ?? draft) : draft;
    const ancestors = path[0] === "actors" ? ancestorsOf(recipe, path[1]) : [];
    const places = [
      kind === "sprite" ? path : path.slice(0, 2),
      ...ancestors.map((name) => ["actors", name]),
    ];
    const own = problems.filter((problem) => places.some((place) => isAbout(problem, place)));
    return { name: String(path.at(-1)), ...draft, id, clips, names, isBrief, broken, problems: own };
  });
}

/** @type {(briefs: import("../api.js").Brief[]) => Pick<Row, "clips" | "names" | "isBrief">} */
function briefly(briefs) {
  const clips = briefs.slice(0, MOST_ON_STAGE).map(({ name, key, frames, frame }) => ({
    name,
    key,
    durations: Array(frames).fill(BRIEF_FRAME_SECONDS),
    settings: { frame, pivot: [0.5, 0.5] },
    written: { frame, pivot: [0.5, 0.5] },
  }));
  return { clips, names: briefs.map(({ name }) => name), isBrief: true };
}

function clipRows({ recipe, clips }) {
  const described = new Map(clips.filter(({ actor }) => !actor).map((clip) => [clip.name, clip]));
  return namesIn(recipe.clips).flatMap((name) => {
    const [path, clip] = [["clips", name], described.get(name)];
    const { variants = [], simulated } = clip ?? {};
    const own = variants.length > 0 ? briefly(variants) : { clips: clip ? [clip] : [] };
    const variantRow = (key) => ({
      kind: "variant",
      path: [...path, "variants", key],
      parent: rowId(path),
      simulated,
      ...briefly(variants.filter((variant) => variant.name === `${name}_${key}`)),
    });
    const named = namesIn(valueAt(recipe, [...path, "variants"]));
    return [{ kind: "clip", path, simulated, ...own }, ...named.map(variantRow)];
  });
}

/** An actor that lists no actions has those found in its model, or while it is broken, those it had. */
function actorRows({ recipe, clips }, previous) {
  const byActor = Map.groupBy(clips, ({ actor }) => actor);
  return namesIn(recipe.actors).flatMap((actor) => {
    const path = ["actors", actor];
    const found = Map.groupBy(byActor.get(actor) ?? [], ({ action }) => action);
    const known = [...new Set([...namesIn(wholeActor(recipe, actor).actions), ...found.keys()])];
    const before = previous.filter((row) => row.kind === "action" && row.path[1] === actor);
    const actions = known.length > 0 ? known : before.map(({ name }) => name);
    const actionRow = (name) => ({
      kind: "action",
      path: [...path, "actions", name],
      clips: found.get(name) ?? [],
    });
    return actions.length > 0 ? actions.map(actionRow) : [{ kind: "actor", path, clips: [] }];
  });
}

function spriteRows({ recipe, sprites = [] }) {
  const byEntry = Map.groupBy(sprites, ({ entry }) => entry);
  return listOf(recipe.sprites).flatMap((entry, index) => {
    const [path, own] = [["sprites", index], byEntry.get(index) ?? []];
    const parent = rowId(path);
    const spriteRow = (sprite) => {
      const place = sprite.name.slice(entry.prefix?.length ?? 0);
      const exact = [...path, "settings", exactPattern(place)];
      const asWritten = valueAt(entry, ["settings", place]) && [...path, "settings", place];
      return {
        id: rowId(exact),
        kind: "sprite",
        name: sprite.name,
        path: asWritten || exact,
        parent,
        ...briefly([sprite]),
      };
    };
    return [
      { kind: "folder", name: String(entry?.from ?? "Sprites"), path, ...briefly(own) },
      ...own.map(spriteRow),
    ];
  });
}

/** @type {(place: string) => string} Matches one sprite. With no slash, it would match at any depth. */
const exactPattern = (place) => (place.includes("/") ? "" : "/") + place.replace(/[*?[\]{}]/g, "[$&]");
