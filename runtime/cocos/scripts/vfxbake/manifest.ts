// The manifest as it is on disk. Whatever is optional here is absent from the basic kind.

export type Pair = readonly [number, number];
/** Left, top, right and bottom. */
export type Borders = readonly [number, number, number, number];
export type NormalY = "up" | "down";
export type MapName = "albedo" | "normal" | "emissive" | "motion" | "positive" | "negative";

export interface MapFiles {
  readonly png?: string;
  readonly webp?: string;
  readonly astc?: string;
}

export type PageFiles = Readonly<Partial<Record<MapName, MapFiles>>>;

export interface ManifestFrame {
  readonly x: number;
  readonly y: number;
  readonly w: number;
  readonly h: number;
  /** A fraction of the stored rectangle, from its top left. */
  readonly pivot?: Pair;
  readonly page?: number;
  readonly duration?: number;
  /** The rectangle's top left inside the untrimmed frame. */
  readonly offset?: Pair;
  readonly sourceSize?: Pair;
  /** What happens as this frame starts. */
  readonly events?: readonly string[];
  /** In the page's pixels from the pivot: right, down and toward the viewer. */
  readonly bones?: Readonly<Record<string, readonly [number, number, number]>>;
}

export interface ManifestClip {
  readonly frames?: readonly ManifestFrame[];
  /** Without `frames`, the clip is `frameCount` cells of the frame grid from this one on, row by row. */
  readonly startFrame?: number;
  readonly frameCount?: number;
  readonly fps?: number;
  readonly loop?: boolean;
  readonly normalY?: NormalY;
  readonly tile?: boolean;
  /** A nine-slice's borders, in the stored frame's pixels. Such a frame is never trimmed. */
  readonly slice?: Borders;
  /** Columns and rows, if the clip has a page to itself. */
  readonly grid?: Pair;
  /** What a full vector of the motion map means, in untrimmed frames. */
  readonly motionScale?: number;
  /** The channels of the motion map that are stored negated. */
  readonly motionFlip?: "x" | "y" | "xy";
  readonly actor?: string;
  readonly action?: string;
  readonly direction?: string;
}

export interface Manifest {
  readonly version?: number;
  readonly textureWidth: number;
  readonly textureHeight: number;
  readonly frameWidth: number;
  readonly frameHeight: number;
  readonly defaultPivot?: Pair;
  /** What the bake multiplied every size by. */
  readonly scale?: number;
  readonly clips: Readonly<Record<string, ManifestClip>>;
  readonly pages?: readonly PageFiles[];
  /** Only where they differ. */
  readonly pageSizes?: readonly Pair[];
  readonly mipLevels?: number;
  readonly alpha?: "straight" | "premultiplied";
  readonly normalY?: NormalY;
}
