// The ball in the stage's corner. Dragging on it moves the light.

import { byId, onDrag, painter } from "../dom.js";
import { clamp } from "../format.js";
import { Sprite } from "../picture/sprite.js";
import { DEFAULT_LIGHT, state, update, watch } from "../state.js";
import { atlasMaps } from "./views.js";

const SIDE = 128;
const GREY = 120;
/** Straight behind, a highlight has no direction. */
const NEAREST_TO_BEHIND = 0.05;
const NUDGES = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] };

export function startLight() {
  const canvas = byId("light");
  const frame = ball();
  const sprite = new Sprite();
  const repaint = painter(canvas, (context, side) => {
    context.clearRect(0, 0, side, side);
    sprite.show(frame, { view: "lit", light: state.light }).draw(context, [0, 0, side, side]);
    const [x, y, z] = state.light;
    Object.assign(
      context,
      z < 0 ? { fillStyle: "black", strokeStyle: "white" } : { fillStyle: "white", strokeStyle: "black" },
    );
    context.beginPath();
    context.arc(side * (0.5 + 0.44 * x), side * (0.5 - 0.44 * y), side * 0.055, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  });
  watch(["light"], repaint);
  watch(["view", "tab", "edits", "row", "target", "schema"], () => {
    const isLit = state.view === "sixWay" || (state.view === "lit" && atlasMaps().includes("normal"));
    canvas.hidden = !isLit || !state.row || state.tab !== "clip";
  });

  onDrag(canvas, ({ offsetX, offsetY }) => {
    aim((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
  });
  canvas.ondblclick = () => update({ light: DEFAULT_LIGHT });
  canvas.onmousedown = (event) => event.preventDefault();
  canvas.onkeydown = (event) => {
    const nudge = NUDGES[event.key];
    if (!nudge) return;
    event.preventDefault();
    aim(state.light[0] + nudge[0], state.light[1] + nudge[1]);
  };
}

const heightAt = (x, y) => Math.sqrt(Math.max(1 - x * x - y * y, 0));

/** Past the rim, the light goes round to the back. */
function aim(x, y) {
  const reach = Math.hypot(x, y);
  if (reach <= 1) return update({ light: [x, y, heightAt(x, y)] });
  const inward = Math.max(2 - reach, NEAREST_TO_BEHIND) / reach;
  update({ light: [x * inward, y * inward, -heightAt(x * inward, y * inward)] });
}

/** @returns {import("../api.js").Frame} A grey sphere, so that the clip's own shading can light it. */
function ball() {
  const albedo = new Uint8ClampedArray(SIDE * SIDE * 4);
  const normal = new Uint8ClampedArray(SIDE * SIDE * 4);
  for (let i = 0; i < SIDE * SIDE; i++) {
    const x = (2 * (i % SIDE) + 1) / SIDE - 1;
    const y = 1 - (2 * Math.floor(i / SIDE) + 1) / SIDE;
    const coverage = clamp(((1 - Math.hypot(x, y)) * SIDE) / 2, 0, 1);
    const direction = [x, y, heightAt(x, y)].map((n) => 127.5 * (n + 1));
    albedo.set([GREY, GREY, GREY, 255 * coverage], 4 * i);
    normal.set(direction, 4 * i);
  }
  return {
    index: 0,
    width: SIDE,
    height: SIDE,
    kept: [0, 0, SIDE, SIDE],
    premultiplied: false,
    maps: { albedo, normal },
  };
}
