import { Material, Vec2, Vec4 } from "cc";
import type { EffectAsset } from "cc";
import type { AtlasLayout, FrameLayout } from "../layout";
import type { AssetScope } from "./AssetScope";
import type { PageTextures } from "./textures";

type Triple = readonly [number, number, number];

/** Colours run from 0 to 1. */
export interface Lighting {
  /** Toward the light, fixed on screen: x right, y up, z at the viewer. */
  readonly lightDirection?: Triple;
  readonly light?: Triple;
  readonly ambient?: Triple;
  readonly rim?: Triple;
  readonly specular?: number;
  readonly shininess?: number;
  readonly rimPower?: number;
}

/** Binds `sprite_pbr` to an atlas. The frames of a page share a material, and so a draw call. */
export class PageMaterials {
  private readonly byPage = new Map<string, Material>();

  constructor(
    private readonly effectAsset: EffectAsset,
    private readonly layout: AtlasLayout,
    private readonly pages: readonly PageTextures[],
    private readonly scope: AssetScope,
  ) {}

  materialFor(frame: FrameLayout): Material {
    const key = `${frame.page} ${frame.normalY}`;
    const material = this.byPage.get(key) ?? this.create(frame);
    this.byPage.set(key, material);
    return material;
  }

  setLighting(lighting: Lighting): void {
    for (const name of Object.keys(lighting) as (keyof Lighting)[]) {
      const value = lighting[name];
      if (value === undefined) continue;
      const uniform = typeof value === "number" ? value : new Vec4(value[0], value[1], value[2], 0);
      this.byPage.forEach((material) => {
        material.setProperty(name, uniform);
      });
    }
  }

  private create({ page, normalY }: FrameLayout): Material {
    const { normal, emissive } = this.pages[page];
    const material = this.scope.own(new Material());
    material.initialize({ effectAsset: this.effectAsset });
    if (normal) material.setProperty("normalMap", normal);
    if (emissive) material.setProperty("emissiveMap", emissive);
    material.setProperty("normalYSign", normalY === "down" ? -1 : 1);
    material.setProperty("premultiplied", this.layout.premultiplied ? 1 : 0);
    material.setProperty("pageSize", new Vec2(this.layout.width, this.layout.height));
    material.setProperty("lastMipLevel", this.layout.mipLevels);
    return material;
  }
}
