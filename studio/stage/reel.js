// The frames of one clip in one encoding. Old frames stay until new ones replace them, which is what leaves
// the last good picture on the stage when a shader breaks.

import { sum } from "../format.js";

/**
 * @typedef {import("../api.js").Frame} Frame
 * @typedef {{version: string, maps: string[]}} Order `maps` are those besides the atlas's own.
 */

export class Reel {
  /** @type {Map<number, {frame: Frame, versions: string[], maps: string[]}>} */
  #slots = new Map();
  /** @type {Frame | undefined} Stands in for a frame that has not come yet. */
  latest;
  /** @type {{order: string, problems: import("../api.js").Problem[], failed: boolean} | undefined} */
  outcome;
  usedAt = 0;

  get frameBytes() {
    return this.latest ? bytesOf(this.latest) : 0;
  }

  get bytes() {
    return sum(Array.from(this.#slots.values(), ({ frame }) => bytesOf(frame)));
  }

  /** @type {(index: number, order: Order) => Frame | undefined} Only if it is up to date, though perhaps coarse. */
  find(index, { version, maps }) {
    const slot = this.#slots.get(index);
    return slot?.versions.includes(version) && maps.every((map) => slot.maps.includes(map))
      ? slot.frame
      : undefined;
  }

  /** @type {(index: number) => Frame | undefined} */
  at(index) {
    return this.#slots.get(index)?.frame;
  }

  /** @type {(frames: Frame[], versions: string[], maps: string[]) => void} Each of `versions` names these frames. */
  store(frames, versions, maps) {
    for (const frame of frames) this.#slots.set(frame.index, { frame, versions, maps });
  }

  /** @param {(index: number) => boolean} isWanted */
  keepOnly(isWanted) {
    for (const index of this.#slots.keys()) if (!isWanted(index)) this.#slots.delete(index);
  }
}

/** @param {Frame} frame */
function bytesOf({ width, height, maps }) {
  return width * height * 4 * Object.keys(maps).length;
}
