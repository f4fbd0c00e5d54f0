import type { Node } from "cc";
import type { Vector } from "../directions";

/** How a cast or a sigil is drawn. It is scaled and flipped about its pivot, then turned, then offset. */
export interface Placement {
  /** From where the pivot would be, y up. */
  readonly offset?: Vector;
  readonly scale?: number;
  /** In degrees, anticlockwise. */
  readonly angle?: number;
  readonly flipX?: boolean;
  readonly flipY?: boolean;
  /** Higher is drawn on top. Below 0, a sigil with no `parent` is behind its host. */
  readonly order?: number;
  /** The node to draw it under. Effects of one page that share one are a single draw call. */
  readonly parent?: Node | null;
}

/** Sets the node's whole transform. The effect reads the turn and flip from the screen, so the light stays put. */
export function pose(node: Node, placement: Placement, origin: Vector & { z: number }, baseScale = 1): void {
  const { offset, flipX, flipY } = placement;
  const scale = baseScale * (placement.scale ?? 1);
  node.setPosition(origin.x + (offset?.x ?? 0), origin.y + (offset?.y ?? 0), origin.z);
  node.setScale(flipX ? -scale : scale, flipY ? -scale : scale, 1);
  node.angle = placement.angle ?? 0;
}
