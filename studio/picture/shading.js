// Turns a frame's stored bytes into what a view shows. Like the game's shader, it works on gamma values.

/**
 * @typedef {import("../api.js").Frame} Frame
 * @typedef {{view: string, light: number[], normalY?: string}} Look The light's z is toward the viewer.
 * @typedef {{surface: Uint8ClampedArray, glow?: Uint8ClampedArray}} Shaded `surface` goes over the ground, and
 *   `glow` is then added.
 */

const AMBIENT = 0.45;
const DIFFUSE = 0.85;
const SPECULAR = 0.85 * 0.25;
const RIM = [0.21, 0.26, 0.35];
/** As in the manual's flipbook shaders. */
const SIX_WAY = { ambient: 0.2, light: 0.8 };

/** @type {(view: string) => string[]} The planes whose bytes explain a view. */
export const planesOf = (view) =>
  ({ lit: ["albedo"], alpha: ["albedo"], sixWay: ["positive", "negative"] })[view] ?? [view];

/** @type {(frame: Frame, look: Look) => Shaded} A map that has not come yet is clear. */
export function shade(frame, { view, light, normalY }) {
  const glow = () => frame.maps.emissive && opaque(frame, "emissive");
  switch (view) {
    case "lit":
      return {
        surface: frame.maps.normal ? lit(frame, light, normalY) : straightAlbedo(frame),
        glow: glow(),
      };
    case "sixWay":
      return {
        surface: frame.maps.positive ? litSixWays(frame, light) : straightAlbedo(frame),
        glow: glow(),
      };
    case "albedo":
      return { surface: straightAlbedo(frame) };
    case "alpha":
      return { surface: opaque(frame, "albedo", [3, 3, 3]) };
    default:
      return { surface: opaque(frame, view, view === "height" ? [0, 0, 0] : undefined) };
  }
}

function unit([x, y, z]) {
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

function lit(frame, light, normalY) {
  const data = straightAlbedo(frame);
  const normals = frame.maps.normal;
  const [lx, ly, lz] = unit(light);
  const [hx, hy, hz] = unit([lx, ly, lz + 1]);
  const up = normalY === "down" ? -1 : 1;
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] === 0) continue;
    const x = normals[i] - 127.5;
    const y = (normals[i + 1] - 127.5) * up;
    const z = normals[i + 2] - 127.5;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    const diffuse = AMBIENT + DIFFUSE * Math.max((x * lx + y * ly + z * lz) * scale, 0);
    let shine = Math.max((x * hx + y * hy + z * hz) * scale, 0);
    // The 32nd power, which Math.pow makes the slowest step by far.
    for (let squarings = 0; squarings < 5; squarings++) shine *= shine;
    const grazing = 1 - Math.max(z * scale, 0);
    for (let c = 0; c < 3; c++) {
      data[i + c] = data[i + c] * diffuse + 255 * (SPECULAR * shine + RIM[c] * grazing * grazing);
    }
  }
  return data;
}

/** On each axis, the side that the light is on counts by the square of its component. */
function litSixWays(frame, light) {
  const data = straightAlbedo(frame);
  // The maps' third axis points to the back.
  const toward = unit([light[0], light[1], -light[2]]);
  const sides = toward.map((part) => (part >= 0 ? frame.maps.positive : frame.maps.negative));
  const weights = toward.map((part) => (SIX_WAY.light * part * part) / 255);
  for (let i = 0; i < data.length; i += 4) {
    let brightness = SIX_WAY.ambient;
    for (let axis = 0; axis < 3; axis++) brightness += sides[axis][i + axis] * weights[axis];
    for (let c = 0; c < 3; c++) data[i + c] *= brightness;
  }
  return data;
}

function straightAlbedo({ width, height, maps, premultiplied }) {
  const data = new Uint8ClampedArray(maps.albedo ?? 4 * width * height);
  for (let i = 0; premultiplied && i < data.length; i += 4) {
    for (let c = 0; c < 3; c++) data[i + c] = (data[i + c] * 255) / data[i + 3];
  }
  return data;
}

/** @type {(frame: Frame, map: string, channels?: number[]) => Uint8ClampedArray} `channels` give red, green and blue. */
function opaque({ width, height, maps }, map, [red, green, blue] = [0, 1, 2]) {
  const [data, bytes] = [new Uint8ClampedArray(4 * width * height), maps[map]];
  for (let i = 0; bytes && i < data.length; i += 4) {
    data[i] = bytes[i + red];
    data[i + 1] = bytes[i + green];
    data[i + 2] = bytes[i + blue];
    data[i + 3] = 255;
  }
  return data;
}
