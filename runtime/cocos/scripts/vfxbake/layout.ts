// An atlas as the runtime uses it, whichever kind of manifest it came from.

import type { Vector } from "./directions";
import type { Borders, NormalY, PageFiles } from "./manifest";

export interface PageLayout {
  readonly files: PageFiles;
  readonly width: number;
  readonly height: number;
  /** How many levels below the first keep its frames apart. */
  readonly mipLevels: number;
  /** The effect finds its frames in the motion table, and keeps each lookup inside them. */
  readonly usesTable: boolean;
}

/** How a frame blends into the one after it. */
export interface Motion {
  /** In the atlas's `frames`. After a clip's last frame comes its first. */
  readonly next: number;
  /** How many pixels right a full red moves, and how many down a full green. */
  readonly reach: Vector;
  /** What leaves by one edge comes in by the other. */
  readonly wraps: boolean;
}

/** In the node's units from the pivot: right, up and toward the viewer. */
export type Bone = Vector & { readonly z: number };

export interface FrameLayout {
  readonly page: number;
  readonly normalY: NormalY;
  /** On the page, from its top left. */
  readonly rect: Vector & { readonly width: number; readonly height: number };
  readonly originalSize: { readonly width: number; readonly height: number };
  /** The untrimmed frame in its node's units. Every other size here is in the page's pixels. */
  readonly drawnSize: { readonly width: number; readonly height: number };
  /** From the centre of the untrimmed frame to the centre of `rect`, y up. */
  readonly offset: Vector;
  /** The pivot as a fraction of the untrimmed frame, y up. */
  readonly anchor: Vector;
  readonly slice?: Borders;
  readonly motion?: Motion;
  readonly events?: readonly string[];
  readonly bones?: ReadonlyMap<string, Bone>;
}

export interface Clip {
  readonly name: string;
  readonly loop: boolean;
  /** Where its frames start in the atlas's `frames`. */
  readonly firstFrame: number;
  /** When each frame ends, in seconds from the start. */
  readonly frameEnds: readonly number[];
  readonly duration: number;
}

/** One baked direction of an actor's action. */
export interface Facing {
  readonly clip: Clip;
  readonly heading: Vector;
}

export interface AtlasLayout {
  readonly premultiplied: boolean;
  readonly pages: readonly PageLayout[];
  readonly frames: readonly FrameLayout[];
  readonly clips: ReadonlyMap<string, Clip>;
  /** By actor, then by action. */
  readonly actors: ReadonlyMap<string, ReadonlyMap<string, readonly Facing[]>>;
}
