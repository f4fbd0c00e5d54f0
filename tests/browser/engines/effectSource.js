// Turns a Cocos `.effect` into plain GLSL and its settings. It knows only what `sprite_pbr.effect` uses.

const CAMERA = "uniform mat4 cc_matView;\nuniform mat4 cc_matViewProj;";

function program(effect, name) {
  return effect
    .match(new RegExp(`CCProgram ${name} %{(.*?)}%`, "s"))[1]
    .replace("#include <builtin/uniforms/cc-global>", CAMERA)
    .replace(/#pragma .*|layout\(.*?\)/g, "")
    .replace(/uniform \w+ {(.*?)};/s, (_, members) => members.replace(/\w+ \w+;/g, "uniform $&"));
}

/**
 * The programs by WebGL version, the numeric properties' defaults, and the colour blend factors.
 * @param {Record<string, boolean>} defines The effect's macros.
 */
export function readEffect(effect, defines) {
  const macros = Object.entries(defines)
    .map(([name, isOn]) => `#define ${name} ${Number(isOn)}\n`)
    .join("");
  const vertex = `${macros}${program(effect, "sprite-vs")} void main() { gl_Position = vert(); }`;
  const fragment = macros + program(effect, "sprite-fs");
  const extensions = Array.from(
    effect.matchAll(/#pragma extension\(\[(\w+), __VERSION__ < 300\]\)/g),
    ([, name]) => `#ifdef ${name}\n#extension ${name} : enable\n#endif`,
  );
  const numericProperties = effect.matchAll(/(\w+): { value: ([^a-z]+?) }/g);
  return {
    programs: {
      1: [
        vertex
          .replace(/^ *in /gm, "attribute ")
          .replace(/^ *out /gm, "varying ")
          .replaceAll("texture(", "texture2D("),
        `${extensions.join("\n")}
        ${fragment.replace(/^ *in /gm, "varying ").replaceAll("texture(", "texture2D(")}
        void main() { gl_FragColor = frag(); }`,
      ],
      2: [vertex, `${fragment} out vec4 color; void main() { color = frag(); }`].map(
        (source) => `#version 300 es\n${source}`,
      ),
    },
    defaults: Object.fromEntries(
      Array.from(numericProperties, ([, name, value]) => [name, JSON.parse(value)]),
    ),
    blend: ["blendSrc", "blendDst"].map((key) => effect.match(`${key}: (\\w+)`)[1].toUpperCase()),
  };
}
