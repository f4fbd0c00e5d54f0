import type { PageLayout } from "./layout";
import type { Manifest, ManifestFrame, PageFiles } from "./manifest";

/** The pages of the manifest `NAME.json`, of any kind. */
export function readPages(
  name: string,
  manifest: Manifest,
  hasImage: (file: string) => boolean,
): PageLayout[] {
  return (manifest.pages ?? [basicPage(name, hasImage)]).map((files, page) => {
    const [width, height] = manifest.pageSizes?.[page] ?? [manifest.textureWidth, manifest.textureHeight];
    const cell = gridCell(manifest, page);
    // A grid has no gutters, so once its cells stop halving evenly a texel lies across two frames.
    const sides = cell ? [cell.w, cell.h] : [width, height];
    const mipLevels = Math.min(manifest.mipLevels ?? 0, ...sides.map(halvings));
    // Only the effect can keep a grid's frames apart. A page with neither kind of map is spared the cost.
    return { files, width, height, mipLevels, usesTable: Boolean(files.motion ?? (cell && files.positive)) };
  });
}

/** The basic manifest names no files, and its other maps may or may not be there. */
function basicPage(name: string, hasImage: (file: string) => boolean): PageFiles {
  const ifPresent = (png: string) => (hasImage(png) ? { png } : undefined);
  return {
    albedo: { png: `${name}.png` },
    normal: ifPresent(`${name}_normal.png`),
    emissive: ifPresent(`${name}_emissive.png`),
  };
}

/** The first frame of the page, if it is a grid. */
function gridCell({ clips }: Manifest, page: number): ManifestFrame | undefined {
  for (const name of Object.keys(clips)) {
    const first = clips[name].grid && clips[name].frames?.[0];
    if (first && (first.page ?? 0) === page) return first;
  }
  return undefined;
}

/** How many times `side` divides by 2. */
function halvings(side: number): number {
  return 31 - Math.clz32(side & -side);
}
