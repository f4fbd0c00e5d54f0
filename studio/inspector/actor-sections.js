// The sections for an actor, around those of the selected action.

import { fileName, stemOf } from "../format.js";
import { askForName } from "../panels/question.js";
import { addAction, addAttachment } from "../project/additions.js";
import { objectionTo, removeActor, rename } from "../project/clips.js";
import * as draft from "../project/draft.js";
import { isObject, listOf, valueAt } from "../project/edits.js";
import { ancestorsOf, inheritanceOf, wholeActor } from "../project/likeness.js";
import { state } from "../state.js";
import { actionSections } from "./action-sections.js";
import { contentsOf } from "./contents.js";
import { filterButton, inheritedList, ownOrInherited, removalTool } from "./part-sections.js";
import { at, objectSections, retitledFor, withField } from "./sections.js";

/**
 * @typedef {import("./sections.js").Section} Section
 * @typedef {import("../project/edits.js").Path} Path
 * @typedef {{nodes?: string[], bones?: string[], animations?: string[]}} Names None, until the model has been read.
 */

/** @type {(row: import("../project/rows.js").Row) => Section[]} */
export function actorSections(row) {
  const [recipe, path, [clip]] = [draft.recipe(), row.path.slice(0, 2), row.clips];
  const own = at(path);
  if (!isObject(own)) return [];
  const [taken, actor] = [inheritanceOf(recipe, path[1]), wholeActor(recipe, path[1])];
  const action = row.kind === "action" ? valueAt(actor, row.path.slice(2)) : undefined;
  const names = namesInModels(actor);

  const [body, ...groups] = objectSections(path, state.schema.definitions.actor, {
    title: "Actor",
    fallbacks: { ...taken, like: undefined, ...clip?.settings, ...clip?.written },
    gates: { replaced: taken.gate },
    // Where the action has its own, the actor's would seem to do nothing.
    omit: (key) => key !== "gate" && !(key in own) && valueAt(action, [key]) !== undefined,
  });
  const tools = [
    { label: "Rename the actor", icon: "pen", run: () => renameActor(path) },
    { label: "Remove the actor", icon: "bin", run: () => removeActor(path) },
  ];

  // An action's filters replace its actor's.
  const [filtered, filters] = action?.filters ? [row.path, action.filters] : [path, actor.filters];
  const inherited = (items) => ({ items, owner: String(own.like) });
  const buttons = [
    { label: "Action", icon: "plus", run: () => addAction(path) },
    { label: "Attachment", icon: "plus", run: () => addAttachment(path, names.nodes ?? []) },
    filterButton(filtered, filters),
  ];
  const { main = [], rare = [] } = row.kind === "action" ? actionSections(row, names.animations) : {};
  return [
    { fields: [], buttons },
    ...main,
    { ...withMenus(body, path[1], names), subtitle: String(path[1]), tools },
    ...(inheritedList([...path, "attach"], inherited(taken.attach)) ?? attachmentSections(path, names)),
    ...ownOrInherited([...filtered, "filters"], inherited(filters), clip?.filters),
    ...sharedSections(path[1], names),
    ...rare,
    ...groups.map(retitledFor("Actor")),
  ];
}

/** @type {(section: Section, actor: string | number, names: Names) => Section} */
function withMenus(section, actor, { nodes, bones }) {
  const others = Object.keys(at(["actors"])).filter((name) => name !== actor);
  const likeness = withField(section, "like", {
    kind: "choice",
    options: [undefined, ...others],
    captions: ["No other actor", ...others],
  });
  return withField(withField(likeness, "hide", { options: nodes }), "bones", { options: bones });
}

/** @type {(path: Path, names: Names) => Section[]} */
function attachmentSections(path, { nodes }) {
  const schema = state.schema.definitions.actor.properties.attach.items;
  return listOf(at([...path, "attach"])).map((attachment, i) => {
    const [place, title] = [[...path, "attach", i], `Attachment ${i + 1}`];
    const [section] = objectSections(place, schema, { title });
    return {
      ...(nodes ? withField(section, "to", { kind: "choice", options: nodes }) : section),
      subtitle: fileName(String(attachment?.model)),
      tools: [removalTool(place, title.toLowerCase())],
    };
  });
}

/** @type {(actor: string | number, names: Names) => Section[]} An entry such as `_hero` has no row, so it is edited here. */
function sharedSections(actor, names) {
  const unlisted = ancestorsOf(draft.recipe(), actor).filter((name) => /^[_$]/.test(name));
  return unlisted.map((name) => {
    const [section] = objectSections(["actors", name], state.schema.definitions.actor, {
      title: `Shared ${name}`,
      fallbacks: { ...inheritanceOf(draft.recipe(), name), like: undefined },
      folded: true,
    });
    return { ...withMenus(section, name, names), note: `These hold for every actor that is like ${name}.` };
  });
}

/** @type {(actor: Record<string, any>) => Names} */
function namesInModels({ model, animations, attach }) {
  const namesOf = (items = []) => items.map(({ name }) => name).filter(Boolean);
  const body = contentsOf(model);
  if (!body?.nodes) return {};
  const held = listOf(attach).flatMap((attachment) => namesOf(contentsOf(attachment?.model)?.nodes));
  const lent = [animations ?? []].flat().flatMap((path) => {
    const contents = contentsOf(path);
    // A file with one animation also lends it under the file's name.
    const alias = contents?.nodes && contents.animations.length === 1 ? [stemOf(path)] : [];
    return [...alias, ...namesOf(contents?.animations)];
  });
  const distinct = (...lists) => [...new Set(lists.flat())];
  return {
    nodes: distinct(namesOf(body.nodes)),
    bones: distinct(namesOf(body.nodes), held),
    animations: distinct(lent, namesOf(body.animations)),
  };
}

async function renameActor(path) {
  const objection = (name) => (name === path[1] ? undefined : objectionTo(path.with(1, name)));
  const name = await askForName({ title: "Rename the actor", name: path[1], objection, verb: "Rename" });
  if (name) await rename(path, name);
}
