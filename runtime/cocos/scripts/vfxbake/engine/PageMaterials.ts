import { Material, Vec2, Vec4 } from "cc";
import type { EffectAsset, Texture2D } from "cc";
import type { AtlasLayout, FrameLayout } from "../layout";
import { motionTable } from "../motionTable";
import type { AssetScope } from "./AssetScope";
import { lastMipLevel, tableTexture } from "./textures";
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
  private table: Texture2D | null = null;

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
    const { normal, emissive, motion, positive, negative } = this.pages[page];
    const { width, height, usesTable } = this.layout.pages[page];
    const defines = { USE_MOTION: usesTable, USE_SIX_WAY: positive !== undefined };
    const material = this.scope.own(new Material());
    material.initialize({ effectAsset: this.effectAsset, defines });
    if (normal) material.setProperty("normalMap", normal);
    if (emissive) material.setProperty("emissiveMap", emissive);
    if (positive) material.setProperty("positiveMap", positive);
    if (negative) material.setProperty("negativeMap", negative);
    if (motion) material.setProperty("motionMap", motion);
    if (usesTable) {
      const table = this.table ?? this.scope.own(tableTexture(motionTable(this.layout.frames)));
      this.table = table;
      material.setProperty("motionTable", table);
      material.setProperty("tableAndPageSize", new Vec4(table.width, table.height, width, height));
    }
    material.setProperty("normalYSign", normalY === "down" ? -1 : 1);
    material.setProperty("premultiplied", this.layout.premultiplied ? 1 : 0);
    material.setProperty("pageSize", new Vec2(width, height));
    material.setProperty("lastMipLevel", lastMipLevel(this.layout.pages[page]));
    return material;
  }
}
