// As much of the engine's `cc` module as the runtime uses. It records, and draws nothing.

import { Emitter } from "./ccScene.js";

export * from "./ccAssets.js";
export * from "./ccMath.js";
export * from "./ccScene.js";

const unchanged = () => undefined;
export const _decorator = {
  ccclass: () => unchanged,
  property: () => unchanged,
  requireComponent: () => unchanged,
  disallowMultiple: unchanged,
};
export const CCInteger = "Integer";

const record = (...keys) =>
  class {
    constructor(...values) {
      keys.forEach((key, index) => (this[key] = values[index]));
    }
  };
export const Vec2 = record("x", "y");
export const Vec4 = record("x", "y", "z", "w");
export const Color = Object.assign(record("r", "g", "b", "a"), { WHITE: { a: 255 }, TRANSPARENT: { a: 0 } });

/** For tests to read. */
export const warnings = [];
export const warn = (message) => warnings.push(message);

/** For tests to set. */
export const device = { astc: false, webp: false, native: false, webgl: 2 };
export const gfx = {
  API: { WEBGL: 1 },
  Format: { ASTC_RGBA_4X4: 89 },
  FormatFeatureBit: { SAMPLED_TEXTURE: 2 },
};
export const Director = { EVENT_BEFORE_DRAW: "before draw" };
export const director = Object.assign(new Emitter(), {
  root: {
    device: {
      getFormatFeatures: () => (device.astc ? 2 : 0),
      get gfxAPI() {
        return device.webgl;
      },
    },
  },
});
export const sys = {
  Feature: { WEBP: "webp" },
  hasFeature: (feature) => device[feature],
  get isNative() {
    return device.native;
  },
};
