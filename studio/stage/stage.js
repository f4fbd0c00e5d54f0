// The large canvas, which shows the scene of the current tab.

import { byId, painter, theme } from "../dom.js";
import { stageErrors } from "../panels/problems.js";
import { endGesture } from "../project/draft.js";
import { state, watch } from "../state.js";
import { atlasScene, pageFailure } from "./atlas-scene.js";
import { Camera } from "./camera.js";
import { clipScene } from "./clip-scene.js";
import { groundStyle } from "./marks.js";
import { isPreviewDone } from "./preview.js";
import { lackingMap } from "./views.js";

/**
 * @typedef {object} Scene Points and sizes are in the scene's own pixels.
 * @property {number[]} size
 * @property {(context: CanvasRenderingContext2D, camera: Camera, ground: string | CanvasPattern) => void} draw
 * @property {(point: number[]) => string | undefined} describe What is under the pointer.
 * @property {(point: number[]) => void} [pick]
 * @property {import("./handles.js").Handle[]} [handles]
 * @typedef {(zoomFor: (size: number[], reserved: number[]) => number) => Scene | null} SceneMaker `reserved` is the
 *   room, in screen pixels, for what does not zoom.
 */

const CLICK_SLACK = 4;
const GRAB_SLACK = 8;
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
  watch(["edits", "loadedEdits", "showAllFrames", "playing", "phase", "page", "map"], repaint);
  watch(["codec", "target", "showBlend", "showSlice", "layer", "selected", "schema"], repaint);
  watch(["selected", "showTiles", "showAllFrames", "showBlend", "encoding"], () => cameras.clip.fit());
  followPointer();
}

function paint(context, width, height) {
  context.fillStyle = theme("stage");
  context.fillRect(0, 0, width, height);
  const zoomFor = (size, reserved) => camera().zoomFor(size, [width - reserved[0], height - reserved[1]]);
  scene = (state.tab === "clip" ? clipScene : atlasScene)(zoomFor);
  byId("placeholder").textContent = scene ? "" : placeholder();
  if (scene) {
    camera().frame(scene.size, [width, height]);
    context.imageSmoothingEnabled = camera().zoom < 2 && camera().zoom !== 1;
    scene.draw(context, camera(), groundStyle(context, state.ground));
    byId("zoom").textContent = `${Math.round(camera().zoom * 100)}%`;
  }
  byId("welcome").hidden = !isEmpty();
  canvas.ariaBusy = String(state.tab === "clip" ? !isPreviewDone() : !scene);
  describePointer();
}

const isEmpty = () => state.tab === "clip" && Boolean(state.project) && state.rows.length === 0;

function placeholder() {
  if (state.tab === "atlas") {
    if (pageFailure()) return "";
    if (state.baking) return "Baking…";
    return state.atlas || state.judging ? "Reading the atlas…" : "Nothing is baked yet. Press Bake.";
  }
  if (stageErrors().length > 0 || !state.online || isEmpty() || lackingMap()?.isPreviewed === false)
    return "";
  return state.row ? "Rendering…" : "Loading…";
}

function describePointer() {
  byId("readout").textContent = (pointer && scene?.describe(camera().toScene(pointer))) ?? "";
}

/** @type {(point: number[]) => import("./handles.js").Handle | undefined} `point` is on the canvas. */
function handleAt(point) {
  const distance = (handle) => handle.distanceTo(camera().toScene(point)) * camera().zoom;
  const near = (scene?.handles ?? []).filter((handle) => distance(handle) <= GRAB_SLACK * devicePixelRatio);
  return near.sort((a, b) => distance(a) - distance(b))[0];
}

function followPointer() {
  const locate = (event) => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];
  let travelled = 0;
  /** @type {{handle: import("./handles.js").Handle, start: number[], zoom: number} | undefined} */
  let grip;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointer = locate(event);
    travelled = 0;
    const handle = handleAt(pointer);
    grip = handle && { handle, start: pointer, zoom: camera().zoom };
  };
  canvas.onlostpointercapture = () => {
    grip = undefined;
    endGesture();
  };
  canvas.onpointermove = (event) => {
    const [x, y] = locate(event);
    if (pointer && canvas.hasPointerCapture(event.pointerId)) {
      const [dx, dy] = [x - pointer[0], y - pointer[1]];
      travelled += Math.hypot(dx, dy);
      if (grip)
        grip.handle.drag(
          [x, y].map((value, axis) => (value - grip.start[axis]) / grip.zoom),
          event.shiftKey,
        );
      else moveCamera((camera) => camera.panBy(dx, dy));
    }
    canvas.style.cursor = (grip?.handle ?? handleAt([x, y]))?.cursor ?? "";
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
