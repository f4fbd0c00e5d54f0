// Where the engine would draw a sprite: its `simple` assembler's arithmetic, for `trim = false`.

import { Sprite, UITransform } from "cc";

/** In the node's space: bottom left, bottom right, top left, top right. */
export function cornersOf(node) {
  const { rect, originalSize, offset } = node.getComponent(Sprite).spriteFrame;
  const { contentSize, anchorPoint } = node.getComponent(UITransform);
  const along = (axis, side, end) =>
    contentSize[side] *
    (0.5 - anchorPoint[axis] + (offset[axis] + (end - 0.5) * rect[side]) / originalSize[side]);
  return [0, 1, 2, 3].map((corner) => ({
    x: along("x", "width", corner & 1),
    y: along("y", "height", corner >> 1),
  }));
}
