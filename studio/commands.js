// Everything that a button or a key can do.

import { ask, byId } from "./dom.js";
import { openFinder } from "./panels/finder.js";
import { selectNeighbour } from "./panels/list.js";
import { bake } from "./project/bake.js";
import { duplicateRow, isEditable, removeRow } from "./project/clips.js";
import * as draft from "./project/draft.js";
import { save } from "./project/sync.js";
import { canShowAllFrames } from "./stage/arrangement.js";
import { moveCamera } from "./stage/stage.js";
import { goToFrame } from "./stage/transport.js";
import { state, update } from "./state.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys The first is the one that is advertised. Ctrl stands for Cmd too.
 * @property {() => void} run
 * @property {() => boolean} [enabled]
 * @property {() => boolean} [pressed]
 */

const command = (label, keys, run, enabled) => ({ label, keys: keys ? keys.split(" ") : [], run, enabled });

const toggle = (label, keys, name, enabled) => ({
  ...command(label, keys, () => update({ [name]: !state[name] }), enabled),
  pressed: () => state[name],
});

const choose = (label, keys, name, value, enabled) => ({
  ...command(label, keys, () => update({ [name]: value }), enabled),
  pressed: () => state[name] === value,
});

const cycle = (label, keys, name, values) =>
  command(label, keys, () => update({ [name]: values[(values.indexOf(state[name]) + 1) % values.length] }));

const camera = (label, keys, move) => command(label, keys, () => moveCamera(move));
const focusOn = (id) => () => byId(id).select();
const isLoaded = () => Boolean(state.project) && state.online;
const isBaked = (map) => () => Boolean(state.atlas?.manifest.pages[0]?.[map]);
const hasOrm = () => Boolean(state.project?.recipe.maps?.includes?.("orm"));

/** @type {Record<string, Record<string, Command>>} By the heading that the list of shortcuts gives them. */
export const COMMANDS = {
  Recipe: {
    save: command("Save", "Ctrl+S", save, () => isLoaded() && draft.isDirty()),
    bake: command("Save and bake", "Ctrl+B", bake, () => isLoaded() && !state.baking),
    undo: command("Undo", "Ctrl+Z", draft.undo, draft.canUndo),
    redo: command("Redo", "Ctrl+Shift+Z Ctrl+Y", draft.redo, draft.canRedo),
    discard: command("Discard the unsaved edits", "", draft.discard, draft.isDirty),
    tab: cycle("Clip or atlas", "A", "tab", ["clip", "atlas"]),
    clipTab: choose("The selected clip, live (A)", "", "tab", "clip"),
    atlasTab: choose("The baked pages (A)", "", "tab", "atlas"),
    problems: toggle("Problems", "E", "showProblems"),
    help: command("Shortcuts", "?", () => ask("help")),
  },
  Clips: {
    previousClip: command("Previous clip", "↑", () => selectNeighbour(-1)),
    nextClip: command("Next clip", "↓", () => selectNeighbour(1)),
    filter: command("Filter", "/", focusOn("filter")),
    add: command("Add a clip", "N", openFinder, isLoaded),
    duplicate: command("Duplicate", "Ctrl+D", duplicateRow, isEditable),
    rename: command("Rename", "F2", focusOn("subject"), isEditable),
    remove: command("Remove", "Delete", removeRow, isEditable),
  },
  Playback: {
    play: toggle("Play or pause", "Space", "playing"),
    previousFrame: command("Previous frame", "← ,", () => goToFrame(state.frame - 1)),
    nextFrame: command("Next frame", "→ .", () => goToFrame(state.frame + 1)),
    allFrames: toggle("All frames at once", "S", "showAllFrames", canShowAllFrames),
    firstFrame: command("First frame", "Home", () => goToFrame(0)),
    lastFrame: command("Last frame", "End", () => goToFrame(-1)),
  },
  View: {
    lit: choose("Lit", "1", "view", "lit"),
    albedo: choose("Albedo", "2", "view", "albedo"),
    normal: choose("Normal", "3", "view", "normal"),
    emissive: choose("Emissive", "4", "view", "emissive"),
    alpha: choose("Alpha", "5", "view", "alpha"),
    orm: choose("Occlusion, roughness, metallic", "6", "view", "orm", hasOrm),
    ground: cycle("Next ground", "G", "ground", ["dark", "light", "checker"]),
    dark: choose("Dark ground (G)", "", "ground", "dark"),
    light: choose("Light ground (G)", "", "ground", "light"),
    checker: choose("Checker ground (G)", "", "ground", "checker"),
    encoding: cycle("Source, ASTC or both", "C", "encoding", ["source", "astc", "both"]),
    source: choose("As PNG and WebP store it (C)", "", "encoding", "source"),
    astc: choose("After ASTC encoding and decoding (C)", "", "encoding", "astc"),
    both: choose("Source beside ASTC (C)", "", "encoding", "both"),
    albedoPage: choose("The albedo page", "", "map", "albedo", isBaked("albedo")),
    normalPage: choose("The normal page", "", "map", "normal", isBaked("normal")),
    emissivePage: choose("The emissive page", "", "map", "emissive", isBaked("emissive")),
    ormPage: choose("The occlusion, roughness and metallic page", "", "map", "orm", isBaked("orm")),
  },
  Overlays: {
    pivot: toggle("Pivot", "P", "showPivot"),
    trim: toggle("Trim rectangle", "T", "showTrim"),
    tiles: toggle("Repeat a tile 3×3", "R", "showTiles", () => Boolean(state.row?.clips[0]?.settings.tile)),
    cells: toggle("Outline the atlas's frames", "O", "showCells"),
  },
  Zoom: {
    zoomIn: camera("Zoom in", "+ =", (camera) => camera.step(1)),
    zoomOut: camera("Zoom out", "-", (camera) => camera.step(-1)),
    fit: camera("Fit", "F", (camera) => camera.fit()),
    actualSize: camera("Actual size", "0", (camera) => camera.zoomTo(1)),
  },
};
