// The selected row on the stage: one cell for each picture.

import { theme } from "../dom.js";
import { vectorAt } from "../picture/blending.js";
import { planesOf } from "../picture/shading.js";
import { alignByPivot, Sprite } from "../picture/sprite.js";
import { state, update } from "../state.js";
import { arrange } from "./arrangement.js";
import { drawPivot, handlesOn } from "./handles.js";
import { arrow, caption, captionHeight, contains, outline } from "./marks.js";
import { lackingMap } from "./views.js";

/**
 * @typedef {import("../api.js").Rectangle} Rectangle
 * @typedef {import("./arrangement.js").Slot & {box: Rectangle, picture?: Rectangle, repeats: number, sprite: Sprite}} Cell
 */

const GAP = 0.04;
/** In screen pixels. */
const ARROW_SPACING = 28;

/** @type {Sprite[]} */
const sprites = [];

/** @type {import("./stage.js").SceneMaker} */
export function clipScene(zoomFor) {
  const shown = arrange();
  const frames = shown.map(({ frame }) => frame).filter(Boolean);
  if (frames.length === 0 || lackingMap()?.isPreviewed === false) return null;

  const { frame: nominal, tile } = state.row.clips[0].settings;
  const repeats = tile && state.showTiles ? 3 : 1;
  const bounds = ["width", "height"].map(
    (side, axis) =>
      repeats * Math.max(state.target ? 0 : nominal[axis], ...frames.map((frame) => frame[side])),
  );
  const gap = Math.ceil((GAP * bounds[0]) / repeats);
  const counts = [0, 1].map((axis) => 1 + Math.max(...shown.map(({ place }) => place[axis])));
  const size = bounds.map((side, axis) => counts[axis] * (side + gap) - gap);
  // Captions keep their size on the screen, above the pictures.
  const strip = shown.some(({ label }) => label) ? captionHeight() : 0;
  const headroom = strip / zoomFor(size, [0, counts[1] * strip]);

  /** @type {Cell[]} */
  const cells = shown.map((slot, i) => {
    const [column, row] = slot.place;
    /** @type {Rectangle} */
    const box = [
      column * (bounds[0] + gap),
      row * (bounds[1] + gap + headroom) + headroom,
      bounds[0],
      bounds[1],
    ];
    const picture =
      slot.frame && alignByPivot(slot.frame, repeats > 1 ? [0.5, 0.5] : slot.clip.settings.pivot, box);
    return { ...slot, box, picture, repeats, sprite: (sprites[i] ??= new Sprite()) };
  });
  sprites.length = cells.length;
  const handles = handlesOn(cells.find(({ frame }) => frame));

  return {
    size: [size[0], size[1] + counts[1] * headroom],
    handles,
    draw(context, camera, ground) {
      for (const cell of cells) drawCell(context, camera, ground, cell);
      for (const handle of handles) handle.draw(context, camera);
    },
    describe: (point) =>
      cells.filter(({ box }) => contains(box, point)).map((cell) => pixelAt(cell, point))[0],
    pick(point) {
      const { step = null } = cells.find(({ box }) => contains(box, point)) ?? {};
      if (step !== null) update({ playing: false, frame: step, phase: 0 });
    },
  };
}

/** @type {(context: CanvasRenderingContext2D, camera: import("./camera.js").Camera, ground: any, cell: Cell) => void} */
function drawCell(context, camera, ground, cell) {
  const { clip, frame, step, box, picture, repeats, sprite, label } = cell;
  const area = camera.toScreen(box);
  context.fillStyle = ground;
  context.fillRect(...area);
  outline(context, area, step === state.frame && !state.playing ? "accent" : "line");
  if (label) caption(context, label, area);
  if (!frame) return;

  sprite.show(frame, { view: state.view, light: state.light, normalY: clip.settings.normalY }, cell.blend);
  const middle = (repeats - 1) / 2;
  const [x, y, width, height] = picture;
  for (let row = -middle; row <= middle; row++) {
    for (let column = -middle; column <= middle; column++) {
      sprite.draw(context, camera.toScreen([x + column * width, y + row * height, width, height]));
    }
  }
  if (state.view === "motion" && frame.motionScale) drawVectors(context, camera, cell);
  if (cell.standing === "other" && !state.playing) {
    context.fillStyle = theme("veil");
    context.fillRect(...area);
  }

  const [left, top, ...kept] = frame.kept;
  if (state.showTrim) outline(context, camera.toScreen([x + left, y + top, ...kept]), "trim", [4, 3]);
  if (state.showPivot) drawPivot(context, camera, cell);
}

/**
 * An arrow says where its pixel goes by the next frame.
 * @type {(context: CanvasRenderingContext2D, camera: import("./camera.js").Camera, cell: Cell) => void}
 */
function drawVectors(context, camera, { frame, picture }) {
  const [left, top] = picture;
  const spacing = Math.ceil((ARROW_SPACING * devicePixelRatio) / camera.zoom);
  for (let y = spacing >> 1; y < frame.height; y += spacing) {
    for (let x = spacing >> 1; x < frame.width; x += spacing) {
      if (frame.maps.albedo?.[4 * (y * frame.width + x) + 3] === 0) continue;
      arrow(context, camera.toScreen([left + x + 0.5, top + y + 0.5, ...vectorAt(frame, x, y)]));
    }
  }
}

/** @type {(cell: Cell, point: number[]) => string | undefined} Only an exact frame has bytes worth giving. */
function pixelAt({ frame, picture, repeats, standing, blend }, point) {
  if (standing !== "exact" || blend) return undefined;
  const [x, y] = point.map((value, axis) => {
    const [offset, side] = [Math.floor(value - picture[axis]), picture[axis + 2]];
    return repeats > 1 ? (offset + repeats * side) % side : offset;
  });
  if (!contains([0, 0, frame.width, frame.height], [x, y])) return undefined;
  const offset = 4 * (y * frame.width + x);
  const planes = planesOf(state.view).filter((plane) => frame.maps[plane]);
  return [
    `${x}, ${y}`,
    ...planes.map((plane) => `${plane} ${frame.maps[plane].subarray(offset, offset + 4).join(" ")}`),
  ].join(" · ");
}
