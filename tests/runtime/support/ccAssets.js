// The stand-in engine's assets, and the `resources` bundle that loads them.

import { Rect, Size } from "./ccMath.js";

class Asset {
  refCount = 0;
  isValid = true;

  constructor(fields) {
    Object.assign(this, fields);
  }

  addRef() {
    this.refCount++;
    return this;
  }

  decRef() {
    this.refCount--;
  }

  destroy() {
    this.isValid = false;
  }
}

export class EffectAsset extends Asset {}
export class ImageAsset extends Asset {}
export class JsonAsset extends Asset {}

export class BufferAsset extends Asset {
  buffer() {
    return new Uint8Array(this.bytes).buffer;
  }
}

export class SpriteFrame extends Asset {
  packable = true;
  rect = new Rect();
  originalSize = new Size();
  offset = null;
  /** Unlike the engine's, `reset` leaves these alone. */
  uv = [0, 1, 1, 1, 0, 0, 1, 0];
  insetLeft = 0;
  insetTop = 0;
  insetRight = 0;
  insetBottom = 0;
  /** Row by row from the bottom left, as the engine's, but in texels. */
  uvSliced = [];

  reset({ borderLeft, borderTop, borderRight, borderBottom, ...fields }) {
    Object.assign(this, fields);
    this.insetLeft = borderLeft ?? this.insetLeft;
    this.insetTop = borderTop ?? this.insetTop;
    this.insetRight = borderRight ?? this.insetRight;
    this.insetBottom = borderBottom ?? this.insetBottom;
    const { x, y, width, height } = this.rect;
    this.uvSliced.length = 0;
    for (const v of [y + height, y + height - this.insetBottom, y + this.insetTop, y])
      for (const u of [x, x + this.insetLeft, x + width - this.insetRight, x + width])
        this.uvSliced.push({ u, v });
  }
}

export class Material extends Asset {
  properties = {};

  initialize({ effectAsset, defines }) {
    Object.assign(this, { effectAsset, defines });
  }

  setProperty(name, value) {
    this.properties[name] = value;
  }
}

export class Texture2D extends Asset {
  static Filter = { LINEAR: "linear", NEAREST: "nearest" };
  static PixelFormat = {
    RGBA8888: 35,
    RGBA_ASTC_4x4: 89,
    RGBA_ASTC_5x5: 91,
    RGBA_ASTC_6x6: 93,
    RGBA_ASTC_8x8: 96,
  };
  static WrapMode = { CLAMP_TO_EDGE: "clamp" };

  filter = Texture2D.Filter.LINEAR;

  get width() {
    return this.mipmaps[0].width;
  }

  get height() {
    return this.mipmaps[0].height;
  }

  setWrapMode() {}

  setFilters(filter) {
    this.filter = filter;
  }

  setMipFilter(filter) {
    this.mipFilter = filter;
  }
}

export const resources = {
  /** For tests to fill: `[path, asset]`. A manifest and its first page share a path. */
  entries: [],

  getInfoWithPath(path, type) {
    const entry = this.entries.find(([own, asset]) => own === path && asset instanceof type);
    return entry ? { asset: entry[1] } : null;
  },

  load(path, type, done) {
    const info = this.getInfoWithPath(path, type);
    setTimeout(() => done(info ? null : new Error(`Bundle resources doesn't contain ${path}`), info?.asset));
  },
};
