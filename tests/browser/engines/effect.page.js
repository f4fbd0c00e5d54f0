import { framesOfSheet } from "./contactSheet.js";
import { drawQuad, effectCanvas, newTexture, setUniforms } from "./gl.js";
import { difference, pixelsOf } from "./pixels.js";

const ASTC_HEADER_BYTES = 16;
const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

const download = (file) => fetch(`/out/cocos/resources/vfx/${file}`);

async function bindMaps(gl, { pages, textureWidth, textureHeight }) {
  const format = gl.getExtension("WEBGL_compressed_texture_astc").COMPRESSED_RGBA_ASTC_4x4_KHR;
  for (const [unit, [map, { astc }]] of Object.entries(pages[0]).entries()) {
    const blocks = new Uint8Array(await (await download(astc)).arrayBuffer(), ASTC_HEADER_BYTES);
    newTexture(gl, unit, map === "albedo" ? "cc_spriteTexture" : `${map}Map`);
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, textureWidth, textureHeight, 0, blocks);
  }
}

/** Draws a frame in its untrimmed place, turned about its centre as the 2D batcher would: in the vertices. */
function drawFrame(gl, manifest, { x, y, w, h, offset, sourceSize }, node) {
  const vertices = CORNERS.flatMap(([right, down]) => {
    const across = offset[0] + right * w - sourceSize[0] / 2;
    const up = sourceSize[1] / 2 - offset[1] - down * h;
    const world = node.transformPoint({ x: across, y: up });
    return [
      world.x,
      world.y,
      (x + right * w) / manifest.textureWidth,
      (y + down * h) / manifest.textureHeight,
    ];
  });
  drawQuad(gl, vertices);
  return pixelsOf(gl.canvas).data;
}

/**
 * Draws every frame of the `cocos` export with the effect, and compares each with `/out/sheet.png`.
 * `transform` is the node's, in CSS notation. `uniforms` replace the effect's defaults.
 */
export default async function compare({ name, webgl, transform = "none", uniforms }) {
  const manifest = await (await download(`${name}.json`)).json();
  const side = manifest.frameWidth;
  const defines = { USE_MOTION: false, USE_SIX_WAY: "positive" in manifest.pages[0] };
  const gl = await effectCanvas({ side, webgl, defines });
  await bindMaps(gl, manifest);
  setUniforms(gl, {
    pageSize: [manifest.textureWidth, manifest.textureHeight],
    premultiplied: Number(manifest.alpha === "premultiplied"),
    ...uniforms,
  });

  const previews = await framesOfSheet("/out/sheet.png", side);
  return Object.values(manifest.clips).flatMap((clip) => {
    setUniforms(gl, { normalYSign: (clip.normalY ?? manifest.normalY) === "down" ? -1 : 1 });
    const draw = (frame) => drawFrame(gl, manifest, frame, new DOMMatrix(transform));
    return clip.frames.map((frame) => difference(draw(frame), previews.shift()));
  });
}
