import { framesOfSheet, GROUND } from "./contactSheet.js";
import { readEffect } from "./effectSource.js";
import { difference, pixelsOf } from "./pixels.js";

const SAMPLERS = { albedo: "cc_spriteTexture", normal: "normalMap", emissive: "emissiveMap" };
const ASTC_HEADER_BYTES = 16;
const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

const download = (path) => fetch(`/out/cocos/resources/${path}`);

function useProgram(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((stage, index) => {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

async function bindMaps(gl, program, { pages, textureWidth, textureHeight }) {
  const format = gl.getExtension("WEBGL_compressed_texture_astc").COMPRESSED_RGBA_ASTC_4x4_KHR;
  for (const [unit, [map, sampler]] of Object.entries(SAMPLERS).entries()) {
    const file = await (await download(`vfx/${pages[0][map].astc}`)).arrayBuffer();
    const blocks = new Uint8Array(file, ASTC_HEADER_BYTES);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, textureWidth, textureHeight, 0, blocks);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.uniform1i(gl.getUniformLocation(program, sampler), unit);
  }
}

function setUniforms(gl, program, values) {
  for (const [name, value] of Object.entries(values)) {
    const [location, parts] = [gl.getUniformLocation(program, name), [value].flat()];
    if (parts.length === 16) gl.uniformMatrix4fv(location, false, parts);
    else gl[`uniform${parts.length}fv`](location, parts);
  }
}

/** Draws a frame in its untrimmed place, turned about its centre as the 2D batcher would: in the vertices. */
function drawFrame(gl, program, manifest, { x, y, w, h, offset, sourceSize }, node) {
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
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
  ["a_position", "a_texCoord"].forEach((name, index) => {
    const location = gl.getAttribLocation(program, name);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 2, gl.FLOAT, false, 16, 8 * index);
  });
  gl.vertexAttrib4f(gl.getAttribLocation(program, "a_color"), 1, 1, 1, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, CORNERS.length);
  return pixelsOf(gl.canvas).data;
}

/**
 * Draws every frame of the `cocos` export with its effect, and compares each with `/out/sheet.png`.
 * `transform` is the node's, in CSS notation. `uniforms` replace the effect's defaults.
 */
export default async function compare({ name, webgl, transform = "none", uniforms }) {
  const manifest = await (await download(`vfx/${name}.json`)).json();
  const effect = readEffect(await (await download("shaders/sprite_pbr.effect")).text());
  const side = manifest.frameWidth;
  const canvas = new OffscreenCanvas(side, side);
  const gl = canvas.getContext(webgl === 1 ? "webgl" : "webgl2", { alpha: false, antialias: false });
  gl.getExtension("OES_standard_derivatives");
  const program = useProgram(gl, effect.programs[webgl]);
  await bindMaps(gl, program, manifest);
  gl.enable(gl.BLEND);
  gl.blendFunc(...effect.blend.map((factor) => gl[factor]));
  gl.clearColor(...GROUND.map((byte) => byte / 255), 1);
  setUniforms(gl, program, {
    ...effect.defaults,
    cc_matView: [...new DOMMatrix().toFloat32Array()],
    cc_matViewProj: [...new DOMMatrix().scale(2 / side).toFloat32Array()],
    pageSize: [manifest.textureWidth, manifest.textureHeight],
    premultiplied: Number(manifest.alpha === "premultiplied"),
    ...uniforms,
  });

  const previews = await framesOfSheet("/out/sheet.png", side);
  return Object.values(manifest.clips).flatMap((clip) => {
    setUniforms(gl, program, { normalYSign: (clip.normalY ?? manifest.normalY) === "down" ? -1 : 1 });
    const draw = (frame) => drawFrame(gl, program, manifest, frame, new DOMMatrix(transform));
    return clip.frames.map((frame) => difference(draw(frame), previews.shift()));
  });
}
