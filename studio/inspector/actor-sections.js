// The sections for an actor and one of its actions.

import { fileName } from "../format.js";
import { askForName } from "../panels/question.js";
import { addAction, addAttachment, listingOf } from "../project/additions.js";
import { objectionTo, rename } from "../project/clips.js";
import { isObject, listOf, valueAt } from "../project/edits.js";
import { restructure } from "../project/sync.js";
import { state } from "../state.js";
import { ART_KEYS, TAG_KEYS } from "./clip-sections.js";
import { contentsOf } from "./contents.js";
import { filterButton, partSections, removalTool } from "./part-sections.js";
import { at, objectSections, retitledFor, withField } from "./sections.js";

/** @typedef {import("./sections.js").Section} Section */

const POSE_KEYS = ["animation", "span", "inPlace", "samples"];

/** @type {(row: import("../project/rows.js").Row) => Section[]} */
export function actorSections({ kind, path, clips: [clip] }) {
  const { definitions } = state.schema;
  const actorPath = path.slice(0, 2);
  const [own, action] = [at(actorPath), kind === "action" ? at(path) : undefined];
  if (!isObject(own)) return [];
  const actor = withLikeness(own);
  const { nodes, animations } = namesInModels(actor);
  const withNodes = (section, key, kind) =>
    nodes ? withField(section, key, { kind, options: nodes }) : section;

  const isDrawn = isObject(action) && "images" in action;
  const [pose, ...actionGroups] = objectSections(path, definitions.action, {
    title: "Action",
    fallbacks: {
      inPlace: actor.inPlace,
      ...valueAt(actor, path.slice(2)),
      ...clip?.settings,
      usualGate: { edge: !isDrawn },
    },
    omit: (key) => (isDrawn ? POSE_KEYS : [...ART_KEYS, ...TAG_KEYS, "mirror"]).includes(key),
  });
  const menu = animations && {
    kind: /** @type {const} */ ("choice"),
    options: [undefined, false, ...animations],
    captions: ["By the action's name", "Rest pose", ...animations],
  };
  const prelude = listingOf(actorPath);
  const listed = (section) => ({
    ...section,
    fields: section.fields.map((field) => ({ ...field, prelude })),
  });
  const actionSections = [
    menu ? withField(pose, "animation", menu) : pose,
    ...actionGroups.map(retitledFor("Action")),
  ].map(listed);

  const [shared, ...groups] = objectSections(actorPath, definitions.actor, {
    title: "Actor",
    fallbacks: { ...(own.like && actor), ...clip?.settings },
    // Where the action has its own, the actor's would seem to do nothing.
    omit: (key) => key !== "gate" && !(key in own) && valueAt(action, [key]) !== undefined,
  });
  const tools = [
    { label: "Rename the actor", icon: "pen", run: () => renameActor(actorPath) },
    { label: "Remove the actor", icon: "bin", run: () => restructure([{ path: actorPath }]) },
  ];
  const others = Object.keys(at(["actors"])).filter((name) => name !== path[1]);
  const body = withField(withNodes(shared, "hide", "names"), "like", { kind: "choice", options: others });
  const attachments = listOf(own.attach).map((attachment, i) => {
    const [place, title] = [[...actorPath, "attach", i], `Attachment ${i + 1}`];
    const [section] = objectSections(place, definitions.actor.properties.attach.items, { title });
    const subtitle = fileName(String(attachment?.model));
    return {
      ...withNodes(section, "to", "choice"),
      subtitle,
      tools: [removalTool(place, title.toLowerCase())],
    };
  });

  // An action's filters replace its actor's.
  const filtered = action?.filters ? path : actorPath;
  const buttons = [
    { label: "Action", icon: "plus", run: () => addAction(actorPath) },
    { label: "Attachment", icon: "plus", run: () => addAttachment(actorPath, nodes ?? []) },
    filterButton(filtered, actor.filters),
  ];
  const [first, ...rest] = kind === "action" ? actionSections : [];
  return [
    { fields: [], buttons },
    first,
    { ...body, subtitle: String(path[1]), tools },
    ...attachments,
    ...partSections([...filtered, "filters"], clip?.filters),
    ...rest,
    ...groups.map(retitledFor("Actor")),
  ].filter(Boolean);
}

/** An actor's keys, over those of the actors that it is `like`. */
function withLikeness(actor, seen = []) {
  const other = typeof actor.like === "string" && at(["actors", actor.like]);
  return isObject(other) && !seen.includes(other)
    ? { ...withLikeness(other, [...seen, other]), ...actor }
    : actor;
}

/** @returns {{nodes?: string[], animations?: string[]}} Neither, until the model has been read. */
function namesInModels({ model, animations }) {
  const [body, ...others] = [model, animations ?? []].flat().map(contentsOf);
  const namesOf = (items) => [...new Set(items.map(({ name }) => name).filter(Boolean))];
  if (!body?.nodes) return {};
  return {
    nodes: namesOf(body.nodes),
    animations: namesOf([body, ...others].flatMap((file) => file?.animations ?? [])),
  };
}

async function renameActor(path) {
  const objection = (name) => (name === path[1] ? undefined : objectionTo(path.with(1, name)));
  const name = await askForName({ title: "Rename the actor", name: path[1], objection, verb: "Rename" });
  if (name) await rename(path, name);
}
