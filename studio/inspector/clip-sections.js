// The sections for a clip, a variant, a folder of sprites and a sprite.

import { addLayer, addVariant } from "../project/additions.js";
import { isObject, namesIn } from "../project/edits.js";
import { restructure } from "../project/sync.js";
import { state } from "../state.js";
import { contentsOf } from "./contents.js";
import {
  filterButton,
  hasUseFor,
  orderTools,
  ownOrInherited,
  shaderTool,
  withParameters,
} from "./part-sections.js";
import { at, objectSections, withField } from "./sections.js";

/**
 * @typedef {import("../project/rows.js").Row} Row
 * @typedef {import("./sections.js").Section} Section
 */

// The schema lists every key of a clip together, whatever its source.
const EFFECT_KEYS = ["effect", "seed", "inputs", "simulation"];
const RENDER_KEYS = ["samples", "shutter"];
const SHEET_KEYS = ["sheet", "grid", "margin", "spacing"];
const FOLDER_KEYS = ["from", "exclude", "prefix", "sequences", "pairMaps"];
/** Only Aseprite files and atlases have these. */
export const TAG_KEYS = ["tag", "showLayers", "hideLayers"];
export const ART_KEYS = [
  "select",
  "sourceAlpha",
  "colorKey",
  "resize",
  "blend",
  "emissionThreshold",
  "bevel",
];
const SOURCE_KEYS = ["images", ...EFFECT_KEYS, ...SHEET_KEYS, ...FOLDER_KEYS, ...TAG_KEYS, ...ART_KEYS];

/** What the panel needs to know of each kind of row. `schema` is the name of its definition. */
const KINDS = {
  clip: { schema: "clip", title: "Clip" },
  variant: { schema: "variant", title: "Clip", owner: "the clip" },
  folder: { schema: "sprites", title: "Every sprite" },
  sprite: { schema: "spriteSettings", title: "Sprite", owner: "the folder" },
};

/** @type {(row: Row) => Section[]} */
export function clipSections({ kind, path, clips: [clip] }) {
  const { schema, title, owner } = KINDS[kind];
  const own = at(path) ?? (kind === "sprite" ? {} : undefined);
  if (!isObject(own)) return [];
  const parent = owner ? at(path.slice(0, 2)) : {};
  const entry = { ...parent, ...own };
  const isDrawn = path[0] === "sprites" || "images" in entry || "sheet" in entry;
  const isArt = clip?.override ? clip.layers?.length === 0 : isDrawn;
  // A folder's sprites each have a size and a length of their own.
  const resolved =
    kind === "folder"
      ? { frame: "", frames: "", pivot: [0.5, 0.5] }
      : { ...clip?.settings, ...clip?.written, slice: clip?.slice };
  const fallbacks = {
    ...parent,
    seed: parent.seed ?? clip?.layers?.[0]?.seed,
    simulation: clip?.layers?.[0]?.simulation,
    ...resolved,
  };
  const gates = { usual: { edge: !isArt }, [kind === "variant" ? "replaced" : "owner"]: parent.gate };
  const sectionsOf = (title, isShown) =>
    objectSections(path, state.schema.definitions[schema], {
      title,
      fallbacks,
      gates,
      omit: (key) => !isShown(key),
    });

  const hasOwnSeed = "layers" in entry || (isDrawn && "filters" in entry);
  const isSetting = (key) =>
    key === "seed"
      ? hasOwnSeed
      : !SOURCE_KEYS.includes(key) &&
        !(isArt && RENDER_KEYS.includes(key)) &&
        !(clip?.override && key === "frames");
  const [settings, ...groups] = sectionsOf(title, isSetting);
  const inherited = (key) => ({ items: parent[key], owner });
  const filters = ownOrInherited([...path, "filters"], inherited("filters"), clip?.filters);

  const source = () => {
    if (clip?.override) {
      const note = `Overridden by ${clip.override}, so the recipe's source, frames, seed and parameters are ignored.`;
      return [{ title: "Source", note, fields: [] }];
    }
    if (isDrawn) return [artSection(sectionsOf, { kind, path, entry })];
    if ("layers" in entry) return ownOrInherited([...path, "layers"], inherited("layers"), clip?.layers);
    const isShown = (key) => EFFECT_KEYS.includes(key) && (key in entry || hasUseFor(clip?.layers?.[0], key));
    const [effect, ...simulation] = sectionsOf("Effect", isShown);
    const tools = [shaderTool("effect" in own ? path : path.slice(0, 2))];
    return [{ ...withParameters(effect, path, clip?.layers?.[0], parent.params), tools }, ...simulation];
  };

  const buttons = [
    ("effect" in own && kind === "clip") || "layers" in own
      ? { label: "Layer", icon: "plus", run: () => addLayer(path) }
      : null,
    filterButton(path, parent.filters),
    path[0] === "clips" && typeof entry.variants !== "number"
      ? { label: "Variant", icon: "plus", run: () => addVariant(path.slice(0, 2)) }
      : null,
  ];
  const variants = path[0] === "clips" ? variantSections(kind, path, isDrawn) : [];
  const [before, after] = kind === "variant" ? [variants, []] : [[], variants];
  return [
    { fields: [], buttons: buttons.filter(Boolean) },
    ...before,
    ...source(),
    ...filters,
    settings,
    ...after,
    ...groups,
  ];
}

