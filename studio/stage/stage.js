// The large canvas, which shows the scene of the current tab.

import { byId, painter, theme } from "../dom.js";
import { stageErrors } from "../panels/problems.js";
import { state, watch } from "../state.js";
import { atlasScene } from "./atlas-scene.js";
import { Camera } from "./camera.js";
import { clipScene } from "./clip-scene.js";
import { groundStyle } from "./marks.js";
import { isPreviewDone } from "./preview.js";

/**
 * @typedef {object} Scene Points and sizes are in the scene's own pixels.
 * @property {number[]} size
 * @property {(context: CanvasRenderingContext2D, camera: Camera, ground: string | CanvasPattern) => void} draw
 * @property {(point: number[]) => string | undefined} describe What is under the pointer.
 * @property {(point: number[]) => void} [pick]
 */

const CLICK_SLACK = 4;
const WHEEL_PER_DOUBLING = 300;

const canvas = byId("stage");
const cameras = { clip: new Camera(), atlas: new Camera() };
const camera = () => cameras[state.tab];
const repaint = painter(canvas, paint);

/** @type {Scene | null} */
let scene = null;
/** @type {number[] | null} */
let pointer = null;

/** @param {(camera: Camera) => void} move */
export function moveCamera(move) {
  move(camera());
  repaint();
}

export function startStage() {
  watch(["tab", "row", "problems", "frame", "arrivals", "atlas", "judging", "baking", "online"], repaint);
  watch(["view", "ground", "encoding", "light", "showPivot", "showTrim", "showTiles", "showCells"], repaint);
  watch(["edits", "loadedEdits", "showAllFrames", "playing"], repaint);
  watch(["selected", "showTiles", "showAllFrames", "encoding"], () => cameras.clip.fit());
  followPointer();
}

function paint(context, width, height) {
  context.fillStyle = theme("stage");
  context.fillRect(0, 0, width, height);
  scene = state.tab === "clip" ? clipScene() : atlasScene();
  byId("placeholder").textContent = scene ? "" : placeholder();
  if (scene) {
    camera().frame(scene.size, [width, height]);
    context.imageSmoothingEnabled = camera().zoom < 2 && camera().zoom !== 1;
    scene.draw(context, camera(), groundStyle(context, state.ground));
    byId("zoom").textContent = `${Math.round(camera().zoom * 100)}%`;
  }
  canvas.ariaBusy = String(state.tab === "clip" ? !isPreviewDone() : !scene);
  describePointer();
}

function placeholder() {
  if (state.tab === "atlas") {
    if (state.baking) return "Baking…";
    return state.atlas || state.judging ? "Reading the atlas…" : "Nothing is baked yet. Press Bake.";
  }
  if (stageErrors().length > 0 || !state.online) return "";
  if (state.row) return "Rendering…";
  return state.project ? "This recipe has no clips. Press + to add one." : "Loading…";
}

function describePointer() {
  byId("readout").textContent = (pointer && scene?.describe(camera().toScene(pointer))) ?? "";
}

function followPointer() {
  const locate = (event) => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointer = locate(event);
    travelled = 0;
  };
  canvas.onpointermove = (event) => {
    const [x, y] = locate(event);
    if (pointer && canvas.hasPointerCapture(event.pointerId)) {
      const [dx, dy] = [x - pointer[0], y - pointer[1]];
      travelled += Math.hypot(dx, dy);
      moveCamera((camera) => camera.panBy(dx, dy));
    }
    pointer = [x, y];
    describePointer();
  };
  canvas.onpointerleave = () => {
    pointer = null;
    describePointer();
  };
  canvas.onclick = (event) => travelled < CLICK_SLACK && scene?.pick?.(camera().toScene(locate(event)));
  canvas.ondblclick = () => moveCamera((camera) => camera.fit());
  canvas.onwheel = (event) => {
    event.preventDefault();
    const [x, y] = locate(event);
    const anchor = [x - canvas.width / 2, y - canvas.height / 2];
    moveCamera((camera) => camera.zoomTo(camera.zoom * 2 ** (-event.deltaY / WHEEL_PER_DOUBLING), anchor));
  };
}
