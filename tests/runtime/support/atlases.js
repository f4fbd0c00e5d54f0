// Manifests, and atlases loaded from them through the stand-in engine.

import { EffectAsset, ImageAsset, JsonAsset, Node, resources } from "cc";
import { SpriteAtlasRenderer } from "../../../runtime/cocos/scripts/animation/SpriteAtlasRenderer.ts";
import { VfxAtlas } from "../../../runtime/cocos/scripts/animation/VfxAtlas.ts";

export const EIGHT_DIRECTIONS = ["s", "sw", "w", "nw", "n", "ne", "e", "se"];

resources.entries.push(["shaders/sprite_pbr", new EffectAsset()]);
let atlasCount = 0;

/** A 256 px page with a grid of 32 px frames. */
export function manifestOf(clips, fields) {
  return { textureWidth: 256, textureHeight: 256, frameWidth: 32, frameHeight: 32, clips, ...fields };
}

/** Half a second, unless `fields` says otherwise. */
export function clipOf(fields) {
  return { startFrame: 0, frameCount: 8, fps: 16, ...fields };
}

export function actorClips(actor, action, directions, fields) {
  const entry = (direction) => [
    `${actor}_${action}_${direction}`,
    clipOf({ actor, action, direction, ...fields }),
  ];
  return Object.fromEntries(directions.map(entry));
}

/**
 * Puts a manifest in `resources/vfx/` under a new name, which it returns.
 * @param {(name: string) => object} [assetsFor] Its textures, by stem.
 */
export function install(json, assetsFor = (name) => ({ [name]: new ImageAsset() })) {
  const name = `atlas.${++atlasCount}`;
  const assets = [[name, new JsonAsset({ json })], ...Object.entries(assetsFor(name))];
  resources.entries.push(...assets.map(([stem, asset]) => [`vfx/${stem}`, asset]));
  return name;
}

export function atlasOf(clips, fields) {
  return VfxAtlas.load(install(manifestOf(clips, fields)));
}

/** An atlas of two pages, each with `maps`. Each image knows its `stem`, such as `motion1`. */
export function atlasWithMaps(maps, clips, fields) {
  const stems = maps.flatMap((map) => [`${map}0`, `${map}1`]);
  const pageOf = (page) => Object.fromEntries(maps.map((map) => [map, { png: `${map}${page}.png` }]));
  const manifest = manifestOf(clips, { pages: [0, 1].map(pageOf), ...fields });
  const images = () => Object.fromEntries(stems.map((stem) => [stem, new ImageAsset({ stem })]));
  return VfxAtlas.load(install(manifest, images));
}

export function rendererFor(atlas) {
  return Object.assign(new Node().addComponent(SpriteAtlasRenderer), { atlas });
}
