import { EffectAsset, JsonAsset } from "cc";
import type { SpriteFrame } from "cc";
import { AssetScope } from "../vfxbake/engine/AssetScope";
import { drawableFrame } from "../vfxbake/engine/frames";
import type { DrawableFrame } from "../vfxbake/engine/frames";
import { PageMaterials } from "../vfxbake/engine/PageMaterials";
import type { Lighting } from "../vfxbake/engine/PageMaterials";
import { hasImage, loadPages, resourcePath } from "../vfxbake/engine/textures";
import type { PageTextures } from "../vfxbake/engine/textures";
import { warnOnce } from "../vfxbake/engine/warnOnce";
import type { AtlasLayout } from "../vfxbake/layout";
import { readManifest } from "../vfxbake/readManifest";

export type { Lighting };

const EFFECT_PATH = "shaders/sprite_pbr";
const atlases = new Map<string, Promise<VfxAtlas>>();

/** A baked atlas on the GPU, shared by every sprite that plays it. */
export class VfxAtlas {
  readonly name: string;
  readonly clipNames: readonly string[];
  /** With `false`, sprites step from frame to frame although the atlas has a motion map. */
  blendFrames = true;
  /** @internal */
  readonly layout: AtlasLayout;
  /** @internal */
  readonly frames: readonly DrawableFrame[];
  private readonly materials: PageMaterials;
  private scope: AssetScope | null;

  /** Loads `resources/vfx/NAME.json` and its textures. Asking again gives the same atlas. */
  static load(name: string): Promise<VfxAtlas> {
    const atlas = atlases.get(name) ?? VfxAtlas.loadAnew(name);
    atlases.set(name, atlas);
    return atlas;
  }

  /** A clip's first frame, for an ordinary Sprite. It is shared, so do not change it. An unknown clip warns once. */
  getSpriteFrame(clipName: string): SpriteFrame | null {
    const clip = this.layout.clips.get(clipName);
    if (!clip) warnOnce(`${this.name} has no clip "${clipName}"`);
    return clip ? this.frames[clip.firstFrame].spriteFrame : null;
  }

  /** Changes the values given, for every sprite that plays this atlas. */
  setLighting(lighting: Lighting): void {
    this.materials.setLighting(lighting);
  }

  /** Frees the textures. Destroy the nodes that show them first. */
  destroy(): void {
    if (!this.scope) return;
    atlases.delete(this.name);
    this.scope.free();
    this.scope = null;
  }

  private static async loadAnew(name: string): Promise<VfxAtlas> {
    const scope = new AssetScope();
    try {
      const manifest = await scope.load(resourcePath(`${name}.json`), JsonAsset);
      const layout = readManifest(name, manifest.json, hasImage);
      const effect = await scope.load(EFFECT_PATH, EffectAsset);
      return new VfxAtlas(name, layout, effect, await loadPages(layout, scope), scope);
    } catch (error) {
      atlases.delete(name);
      scope.free();
      throw error;
    }
  }

  private constructor(
    name: string,
    layout: AtlasLayout,
    effect: EffectAsset,
    pages: readonly PageTextures[],
    scope: AssetScope,
  ) {
    this.name = name;
    this.layout = layout;
    this.scope = scope;
    this.clipNames = Array.from(layout.clips.keys());
    this.materials = new PageMaterials(effect, layout, pages, scope);
    this.frames = layout.frames.map((frame) => {
      const drawable = drawableFrame(frame, pages[frame.page].albedo, this.materials.materialFor(frame));
      scope.own(drawable.spriteFrame);
      return drawable;
    });
  }
}
