// The sections for the atlas as a whole, and for each target.

import { addTarget } from "../project/additions.js";
import { namesIn } from "../project/edits.js";
import { state } from "../state.js";
import { removalTool } from "./part-sections.js";
import { at, objectSections, retitledFor } from "./sections.js";

/** @returns {import("./sections.js").Section[]} */
export function atlasSections() {
  const { schema } = state;
  const isClipSetting = (key) => key !== "gate" && key in schema.definitions.clip.properties;
  const [output, ...groups] = objectSections([], schema, { title: "Output", omit: isClipSetting });
  const [defaults] = objectSections([], schema, {
    title: "Every clip",
    folded: true,
    omit: (key) => !isClipSetting(key),
  });

  const targets = namesIn(at(["targets"])).flatMap((name) => {
    const [path, title] = [["targets", name], `Target ${name}`];
    const omit = (key) => isClipSetting(key) && at([...path, key]) === undefined;
    const [section, ...groups] = objectSections(path, schema.definitions.target, { title, omit });
    const folded = groups.map(retitledFor(title)).map((group) => ({ ...group, folded: true }));
    return [{ ...section, tools: [removalTool(path, title.toLowerCase())] }, ...folded];
  });
  const buttons = [{ label: "Target", icon: "plus", run: addTarget }];
  return [{ fields: [], buttons }, output, ...groups, defaults, ...targets];
}
