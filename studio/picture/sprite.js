// A shaded frame, ready to draw at any size on any ground.

import { blend, canBlend } from "./blending.js";
import { shade } from "./shading.js";

/**
 * @typedef {import("../api.js").Frame} Frame
 * @typedef {import("./shading.js").Look} Look
 */

const isSameList = (a, b) => a.every((item, i) => item === b[i]);

export class Sprite {
  #surface = new OffscreenCanvas(1, 1);
  #glow = new OffscreenCanvas(1, 1);
  #glows = false;
  #shown = [];
  /** @type {{inputs: unknown[], images: import("./shading.js").Shaded}[]} Two, as a blend shows a pair many times. */
  #shaded = [];

  /**
   * Shades the frame, unless it is the one already held.
   * @param {Frame} frame
   * @param {Look} look
   * @param {{next: Frame, phase: number}} [toward] Blends it with the next one.
   */
  show(frame, look, toward) {
    const inputs = [frame, look.view, look.light, look.normalY, toward?.next, toward?.phase];
    if (isSameList(inputs, this.#shown)) return this;
    this.#shown = inputs;
    const own = this.#shade(frame, look);
    const next = toward && canBlend(frame, toward.next) && this.#shade(toward.next, look);
    const pixelsOf = (part) =>
      next
        ? blend({ frame, pixels: own[part] }, { frame: toward.next, pixels: next[part] }, toward.phase)
        : own[part];
    put(this.#surface, frame, pixelsOf("surface"));
    this.#glows = Boolean(own.glow);
    if (own.glow) put(this.#glow, frame, pixelsOf("glow"));
    return this;
  }

  /** @type {(frame: Frame, look: Look) => import("./shading.js").Shaded} */
  #shade(frame, look) {
    const inputs = [frame, look.view, look.light, look.normalY];
    const kept = this.#shaded.find((other) => isSameList(inputs, other.inputs)) ?? {
      inputs,
      images: shade(frame, look),
    };
    this.#shaded = [kept, ...this.#shaded.filter((other) => other !== kept)].slice(0, 2);
    return kept.images;
  }

  /**
   * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context
   * @param {import("../api.js").Rectangle} rectangle
   */
  draw(context, rectangle) {
    context.drawImage(this.#surface, ...rectangle);
    if (!this.#glows) return;
    context.globalCompositeOperation = "lighter";
    context.drawImage(this.#glow, ...rectangle);
    context.globalCompositeOperation = "source-over";
  }
}

function put(canvas, { width, height }, pixels) {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  canvas.getContext("2d").putImageData(new ImageData(pixels, width, height), 0, 0);
}

/**
 * Places a frame in a box so that the pivots of frames of any size meet.
 * @type {(frame: Frame, pivot: number[], box: number[]) => import("../api.js").Rectangle}
 */
export function alignByPivot({ width, height }, pivot, [x, y, boxWidth, boxHeight]) {
  return [x + (boxWidth - width) * pivot[0], y + (boxHeight - height) * pivot[1], width, height];
}
