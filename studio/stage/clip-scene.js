// The selected row on the stage: one cell for each picture.

import { Sprite } from "../picture/sprite.js";
import { state, update } from "../state.js";
import { arrange } from "./arrangement.js";
import { caption, contains, crosshair, outline } from "./marks.js";

const GAP = 0.04;

/** @type {Sprite[]} */
const sprites = [];

/** @returns {import("./stage.js").Scene | null} */
export function clipScene() {
  const shown = arrange();
  const frames = shown.map(({ frame }) => frame).filter(Boolean);
  if (frames.length === 0) return null;

  const { frame: nominal, tile } = state.row.clips[0].settings;
  const repeats = tile && state.showTiles ? 3 : 1;
  const bounds = ["width", "height"].map((side, axis) =>
    Math.max(nominal[axis], ...frames.map((f) => f[side])),
  );
  const gap = Math.ceil(GAP * bounds[0]);
  const pitch = bounds.map((side) => side * repeats + gap);

  const cells = shown.map((slot, i) => {
    const [column, row] = slot.place;
    const box = [column * pitch[0], row * pitch[1], pitch[0] - gap, pitch[1] - gap];
    const picture = slot.frame && alignByPivot(slot.frame, slot.clip.settings.pivot, box);
    return { ...slot, box, picture, repeats, sprite: (sprites[i] ??= new Sprite()) };
  });
  sprites.length = cells.length;

  return {
    size: [0, 1].map((axis) => Math.max(...cells.map(({ box }) => box[axis] + box[axis + 2]))),
    draw: (context, camera, ground) => cells.forEach((cell) => drawCell(context, camera, ground, cell)),
    describe: (point) => cells.map((cell) => pixelAt(cell, point)).find(Boolean),
    pick(point) {
      const { index = null } = cells.find(({ box }) => contains(box, point)) ?? {};
      if (index !== null) update({ playing: false, frame: index });
    },
  };
}

/**
 * Places a frame in a box so that the pivots of frames of any size meet.
 * @type {(frame: import("../api.js").Frame, pivot: number[], box: number[]) => import("../api.js").Rectangle}
 */
export function alignByPivot({ width, height }, pivot, [x, y, boxWidth, boxHeight]) {
  return [x + (boxWidth - width) * pivot[0], y + (boxHeight - height) * pivot[1], width, height];
}

function drawCell(context, camera, ground, { clip, astc, frame, index, box, picture, repeats, sprite }) {
  const area = camera.toScreen(box);
  context.fillStyle = ground;
  context.fillRect(...area);
  outline(context, area, index === state.frame && !state.playing ? "accent" : "line");
  if (!frame) return;

  const { pivot, normalY } = clip.settings;
  sprite.show(frame, { view: state.view, light: state.light, normalY });
  const middle = (repeats - 1) / 2;
  const [x, y, width, height] = repeats > 1 ? alignByPivot(frame, [0.5, 0.5], box) : picture;
  for (let row = -middle; row <= middle; row++) {
    for (let column = -middle; column <= middle; column++) {
      sprite.draw(context, camera.toScreen([x + column * width, y + row * height, width, height]));
    }
  }

  const [left, top, ...kept] = frame.kept;
  if (state.showTrim) outline(context, camera.toScreen([x + left, y + top, ...kept]), "trim", [4, 3]);
  if (state.showPivot)
    crosshair(context, camera.toScreen([x + pivot[0] * width, y + pivot[1] * height, 0, 0]));
  const encoding = state.encoding !== "source" && (astc ? "ASTC" : "Source");
  const label = [index !== null && index + 1, clip.direction?.toUpperCase(), encoding]
    .filter(Boolean)
    .join(" · ");
  if (label) caption(context, label, area);
}

function pixelAt({ frame, picture, repeats }, point) {
  if (!frame || repeats > 1) return undefined;
  const [x, y] = point.map((value, axis) => Math.floor(value - picture[axis]));
  const map = Object.hasOwn(frame.maps, state.view) ? state.view : "albedo";
  if (x < 0 || y < 0 || x >= frame.width || y >= frame.height || !frame.maps[map]) return undefined;
  const offset = 4 * (y * frame.width + x);
  return `${x}, ${y} · ${map} ${frame.maps[map].subarray(offset, offset + 4).join(" ")}`;
}
