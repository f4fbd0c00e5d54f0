import type { MapFiles } from "./manifest";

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
