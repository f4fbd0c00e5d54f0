// Plays a Shadertoy shader in the browser's own WebGL 2, as an oracle for the translated one.

/**
 * Runs in the page, so it uses nothing outside itself.
 * @param {object} job
 * @param {any[]} job.tabs An export's `renderpass`.
 * @param {Record<string, { width: number, height: number, data: number[] }>} job.images By id, from the top row.
 * @param {[number, number]} job.size
 * @param {number} job.frames
 * @param {number} job.fps
 * @returns {number[][]} The RGBA bytes of each frame, from the top row.
 */
export function playInWebGl({ tabs, images, size: [width, height], frames, fps }) {
  const gl = new globalThis.OffscreenCanvas(width, height).getContext("webgl2");
  ["EXT_color_buffer_float", "OES_texture_float_linear"].forEach((name) => gl.getExtension(name));

  const HEAD = `#version 300 es
    #define HW_PERFORMANCE 1
    precision highp float; precision highp int; precision highp sampler2D;
    uniform vec3 iResolution, iChannelResolution[4];
    uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
    uniform int iFrame;
    uniform vec4 iMouse, iDate;
    uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
    void mainImage(out vec4 color, in vec2 point);
    out vec4 oracleColor;
    void main() { vec4 color = vec4(0); mainImage(color, gl_FragCoord.xy); oracleColor = color; }\n`;
  const COVER = `#version 300 es
    void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }`;

  function link(code) {
    const program = gl.createProgram();
    const common = tabs.find((tab) => tab.type === "common")?.code ?? "";
    for (const [stage, source] of [
      [gl.VERTEX_SHADER, COVER],
      [gl.FRAGMENT_SHADER, `${HEAD}${common}\n${code}\n`],
    ]) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return program;
  }

  function texture({ width, height, data }, isFloat, flips) {
    const made = gl.createTexture();
    const [format, type] = isFloat ? [gl.RGBA32F, gl.FLOAT] : [gl.RGBA8, gl.UNSIGNED_BYTE];
    gl.bindTexture(gl.TEXTURE_2D, made);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flips);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      format,
      width,
      height,
      0,
      gl.RGBA,
      type,
      data ? Uint8Array.from(data) : null,
    );
    return { made, width, height };
  }

  const passes = ["buffer", "image"]
    .flatMap((type) => tabs.filter((tab) => tab.type === type))
    .map((tab) => ({
      tab,
      program: link(tab.code),
      // The first is the latest.
      targets: [0, 1].map(() => texture({ width, height }, tab.type === "buffer", false)),
    }));

  function bind({ id, type, channel, sampler }, at) {
    gl.activeTexture(gl.TEXTURE0 + channel);
    const buffer = passes.find(({ tab }) => type === "buffer" && tab.outputs[0].id === id);
    const read = buffer?.targets[0] ?? (images[id] && texture(images[id], false, sampler.vflip === "true"));
    if (!read) return;
    gl.bindTexture(gl.TEXTURE_2D, read.made);
    const near = sampler.filter === "nearest" ? gl.NEAREST : gl.LINEAR;
    const wrap = { repeat: gl.REPEAT, mirror: gl.MIRRORED_REPEAT }[sampler.wrap] ?? gl.CLAMP_TO_EDGE;
    if (sampler.filter === "mipmap") gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, near);
    gl.texParameteri(
      gl.TEXTURE_2D,
      gl.TEXTURE_MIN_FILTER,
      sampler.filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : near,
    );
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap);
    gl.uniform3f(at(`iChannelResolution[${channel}]`), read.width, read.height, 1);
  }

  function draw({ tab, program, targets }, frame) {
    const [at, time] = [(name) => gl.getUniformLocation(program, name), (frame + 0.5) / fps];
    gl.useProgram(program);
    for (const channel of [0, 1, 2, 3]) {
      gl.activeTexture(gl.TEXTURE0 + channel);
      gl.bindTexture(gl.TEXTURE_2D, null);
      gl.uniform1i(at(`iChannel${channel}`), channel);
      gl.uniform1f(at(`iChannelTime[${channel}]`), time);
    }
    tab.inputs.forEach((input) => bind(input, at));
    gl.uniform3f(at("iResolution"), width, height, 1);
    gl.uniform4f(at("iDate"), 2000, 0, 1, time);
    gl.uniform1i(at("iFrame"), frame);
    const floats = { iTime: time, iTimeDelta: 1 / fps, iFrameRate: fps, iSampleRate: 44100 };
    for (const [name, value] of Object.entries(floats)) gl.uniform1f(at(name), value);
    gl.framebufferTexture2D(
      gl.FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      gl.TEXTURE_2D,
      targets.reverse()[0].made,
      0,
    );
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const shown = Array.from({ length: frames }, (_, frame) => {
    passes.forEach((pass) => draw(pass, frame));
    const bytes = new Uint8Array(4 * width * height);
    for (let row = 0; row < height; row++) {
      gl.readPixels(0, height - 1 - row, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes, 4 * width * row);
    }
    return Array.from(bytes);
  });
  gl.getExtension("WEBGL_lose_context").loseContext();
  return shown;
}

/**
 * The mean difference in red, green and blue between those frames and a strip that `render` wrote.
 * @param {number[][]} frames
 * @param {{ width: number, height: number, data: Uint8Array }} strip
 */
export function meanDifference(frames, strip) {
  const width = strip.width / frames.length;
  let sum = 0;
  frames.forEach((bytes, frame) =>
    bytes.forEach((byte, at) => {
      const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
      if (at % 4 < 3)
        sum += Math.abs(byte - strip.data[4 * (y * strip.width + frame * width + x) + (at % 4)]);
    }),
  );
  return sum / (3 * strip.width * strip.height);
}
