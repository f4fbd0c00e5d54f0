// The sections for one action of an actor.

import { addEvent, listingOf } from "../project/additions.js";
import * as draft from "../project/draft.js";
import { isObject, namesIn, valueAt } from "../project/edits.js";
import { inheritanceOf, isInherited, wholeActor } from "../project/likeness.js";
import { state } from "../state.js";
import { ART_KEYS, TAG_KEYS } from "./clip-sections.js";
import { at, objectSections, retitledFor, withField } from "./sections.js";

/**
 * @typedef {import("./sections.js").Section} Section
 * @typedef {import("../project/edits.js").Path} Path
 */

const POSE_KEYS = ["animation", "span", "inPlace", "shadow", "occlusion", "samples"];
const DRAWING_KEYS = [...ART_KEYS, ...TAG_KEYS, "images", "mirror"];
/** Any other key is usually the same for all of an actor's actions, so it is folded away. */
const MAIN_KEYS = ["animation", "span", "frames", "fps", "loop", ...DRAWING_KEYS];

/**
 * @param {import("../project/rows.js").Row} row
 * @param {string[]} [animations] Those that its actor can play, once they are known.
 * @returns {{main: Section[], rare: Section[]}}
 */
export function actionSections({ path, clips: [clip] }, animations) {
  const recipe = draft.recipe();
  const actor = wholeActor(recipe, path[1]);
  const taken = valueAt(inheritanceOf(recipe, path[1]), path.slice(2));
  const isDrawn = valueAt(actor, [...path.slice(2), "images"]) !== undefined;
  const { inPlace, shadow, occlusion } = actor;
  const [pose, ...groups] = objectSections(path, state.schema.definitions.action, {
    title: "Action",
    fallbacks: { inPlace, shadow, occlusion, ...taken, ...clip?.settings, ...clip?.written },
    gates: { usual: { edge: !isDrawn }, owner: actor.gate, replaced: taken?.gate },
    omit: (key) => key === "events" || (isDrawn ? POSE_KEYS : DRAWING_KEYS).includes(key),
  });
  const menu = animations && {
    kind: /** @type {const} */ ("choice"),
    options: [undefined, false, ...animations],
    captions: ["By the action's name", "Rest pose", ...animations],
  };
  const note = isInherited(recipe, path)
    ? `It keeps whatever is not set here from ${actor.like}.`
    : undefined;
  const prelude = listingOf(path.slice(0, 2));
  const listed = (section) => ({
    ...section,
    fields: section.fields.map((field) => ({ ...field, prelude })),
  });
  const { fields } = menu ? withField(pose, "animation", menu) : pose;
  const isMain = (field) => MAIN_KEYS.includes(field.path[path.length]);
  const others = fields.filter((field) => !isMain(field));
  const main = [
    { ...pose, note, fields: fields.filter(isMain) },
    eventSection([...path, "events"], taken?.events),
    { title: "Only for this action", folded: others.every(({ own }) => own === undefined), fields: others },
  ];
  return { main: main.map(listed), rare: groups.map(retitledFor("Action")).map(listed) };
}

/** @type {(path: Path, taken: unknown) => Section} Its own events replace those that it inherits, so all are written. */
function eventSection(path, taken) {
  const events = at(path) ?? taken;
  const siblings = isObject(events) ? events : {};
  const fields = namesIn(events).map((name) => ({
    kind: /** @type {const} */ ("json"),
    path: [...path, name],
    label: name,
    own: at([...path, name]),
    fallback: siblings[name],
    siblings: at(path) === undefined ? siblings : undefined,
  }));
  const buttons = [{ label: "Event at this frame", icon: "plus", run: () => addEvent(path, siblings) }];
  const note = "Each has a frame or a list of frames, counted from 0.";
  return { title: "Events", note, folded: fields.length === 0, fields, buttons };
}
