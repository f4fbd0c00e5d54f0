import type { MapFiles, MapName } from "./manifest";

export interface DeviceSupport {
  readonly astc: boolean;
  readonly webp: boolean;
}

export interface TextureSource {
  readonly file: string;
  readonly isAstc: boolean;
}

/** The files of one map that the device can use, best first. */
export function textureSources(files: MapFiles, device: DeviceSupport): TextureSource[] {
  const sources: TextureSource[] = [];
  const add = (file: string | undefined, isAstc: boolean) => {
    if (file) sources.push({ file, isAstc });
  };
  if (device.astc) add(files.astc, true);
  if (device.webp) add(files.webp, false);
  add(files.png, false);
  return sources;
}

/** For a map that `textureSources` gives nothing for. */
export function whyNoSource(map: MapName, { astc, webp }: MapFiles): string {
  const held = [astc && `ASTC (${astc})`, webp && `WebP (${webp})`].filter(Boolean).join(" and ");
  const fault = held
    ? `The ${map} map was exported only as ${held}, which this device cannot use`
    : `The export has no ${map} map as ASTC, WebP or PNG`;
  return `${fault}. Bake it with "png" among its formats`;
}
