// What a blended, six-way lit flipbook should look like, worked out on the CPU from the manifest and the PNGs.
// It shares nothing with the shaders or the runtime.

import { GROUND } from "./contactSheet.js";
import { difference } from "./pixels.js";

/** In pixels of the frame. A GPU snaps a quad's corners, so this near its edge a pixel may go either way. */
const EDGE = 0.1;
/** The same for a lookup at a tile's border, as the effect knows a vector's length only to 1/32 of a pixel. */
const SEAM = 1 / 32;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const decode = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const encode = (value) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);

let reader = null;

/** Through WebGL, as a 2D canvas would premultiply the bytes. */
async function readPng(url) {
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const image = await createImageBitmap(await (await fetch(url)).blob(), options);
  const { width, height } = image;
  const gl = (reader ??= new OffscreenCanvas(1, 1).getContext("webgl2"));
  const [texture, bytes] = [gl.createTexture(), new Uint8Array(4 * width * height)];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return { width, height, values: Float32Array.from(bytes, (byte) => byte / 255) };
}

/**
 * @typedef {object} Scene
 * @property {number} side Of the square picture, at whose centre is the frame's.
 * @property {string} transform The sprite's, y up, in CSS notation.
 * @property {number[]} toLight x right, y up, z at the viewer.
 * @property {number} light
 * @property {number} ambient
 * @property {boolean} [linear] Lights and blends linear light, and not the stored values.
 * @property {boolean} [loop] Overrides the clip's.
 */

export class FlipbookReference {
  /** @param {Scene} scene */
  static async load(folder, manifest, clipName, scene) {
    const clip = manifest.clips[clipName];
    const maps = {};
    for (const [map, { png }] of Object.entries(manifest.pages[clip.frames[0].page])) {
      maps[map] = await readPng(`${folder}/${png}`);
    }
    for (const map of scene.linear ? [maps.albedo, maps.emissive] : []) {
      map.values = map.values.map((value, at) => (at % 4 === 3 ? value : decode(value)));
    }
    return Object.assign(new FlipbookReference(), { clip, maps, scene, alpha: manifest.alpha });
  }

  /**
   * How far RGBA rows, top first, are from the picture at `position`, in frames.
   * @param {string} [mistake] To make on purpose: `left` or `down` moves the wrong way, `x`, `y` or `z` lights from the
   * wrong side, and `neighbours` reads past a frame's rectangle.
   */
  compare(actual, position, mistake) {
    const { clip, scene } = this;
    const count = clip.frames.length;
    const at = (scene.loop ?? clip.loop) ? position % count : Math.min(position, count - 1);
    const [a, b, t] = [
      clip.frames[Math.floor(at)],
      clip.frames[Math.ceil(at) % count],
      this.maps.motion ? at % 1 : 0,
    ];
    const toSprite = new DOMMatrix(scene.transform).inverse();
    const weights = this.#weights(toSprite, mistake);
    const ground = GROUND.map((byte) => (scene.linear ? decode(byte / 255) : byte / 255));

    const expected = Uint8ClampedArray.from(actual);
    for (let pixel = 0; pixel < scene.side ** 2; pixel++) {
      const across = (pixel % scene.side) + 0.5 - scene.side / 2;
      const up = scene.side / 2 - Math.floor(pixel / scene.side) - 0.5;
      const x = a.sourceSize[0] / 2 + toSprite.a * across + toSprite.c * up + toSprite.e;
      const y = a.sourceSize[1] / 2 - (toSprite.b * across + toSprite.d * up + toSprite.f);
      const depth = Math.min(x - a.offset[0], y - a.offset[1], a.offset[0] + a.w - x, a.offset[1] + a.h - y);
      if (Math.abs(depth) < EDGE) continue;
      if (depth < 0) {
        expected.set(GROUND, 4 * pixel);
        continue;
      }

      const [early, late] = [
        [a, t],
        [b, t - 1],
      ].map(([frame, frames]) => this.#moved(frame, x, y, frames, weights, mistake));
      if (!early || !late) continue;
      const color = early.map((value, channel) => value + (late[channel] - value) * t);
      ground.forEach((behind, channel) => {
        const value = Math.min(color[channel] + behind * (1 - color[3]), 1);
        expected[4 * pixel + channel] = 255 * (scene.linear ? encode(value) : value);
      });
    }
    return difference(actual, expected);
  }

  /** Of right, top, back, left, bottom and front. */
  #weights(toSprite, mistake) {
    const [x, y, z] = this.scene.toLight;
    const scale = Math.hypot(toSprite.a, toSprite.b);
    const own = {
      x: (toSprite.a * x + toSprite.c * y) / scale,
      y: (toSprite.b * x + toSprite.d * y) / scale,
      z: -z,
    };
    if (mistake in own) own[mistake] *= -1;
    const sides = [own.x, own.y, own.z, -own.x, -own.y, -own.z];
    return sides.map((part) => Math.max(part, 0) ** 2 / (x * x + y * y + z * z));
  }

