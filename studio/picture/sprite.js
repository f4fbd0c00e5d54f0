// A shaded frame, ready to draw at any size on any ground.

import { shade } from "./shading.js";

export class Sprite {
  #surface = new OffscreenCanvas(1, 1);
  #glow = new OffscreenCanvas(1, 1);
  #glows = false;
  #shown = [];

  /**
   * Shades the frame, unless it is the one already held.
   * @param {import("../api.js").Frame} frame
   * @param {{view: string, light: number[], normalY?: string}} look
   */
  show(frame, look) {
    const inputs = [frame, look.view, look.light, look.normalY];
    if (inputs.every((input, i) => input === this.#shown[i])) return this;
    this.#shown = inputs;
    const { surface, glow } = shade(frame, look);
    put(this.#surface, surface);
    if (glow) put(this.#glow, glow);
    this.#glows = Boolean(glow);
    return this;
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

function put(canvas, image) {
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  canvas.getContext("2d").putImageData(image, 0, 0);
}
