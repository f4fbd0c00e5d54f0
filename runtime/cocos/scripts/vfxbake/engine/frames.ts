import { Rect, Size, SpriteFrame, Vec2 } from "cc";
import type { Material, Texture2D } from "cc";
import type { FrameLayout } from "../layout";

/** All that a sprite needs to show a frame. Made at load, as the engine allocates when one is changed. */
export interface DrawableFrame {
  readonly spriteFrame: SpriteFrame;
  readonly material: Material;
  readonly size: Size;
  readonly anchor: Vec2;
}

export function drawableFrame(
  { rect, originalSize, drawnSize, offset, anchor }: FrameLayout,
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
  // The dynamic atlas would move a small albedo page away from its other maps.
  spriteFrame.packable = false;
  const size = new Size(drawnSize.width, drawnSize.height);
  return { spriteFrame, material, size, anchor: new Vec2(anchor.x, anchor.y) };
}
