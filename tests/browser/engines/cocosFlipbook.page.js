// Runs the Cocos runtime on the stand-in engine, and draws what it leaves on the sprite as the real one would.

import { device, EffectAsset, ImageAsset, JsonAsset, Node, resources, Sprite } from "cc";
import { SpriteAtlasRenderer } from "/runtime/scripts/animation/SpriteAtlasRenderer";
import { VfxAtlas } from "/runtime/scripts/animation/VfxAtlas";
import { cornersOf } from "/stand-in/quad.js";
import { FlipbookReference, worstOf } from "./flipbookReference.js";
import { drawQuad, effectCanvas, newTexture, setUniforms } from "./gl.js";
import { pixelsOf } from "./pixels.js";

const FOLDER = "/out/cocos/resources/vfx";
const LIGHTING = { light: 0.85, ambient: 0.45 };

/** Compiling the effect and decoding the pages take longer than the drawing. */
const kept = new Map();

function once(key, make) {
  const text = JSON.stringify(key);
  if (!kept.has(text)) kept.set(text, make(key));
  return kept.get(text);
}

async function bitmapOf(png) {
  return createImageBitmap(await (await fetch(`${FOLDER}/${png}`)).blob(), { premultiplyAlpha: "none" });
}

async function loadAtlas(name, manifest) {
  resources.entries = [
    ["shaders/sprite_pbr", new EffectAsset()],
    [`vfx/${name}`, new JsonAsset({ json: manifest })],
  ];
  for (const { png } of manifest.pages.flatMap(Object.values)) {
    resources.entries.push([
      `vfx/${png.replace(".png", "")}`,
      new ImageAsset({ bitmap: await once(png, bitmapOf) }),
    ]);
  }
  return VfxAtlas.load(name);
}

function upload(gl, { mipmaps: [{ bitmap, width, height, _data }], filter, mipFilter }) {
  if (bitmap) gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  else gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, _data);
  if (mipFilter) gl.generateMipmap(gl.TEXTURE_2D);
  const sampling = gl[filter.toUpperCase()];
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, sampling);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, mipFilter ? gl.LINEAR_MIPMAP_LINEAR : sampling);
}

function bindMaterial(gl, { customMaterial, spriteFrame }) {
  let unit = 0;
  for (const [name, value] of Object.entries({
    ...customMaterial.properties,
    cc_spriteTexture: spriteFrame.texture,
  })) {
    if (value.mipmaps) {
      newTexture(gl, unit++, name);
      upload(gl, value);
    } else {
      setUniforms(gl, { [name]: typeof value === "number" ? value : Object.values(value) });
    }
  }
}

function quadOf(node, transform) {
  const { uv } = node.getComponent(Sprite).spriteFrame;
  return cornersOf(node).flatMap((point, corner) => {
    const world = new DOMMatrix(transform).transformPoint(point);
    return [world.x, world.y, uv[2 * corner], uv[2 * corner + 1]];
  });
}

/**
 * Plays a clip whose pivot is its centre, and compares it with the reference at each of `positions`, in frames.
 * `edits` replace keys of the clip's entry in the manifest.
 */
export default async function compare({
  name,
  clip,
  positions,
  mistake,
  edits,
  webgl,
  textureLod,
  ...scene
}) {
  const manifest = await (await fetch(`${FOLDER}/${name}.json`)).json();
  Object.assign(manifest.clips[clip], edits);
  device.webgl = webgl;
  const atlas = await loadAtlas(name, manifest);
  atlas.setLighting({ lightDirection: scene.toLight });
  const node = new Node();
  const renderer = Object.assign(node.addComponent(SpriteAtlasRenderer), { atlas });
  renderer.play(clip, { loop: scene.loop });

  const sprite = node.getComponent(Sprite);
  const gl = await once(
    {
      side: scene.side,
      webgl,
      textureLod,
      defines: sprite.customMaterial.defines,
    },
    effectCanvas,
  );
  bindMaterial(gl, sprite);
  // The reference works in the page's pixels.
  const transform = new DOMMatrix(scene.transform).scale(1 / (manifest.scale ?? 1)).toString();
  const reference = await FlipbookReference.load(FOLDER, manifest, clip, {
    ...scene,
    ...LIGHTING,
    transform,
  });
  const differences = positions.map((position, index) => {
    node.tick((position - (positions[index - 1] ?? 0)) / manifest.clips[clip].fps);
    drawQuad(gl, quadOf(node, scene.transform));
    return reference.compare(pixelsOf(gl.canvas).data, position, mistake);
  });
  if (gl.getError()) throw new Error("WebGL refused a call");
  atlas.destroy();
  return worstOf(differences);
}
