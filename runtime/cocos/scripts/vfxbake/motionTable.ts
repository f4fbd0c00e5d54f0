// How a sprite tells `sprite_pbr.effect` what to blend. A uniform for each sprite would break the batch, and
// its colour is the game's. So its UVs name a frame and a blend, and the rest is in a table of the frames.

import type { FrameLayout } from "./layout";

// The effect's vertex stage has the same numbers.
export const BLEND_STEPS = 1024;
const FRAMES_PER_LINE = 64;
const TEXELS_PER_FRAME = 9;
const REACH_STEPS_PER_PIXEL = 16;
const REACH_ZERO = 0x8000;

/** RGBA bytes. Each texel is two 16-bit numbers, high byte first. */
export interface MotionTable {
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
}

export function motionTable(frames: readonly FrameLayout[]): MotionTable {
  const width = FRAMES_PER_LINE * TEXELS_PER_FRAME;
  const height = Math.max(Math.ceil(frames.length / FRAMES_PER_LINE), 1);
  const view = new DataView(new ArrayBuffer(4 * width * height));
  frames.forEach((frame, index) => {
    entryOf(frame, frames).forEach((value, at) => {
      view.setUint16(4 * TEXELS_PER_FRAME * index + 2 * at, Math.min(Math.max(Math.round(value), 0), 0xffff));
    });
  });
  return { width, height, bytes: new Uint8Array(view.buffer) };
}

/**
 * Fills a sprite frame's `uv`: bottom left, bottom right, top left, top right. The lowest bit of each number
 * is the corner. u is below 0, by which the effect tells these from ordinary UVs.
 * @param blend Out of `BLEND_STEPS`.
 */
export function writeCorners(uv: number[], frameIndex: number, blend: number): void {
  for (let corner = 0; corner < 4; corner++) {
    uv[2 * corner] = -1 - (2 * frameIndex + (corner & 1));
    uv[2 * corner + 1] = 2 * blend + 1 - (corner >> 1);
  }
}

function entryOf(frame: FrameLayout, frames: readonly FrameLayout[]): number[] {
  const { originalSize, motion } = frame;
  const reach = motion ? [motion.reach.x, motion.reach.y] : [0, 0];
  return [
    ...placeOf(frame),
    ...placeOf(motion ? frames[motion.next] : frame),
    originalSize.width,
    originalSize.height,
    ...reach.map((pixels) => REACH_ZERO + REACH_STEPS_PER_PIXEL * pixels),
    motion?.wraps ? 1 : 0,
  ];
}

/** The stored rectangle, and then its top left inside the untrimmed frame. */
function placeOf({ rect, originalSize, offset }: FrameLayout): number[] {
  const left = (originalSize.width - rect.width) / 2 + offset.x;
  const top = (originalSize.height - rect.height) / 2 - offset.y;
  return [rect.x, rect.y, rect.width, rect.height, left, top];
}