/** @returns {Section} */
function artSection(sectionsOf, { kind, path, entry }) {
  const hasTags = /\.(ase|aseprite|json)$/i.test(entry.images);
  const keys = [
    ...("sheet" in entry ? SHEET_KEYS : ["images"]),
    ...(kind === "folder" ? FOLDER_KEYS : []),
    ...TAG_KEYS.filter((key) => hasTags || key in entry),
    ...ART_KEYS,
  ];
  const [section] = sectionsOf(kind === "folder" ? "Folder" : "Art", (key) => keys.includes(key));
  const tags = hasTags ? contentsOf(entry.images)?.tags : undefined;
  const cut = () =>
    restructure([
      { path: [...path, "images"], rename: "sheet" },
      { path: [...path, "grid"], value: [2, 2] },
    ]);
  const isStill = kind === "clip" && /^[^*]*\.(png|jpe?g|tga|bmp|webp|exr)$/i.test(entry.images);
  return {
    ...(tags?.length > 0 ? withField(section, "tag", { kind: "choice", options: tags }) : section),
    buttons: isStill ? [{ label: "Cut it into frames", run: cut }] : [],
  };
}

/** @returns {Section[]} */
function variantSections(kind, path, isDrawn) {
  const place = [...path.slice(0, 2), "variants"];
  const variants = at(place);
  if (kind === "variant") {
    const names = Object.keys(variants);
    const tools = orderTools(path, "the variant", { place: names.indexOf(path[3]), count: names.length });
    return [
      {
        title: "Variant",
        subtitle: `${path[1]}_${path[3]}`,
        note: `It keeps whatever is not set here from ${path[1]}.`,
        fields: [],
        tools,
      },
    ];
  }
  if (isObject(variants)) {
    return [
      {
        title: "Variants",
        note: `This is baked as ${namesIn(variants)
          .map((name) => `${path[1]}_${name}`)
          .join(", ")}.`,
        fields: [],
      },
    ];
  }
  if (isDrawn && variants === undefined) return [];
  const count = {
    kind: /** @type {const} */ ("number"),
    path: place,
    own: variants,
    integer: true,
    limits: [1, 1000],
  };
  const description = "Makes this many clips, each with a seed of its own.";
  return [
    {
      title: "Variants",
      folded: variants === undefined,
      fields: [{ ...count, label: "Reseeded copies", description }],
    },
  ];
}