  /** Premultiplied. `x` and `y` are pixels from the untrimmed frame's top left. Null on a tile's seam. */
  #moved(frame, x, y, frames, weights, mistake) {
    const { motionScale = 0, motionFlip = "" } = this.clip;
    const [red, green] = (this.maps.motion ? this.#read("motion", frame, x, y, mistake) : [0.5, 0.5]).map(
      (value) => 2 * value - 1,
    );
    const right = motionFlip.includes("x") !== (mistake === "left") ? -red : red;
    const up = motionFlip.includes("y") !== (mistake === "down") ? -green : green;
    const [width, height] = frame.sourceSize.map((side) => side * motionScale * frames);
    const [fromX, fromY] = [x - right * width, y + up * height];
    const isOnSeam = (place, length) => Math.abs(place - length * Math.round(place / length)) < SEAM;
    if (this.clip.tile && (isOnSeam(fromX, frame.w) || isOnSeam(fromY, frame.h))) return null;
    const read = (map) => this.#read(map, frame, fromX, fromY, mistake);

    const [albedo, emissive] = [read("albedo"), read("emissive")];
    const sides = [...read("positive").slice(0, 3), ...read("negative").slice(0, 3)];
    const sum = sides.reduce((total, side, index) => total + side * weights[index], 0);
    const gain = (this.scene.ambient + this.scene.light * sum) * (this.alpha === "straight" ? albedo[3] : 1);
    const color = [0, 1, 2].map((channel) => Math.min(albedo[channel] * gain, albedo[3]) + emissive[channel]);
    const kept = mistake === "neighbours" ? 1 : this.#kept(frame, fromX, fromY);
    return [...color, albedo[3]].map((value) => value * kept);
  }

  /** The share of a bilinear lookup that falls on stored pixels. The rest was trimmed away, and is clear. */
  #kept({ offset, w, h, sourceSize }, x, y) {
    const share = (place, axis, length) => {
      const [before, fraction] = [Math.floor(place - 0.5), place - 0.5 - Math.floor(place - 0.5)];
      const isStored = (pixel) => {
        const stored = clamp(pixel, 0, sourceSize[axis] - 1) - offset[axis];
        return stored >= 0 && stored < length;
      };
      return isStored(before) * (1 - fraction) + isStored(before + 1) * fraction;
    };
    return share(x, 0, w) * share(y, 1, h);
  }

  /** Bilinear, from the frame's own pixels. A tile comes round again, but is not filtered across its border. */
  #read(map, frame, x, y, mistake) {
    const { width, height, values } = this.maps[map];
    const onPage = (place, start, offset, length, pageLength) => {
      if (mistake === "neighbours") return clamp(start + place - offset - 0.5, 0, pageLength - 1);
      const within = this.clip.tile ? place - length * Math.floor(place / length) : place - offset;
      return start + clamp(within - 0.5, 0, length - 1);
    };
    const column = onPage(x, frame.x, frame.offset[0], frame.w, width);
    const row = onPage(y, frame.y, frame.offset[1], frame.h, height);
    const result = [0, 0, 0, 0];
    for (const [atX, shareX] of [
      [Math.floor(column), 1 - (column % 1)],
      [Math.ceil(column), column % 1],
    ]) {
      for (const [atY, shareY] of [
        [Math.floor(row), 1 - (row % 1)],
        [Math.ceil(row), row % 1],
      ]) {
        for (let channel = 0; channel < 4; channel++) {
          result[channel] += shareX * shareY * values[4 * (atY * width + atX) + channel];
        }
      }
    }
    return result;
  }
}

/** The worst of several comparisons. */
export function worstOf(differences) {
  const worst = (key) => Math.max(...differences.map((each) => each[key]));
  return { largest: worst("largest"), mean: worst("mean") };
}
