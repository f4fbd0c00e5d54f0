import { BufferAsset, director, gfx, ImageAsset, resources, sys, Texture2D, warn } from "cc";
import { readAstcLevels } from "../astcLevels";
import type { AtlasLayout, PageLayout } from "../layout";
import type { MapName, PageFiles } from "../manifest";
import type { MotionTable } from "../motionTable";
import { textureSources, whyNoSource } from "../textureSources";
import type { DeviceSupport } from "../textureSources";
import { AssetScope } from "./AssetScope";

export type PageTextures = Partial<Record<MapName, Texture2D>>;

const ASTC_BY_BLOCK_SIDE = {
  4: Texture2D.PixelFormat.RGBA_ASTC_4x4,
  5: Texture2D.PixelFormat.RGBA_ASTC_5x5,
  6: Texture2D.PixelFormat.RGBA_ASTC_6x6,
  8: Texture2D.PixelFormat.RGBA_ASTC_8x8,
};

/** Cocos finds a resource by its name without the extension. */
export function resourcePath(file: string): string {
  return `vfx/${file.replace(/\.\w+$/, "")}`;
}

export function hasImage(file: string): boolean {
  return Boolean(resources.getInfoWithPath(resourcePath(file), ImageAsset));
}

export async function loadPages(layout: AtlasLayout, scope: AssetScope): Promise<PageTextures[]> {
  const loads: Promise<void>[] = [];
  const pages = layout.pages.map((page) => {
    const textures: PageTextures = {};
    const loadMap = async (map: MapName) => {
      textures[map] = scope.own(await loadTexture(page, map, scope));
    };
    loads.push(...mapsToDraw(page.files).map(loadMap));
    return textures;
  });
  // Let every load end before one failure is reported, so that the scope holds all there is to free.
  await Promise.all(loads.map((load) => load.catch(() => undefined)));
  await Promise.all(loads);
  return pages;
}

/** WebGL 1 has mip levels only where both sides are powers of two. */
export function lastMipLevel({ width, height, mipLevels }: PageLayout): number {
  const isPowerOfTwo = (side: number) => (side & (side - 1)) === 0;
  const isWebGl1 = director.root?.device.gfxAPI === gfx.API.WEBGL;
  return isWebGl1 && !(isPowerOfTwo(width) && isPowerOfTwo(height)) ? 0 : mipLevels;
}

export function tableTexture({ width, height, bytes }: MotionTable): Texture2D {
  const format = Texture2D.PixelFormat.RGBA8888;
  const image = new ImageAsset({ _data: bytes, _compressed: false, width, height, format });
  const texture = textureOf([image], false);
  texture.setFilters(Texture2D.Filter.NEAREST, Texture2D.Filter.NEAREST);
  return texture;
}

/** The six-way maps take the place of the normal map. */
function mapsToDraw(files: PageFiles): MapName[] {
  const shading: MapName[] = files.positive && files.negative ? ["positive", "negative"] : ["normal"];
  const maps: MapName[] = ["albedo", ...shading, "emissive", "motion"];
  return maps.filter((map) => map === "albedo" || files[map]);
}

function deviceSupport(): DeviceSupport {
  // A GPU that has one block size has them all.
  const astcFeatures = director.root?.device.getFormatFeatures(gfx.Format.ASTC_RGBA_4X4) ?? 0;
  return {
    astc: (astcFeatures & gfx.FormatFeatureBit.SAMPLED_TEXTURE) !== 0,
    // Native builds decode WebP premultiplied, so its alpha would be applied twice.
    webp: !sys.isNative && sys.hasFeature(sys.Feature.WEBP),
  };
}

async function loadTexture(page: PageLayout, map: MapName, scope: AssetScope): Promise<Texture2D> {
  const files = page.files[map] ?? {};
  const sources = textureSources(files, deviceSupport());
  const hasMips = lastMipLevel(page) > 0;
  for (const source of sources) {
    const path = resourcePath(source.file);
    try {
      if (!source.isAstc) return textureOf([await scope.load(path, ImageAsset)], hasMips);
      const levels = await loadAstc(path, map);
      return hasMips ? textureOf(levels, levels.length > 1) : textureOf([levels[0]], false);
    } catch (error) {
      if (source === sources[sources.length - 1])
        throw new Error(`Cannot use ${source.file}. ${String(error)}`);
      warn(`vfxbake: cannot use ${source.file}, so trying another format. ${String(error)}`);
    }
  }
  throw new Error(whyNoSource(map, files));
}

async function loadAstc(path: string, map: MapName): Promise<ImageAsset[]> {
  const file = new AssetScope();
  try {
    return readAstcLevels((await file.load(path, BufferAsset)).buffer(), map).map(
      ({ blockSide, width, height, blocks }) => {
        const format = ASTC_BY_BLOCK_SIDE[blockSide];
        return new ImageAsset({ _data: blocks, _compressed: true, width, height, format });
      },
    );
  } finally {
    file.free();
  }
}

function textureOf(levels: ImageAsset[], hasMips: boolean): Texture2D {
  const texture = new Texture2D();
  texture.setWrapMode(Texture2D.WrapMode.CLAMP_TO_EDGE, Texture2D.WrapMode.CLAMP_TO_EDGE);
  // Before the levels are set: this is what makes the engine allocate mips, and generate them for PNG and WebP.
  if (hasMips) texture.setMipFilter(Texture2D.Filter.LINEAR);
  texture.mipmaps = levels;
  return texture;
}
