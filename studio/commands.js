// Everything that a button or a key can do.

import { ask, byId } from "./dom.js";
import { saveShaders, unsavedShaders } from "./code/buffers.js";
import { closeEditor, editBuffer, editShader, firstShader } from "./code/editor.js";
import { announce } from "./notices.js";
import { selectNeighbour } from "./panels/list.js";
import { goToPage } from "./panels/pages.js";
import { hasUnsavedWork } from "./panels/status.js";
import { addEntry } from "./project/additions.js";
import { bake } from "./project/bake.js";
import { duplicateRow, isNamed, isRemovable, removeRow } from "./project/clips.js";
import * as draft from "./project/draft.js";
import { save } from "./project/sync.js";
import { canShowAllFrames, isAnimated } from "./stage/arrangement.js";
import { canSlice } from "./stage/handles.js";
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
/** In the atlas tab, the keys that step through frames step through pages. */
const step = (by) => () => (state.tab === "atlas" ? goToPage(state.page + by) : goToFrame(state.frame + by));
const jump = (frame, page) => () => (state.tab === "atlas" ? goToPage(page) : goToFrame(frame));

/** @returns {Promise<boolean>} Whether the shaders and the recipe were all written. */
async function saveAll() {
  const hasShaders = unsavedShaders().length > 0;
  const refused = await saveShaders();
  if (refused) editBuffer(refused);
  else if (hasShaders) announce("Saved");
  return !refused && (!draft.isDirty() || save());
}

function toggleEditor() {
  if (state.shader) closeEditor();
  else if (firstShader()) editShader(firstShader());
  else editBuffer(unsavedShaders()[0]);
}

/** @type {Record<string, Record<string, Command>>} By the heading that the list of shortcuts gives them. */
export const COMMANDS = {
  Recipe: {
    save: command("Save", "Ctrl+S", saveAll, () => isLoaded() && hasUnsavedWork()),
    bake: command(
      "Save and bake",
      "Ctrl+B",
      async () => (await saveAll()) && bake(),
      () => isLoaded() && !state.baking,
    ),
    undo: command("Undo", "Ctrl+Z", draft.undo, draft.canUndo),
    redo: command("Redo", "Ctrl+Shift+Z Ctrl+Y", draft.redo, draft.canRedo),
    discard: command("Discard the unsaved edits", "", draft.discard, draft.isDirty),
    tab: cycle("Clip or atlas", "A", "tab", ["clip", "atlas"]),
    clipTab: choose("The selected clip, live (A)", "", "tab", "clip"),
    atlasTab: choose("The baked pages (A)", "", "tab", "atlas"),
    editor: {
      ...command("Shader editor", "W", toggleEditor, () =>
        Boolean(state.shader || firstShader() || unsavedShaders()[0]),
      ),
      pressed: () => Boolean(state.shader),
    },
    closeEditor: command("Close the editor (W)", "", closeEditor),
    problems: toggle("Problems", "E", "showProblems"),
    help: command("Shortcuts", "?", () => ask("help")),
  },
  Clips: {
    previousClip: command("Previous clip", "↑", () => selectNeighbour(-1)),
    nextClip: command("Next clip", "↓", () => selectNeighbour(1)),
    filter: command("Filter", "/", focusOn("filter")),
    add: command("Add a clip", "N", addEntry, isLoaded),
    duplicate: command("Duplicate", "Ctrl+D", duplicateRow, isNamed),
    rename: command("Rename", "F2", focusOn("subject"), isNamed),
    remove: command("Remove", "Delete", removeRow, isRemovable),
  },
  Playback: {
    play: toggle("Play or pause", "Space", "playing"),
    previousFrame: command("Previous frame or page", "← , PageUp", step(-1)),
    nextFrame: command("Next frame or page", "→ . PageDown", step(1)),
    allFrames: toggle("All frames at once", "S", "showAllFrames", canShowAllFrames),
    firstFrame: command("First frame or page", "Home", jump(0, 0)),
    lastFrame: command("Last frame or page", "End", jump(-1, Infinity)),
    blend: toggle("Blended beside plain", "B", "showBlend", () => isAnimated() || state.showBlend),
  },
  View: {
    lit: choose("Lit", "1", "view", "lit"),
    albedo: choose("Albedo", "2", "view", "albedo"),
    normal: choose("Normal", "3", "view", "normal"),
    emissive: choose("Emissive", "4", "view", "emissive"),
    alpha: choose("Alpha", "5", "view", "alpha"),
    orm: choose("Occlusion, roughness, metallic", "6", "view", "orm"),
    height: choose("Height", "7", "view", "height"),
    motion: choose("Motion vectors", "8", "view", "motion"),
    sixWay: choose("Six-way light", "9", "view", "sixWay"),
    ground: cycle("Next ground", "G", "ground", ["dark", "light", "checker"]),
    dark: choose("Dark ground (G)", "", "ground", "dark"),
    light: choose("Light ground (G)", "", "ground", "light"),
    checker: choose("Checker ground (G)", "", "ground", "checker"),
    encoding: cycle("Source, blocks or both", "C", "encoding", ["source", "blocks", "both"]),
    source: choose("As PNG and WebP store it (C)", "", "encoding", "source"),
    blocks: choose("After block compression (C)", "", "encoding", "blocks"),
    both: choose("Source beside blocks (C)", "", "encoding", "both"),
  },
  Overlays: {
    pivot: toggle("Pivot", "P", "showPivot"),
    slice: toggle("Nine-slice borders", "K", "showSlice", canSlice),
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
