import { Rect, Size, SpriteFrame, Vec2 } from "cc";
import type { Material } from "cc";
import type { FrameLayout } from "../layout";
import type { PageTextures } from "./textures";

/** All that a sprite needs to show a frame. Made at load, as the engine allocates when one is changed. */
export interface DrawableFrame {
  readonly spriteFrame: SpriteFrame;
  readonly material: Material;
  readonly anchor: Vec2;
  /** In the atlas's `frames`. */
  readonly index: number;
  /** Its page has a motion map, so a `FrameBlender` draws it. */
  readonly hasMotionMap: boolean;
  readonly blendsIntoNext: boolean;
}

export function drawableFrame(
  { rect, originalSize, offset, anchor, motion }: FrameLayout,
  index: number,
  page: PageTextures,
  material: Material,
): DrawableFrame {
  const spriteFrame = new SpriteFrame();
  spriteFrame.reset({
    texture: page.albedo,
    rect: new Rect(rect.x, rect.y, rect.width, rect.height),
    originalSize: new Size(originalSize.width, originalSize.height),
    offset: new Vec2(offset.x, offset.y),
  });
  // The dynamic atlas would move a small albedo page away from its other maps.
  spriteFrame.packable = false;
  return {
    spriteFrame,
    material,
    anchor: new Vec2(anchor.x, anchor.y),
    index,
    hasMotionMap: page.motion !== undefined,
    blendsIntoNext: motion !== undefined,
  };
}
