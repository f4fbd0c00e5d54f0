// Plain WebGL, set up as Cocos would for `sprite_pbr.effect`.

import { GROUND } from "./contactSheet.js";
import { readEffect } from "./effectSource.js";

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
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}

export function setUniforms(gl, values) {
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  for (const [name, value] of Object.entries(values)) {
    const [location, parts] = [gl.getUniformLocation(program, name), [value].flat()];
    if (parts.length === 16) gl.uniformMatrix4fv(location, false, parts);
    else gl[`uniform${parts.length}fv`](location, parts);
  }
}

/** A square canvas with the repository's effect in use. A world unit is a pixel, and the origin is the centre. */
export async function effectCanvas({ side, webgl, defines, textureLod = true }) {
  const source = await (await fetch("/runtime/resources/shaders/sprite_pbr.effect")).text();
  const effect = readEffect(textureLod ? source : source.replaceAll("GL_EXT_", "ABSENT_"), defines);
  const canvas = new OffscreenCanvas(side, side);
  const gl = canvas.getContext(webgl === 1 ? "webgl" : "webgl2", { alpha: false, antialias: false });
  for (const name of ["OES_standard_derivatives", "EXT_shader_texture_lod"]) gl.getExtension(name);
  useProgram(gl, effect.programs[webgl]);
  gl.enable(gl.BLEND);
  gl.blendFunc(...effect.blend.map((factor) => gl[factor]));
  gl.clearColor(...GROUND.map((byte) => byte / 255), 1);
  setUniforms(gl, {
    ...effect.defaults,
    cc_matView: [...new DOMMatrix().toFloat32Array()],
    cc_matViewProj: [...new DOMMatrix().scale(2 / side).toFloat32Array()],
  });
  return gl;
}

/** Binds a new texture to `sampler`, for the caller to fill. */
export function newTexture(gl, unit, sampler) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  gl.uniform1i(gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), sampler), unit);
}

/** Clears the canvas and draws a white quad: x, y, u and v for each corner of a strip. */
export function drawQuad(gl, vertices) {
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
  ["a_position", "a_texCoord"].forEach((name, index) => {
    const location = gl.getAttribLocation(program, name);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, 2, gl.FLOAT, false, 16, 8 * index);
  });
  gl.vertexAttrib4f(gl.getAttribLocation(program, "a_color"), 1, 1, 1, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}
