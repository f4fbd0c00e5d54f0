// Pan and zoom. A zoom of 1 puts one pixel of a frame on one pixel of the screen.

import { clamp } from "../format.js";

const STEPS = [1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const MARGIN = 24;
const LARGEST_FIT = 8;

export class Camera {
  zoom = 1;
  #fits = true;
  /** From the centre of the canvas to the centre of the scene, in screen pixels. */
  #pan = [0, 0];
  #origin = [0, 0];

  fit() {
    this.#fits = true;
    this.#pan = [0, 0];
  }

  /** @type {(x: number, y: number) => void} */
  panBy(x, y) {
    this.#pan = [this.#pan[0] + x, this.#pan[1] + y];
  }

  /**
   * @param {number} zoom
   * @param {number[]} [anchor] The point that stays still, from the centre of the canvas.
   */
  zoomTo(zoom, anchor = [0, 0]) {
    const limited = clamp(zoom, STEPS[0], STEPS.at(-1));
    this.#pan = this.#pan.map((pan, axis) => anchor[axis] + ((pan - anchor[axis]) * limited) / this.zoom);
    this.zoom = limited;
    this.#fits = false;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const next =
      direction > 0 ? STEPS.find((step) => step > this.zoom) : STEPS.findLast((step) => step < this.zoom);
    this.zoomTo(next ?? this.zoom);
  }

  /**
   * Fits the zoom to the scene, unless the user has chosen one.
   * @param {number[]} scene Its width and height, in its own pixels.
   * @param {number[]} space The screen pixels that it may take.
   * @returns {number} The zoom.
   */
  zoomFor(scene, space) {
    if (this.#fits) {
      const room = Math.min(...space.map((side, axis) => Math.max(side - 2 * MARGIN, 1) / scene[axis]));
      // At a whole zoom, every pixel is drawn the same size.
      this.zoom = room >= 2 ? Math.min(Math.floor(room), LARGEST_FIT) : room;
    }
    return this.zoom;
  }

  /** @type {(scene: number[], canvas: number[]) => void} Centres the scene, but for the pan. */
  frame(scene, canvas) {
    this.#origin = canvas.map((side, axis) => (side - scene[axis] * this.zoom) / 2 + this.#pan[axis]);
  }

  /** @type {(rectangle: number[]) => import("../api.js").Rectangle} Edges land on whole pixels, so that tiles meet with no seam. */
  toScreen([x, y, width, height]) {
    const edge = (value, axis) => Math.round(this.#origin[axis] + value * this.zoom);
    return [edge(x, 0), edge(y, 1), edge(x + width, 0) - edge(x, 0), edge(y + height, 1) - edge(y, 1)];
  }

  /** @type {(point: number[]) => number[]} */
  toScene(point) {
    return point.map((value, axis) => (value - this.#origin[axis]) / this.zoom);
  }
}
