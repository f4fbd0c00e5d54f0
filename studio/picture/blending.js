// The picture between two frames, as a game's flipbook shader makes it: each is moved along its motion vectors, and
// the two are mixed premultiplied.

/** @typedef {import("../api.js").Frame} Frame */

/** @type {(frame: Frame) => number[]} Pixels right and down for a motion byte, counted from the middle of its range. */
function pixelsPerByte({ width, height, motionScale, motionFlip = "none" }) {
  const sign = (axis) => (motionFlip?.includes(axis) ? -1 : 1);
  return [(sign("x") * motionScale * width) / 127.5, (-sign("y") * motionScale * height) / 127.5];
}

/** @type {(frame: Frame, x: number, y: number) => number[]} Where that pixel goes by the next frame, right and down. */
export function vectorAt(frame, x, y) {
  const offset = 4 * (y * frame.width + x);
  return pixelsPerByte(frame).map((pixels, axis) => (frame.maps.motion[offset + axis] - 127.5) * pixels);
}

/** @type {(a: Frame, b: Frame) => boolean} */
export const canBlend = (a, b) =>
  [a, b].every((frame) => frame.motionScale !== undefined && frame.maps.motion) &&
  a.width === b.width &&
  a.height === b.height;

/**
 * @param {{frame: Frame, pixels: Uint8ClampedArray}} from A frame, and its shaded pixels with straight alpha.
 * @param {{frame: Frame, pixels: Uint8ClampedArray}} to
 * @param {number} phase From 0 at `from` to 1 at `to`.
 * @returns {Uint8ClampedArray<ArrayBuffer>}
 */
export function blend(from, to, phase) {
  const sums = new Float32Array(from.pixels.length);
  addMoved(sums, from, phase, 1 - phase);
  addMoved(sums, to, phase - 1, phase);
  const mixed = new Uint8ClampedArray(sums.length);
  for (let i = 0; i < sums.length; i += 4) {
    for (let c = 0; c < 3; c++) mixed[i + c] = sums[i + c] / sums[i + 3];
    mixed[i + 3] = sums[i + 3];
  }
  return mixed;
}

/** Adds the premultiplied picture as it will be after `frames`, which may be negative. */
function addMoved(sums, { frame, pixels }, frames, weight) {
  const { width, height } = frame;
  const { motion } = frame.maps;
  const [right, down] = pixelsPerByte(frame).map((pixels) => pixels * frames);
  const addTexel = (i, x, y, share) => {
    const at = 4 * (y * width + x);
    const alpha = pixels[at + 3] * share;
    sums[i] += pixels[at] * alpha;
    sums[i + 1] += pixels[at + 1] * alpha;
    sums[i + 2] += pixels[at + 2] * alpha;
    sums[i + 3] += alpha;
  };
  for (let row = 0, i = 0; row < height; row++) {
    for (let column = 0; column < width; column++, i += 4) {
      const x = Math.min(Math.max(column - (motion[i] - 127.5) * right, 0), width - 1);
      const y = Math.min(Math.max(row - (motion[i + 1] - 127.5) * down, 0), height - 1);
      const left = x | 0;
      const top = y | 0;
      const across = x - left;
      const lower = (y - top) * weight;
      addTexel(i, left, top, (1 - across) * (weight - lower));
      addTexel(i, Math.ceil(x), top, across * (weight - lower));
      addTexel(i, left, Math.ceil(y), (1 - across) * lower);
      addTexel(i, Math.ceil(x), Math.ceil(y), across * lower);
    }
  }
}
