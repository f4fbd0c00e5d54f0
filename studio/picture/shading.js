// Turns a frame's stored bytes into what a view shows. Like the game's shader, it works on gamma values.

/** @typedef {import("../api.js").Frame} Frame */

const AMBIENT = 0.45;
const DIFFUSE = 0.85;
const SPECULAR = 0.85 * 0.25;
const RIM = [0.21, 0.26, 0.35];
const FLAT = [128, 128, 255];
const BLACK = [0, 0, 0];

/**
 * @param {Frame} frame
 * @param {{view: string, light: number[], normalY?: string}} look
 * @returns {{surface: ImageData, glow?: ImageData}} `surface` goes over the ground, and `glow` is then added.
 */
export function shade(frame, { view, light, normalY }) {
  switch (view) {
    case "lit":
      return { surface: lit(frame, light, normalY), glow: frame.maps.emissive && opaque(frame, "emissive") };
    case "albedo":
      return { surface: straightAlbedo(frame) };
    case "alpha":
      return { surface: alphaAsGrey(frame) };
    default:
      return { surface: opaque(frame, view) };
  }
}

function unit([x, y, z]) {
  const length = Math.hypot(x, y, z);
  return [x / length, y / length, z / length];
}

function lit(frame, light, normalY) {
  const image = straightAlbedo(frame);
  const { data } = image;
  const normals = frame.maps.normal;
  const [lx, ly, lz] = unit(light);
  const [hx, hy, hz] = unit([lx, ly, lz + 1]);
  const up = normalY === "down" ? -1 : 1;
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] === 0) continue;
    const x = normals ? normals[i] - 127.5 : 0;
    const y = normals ? (normals[i + 1] - 127.5) * up : 0;
    const z = normals ? normals[i + 2] - 127.5 : 1;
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
  return image;
}

function straightAlbedo({ width, height, maps, premultiplied }) {
  const image = new ImageData(width, height);
  const { data } = image;
  data.set(maps.albedo ?? []);
  for (let i = 0; premultiplied && i < data.length; i += 4) {
    for (let c = 0; c < 3; c++) data[i + c] = (data[i + c] * 255) / data[i + 3];
  }
  return image;
}

function alphaAsGrey(frame) {
  const image = straightAlbedo(frame);
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    data[i] = data[i + 1] = data[i + 2] = data[i + 3];
    data[i + 3] = 255;
  }
  return image;
}

function opaque({ width, height, maps }, map) {
  const image = new ImageData(width, height);
  const { data } = image;
  const absent = map === "normal" ? FLAT : BLACK;
  if (maps[map]) data.set(maps[map]);
  else for (let i = 0; i < data.length; i += 4) data.set(absent, i);
  for (let i = 3; i < data.length; i += 4) data[i] = 255;
  return image;
}
