import { Rect, Size, SpriteFrame, Vec2 } from "cc";
import type { Material, Texture2D } from "cc";
import type { FrameLayout } from "../layout";
import type { Borders } from "../manifest";

/** All that a sprite needs to show a frame. Made at load, as the engine allocates when one is changed. */
export interface DrawableFrame {
  readonly spriteFrame: SpriteFrame;
  readonly material: Material;
  readonly size: Size;
  readonly anchor: Vec2;
}

export function drawableFrame(
  { rect, originalSize, drawnSize, offset, anchor, slice }: FrameLayout,
  texture: Texture2D | undefined,
  material: Material,
): DrawableFrame {
  const spriteFrame = new SpriteFrame();
  spriteFrame.reset({
    texture,
    rect: new Rect(rect.x, rect.y, rect.width, rect.height),
    originalSize: new Size(originalSize.width, originalSize.height),
    offset: new Vec2(offset.x, offset.y),
  });
  if (slice) setInsets(spriteFrame, slice, drawnSize.width / originalSize.width);
  // The dynamic atlas would move a small albedo page away from its other maps.
  spriteFrame.packable = false;
  const size = new Size(drawnSize.width, drawnSize.height);
  return { spriteFrame, material, size, anchor: new Vec2(anchor.x, anchor.y) };
}

/**
 * The engine takes an inset both as texels, for the UVs, and as the node's units, for the quads. In a scaled atlas
 * those differ, so the frame keeps the UVs of the one and the insets of the other.
 */
function setInsets(
  spriteFrame: SpriteFrame,
  [left, top, right, bottom]: Borders,
  unitsPerTexel: number,
): void {
  const resetAt = (factor: number) => {
    spriteFrame.reset({
      borderLeft: factor * left,
      borderTop: factor * top,
      borderRight: factor * right,
      borderBottom: factor * bottom,
    });
  };
  resetAt(1);
  const uvs = spriteFrame.uvSliced.map(({ u, v }) => ({ u, v }));
  resetAt(unitsPerTexel);
  spriteFrame.uvSliced = uvs;
}
