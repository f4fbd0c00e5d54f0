import { Sprite, SpriteFrame } from "cc";
import { writeCorners } from "../motionTable";

/**
 * Draws one sprite part of the way to its next frame. The blend travels in the UVs, so the sprite needs a
 * sprite frame of its own. That is changed in place, as `reset` and most setters allocate inside the engine.
 */
export class FrameBlender {
  /** By page. A sprite notices a new texture only with a new sprite frame. */
  private readonly copies = new WeakMap<object, SpriteFrame>();
  private copy: SpriteFrame | null = null;
  private blend = 0;

  constructor(private readonly sprite: Sprite) {}

  /**
   * @param shared The sprite frame that every sprite has for the atlas's frame `frameIndex`.
   * @param blend Out of `BLEND_STEPS`.
   */
  show(shared: SpriteFrame, frameIndex: number, blend: number): void {
    const { sprite } = this;
    // The other types work out their own UVs.
    if (sprite.type !== Sprite.Type.SIMPLE) {
      sprite.spriteFrame = shared;
      return;
    }
    // The renderer puts the shared one back whenever the frame changes.
    if (!this.copy || sprite.spriteFrame !== this.copy) {
      sprite.spriteFrame = this.copy = this.copyOf(shared);
    } else if (blend === this.blend) {
      return;
    }
    this.blend = blend;
    writeCorners(this.copy.uv, frameIndex, blend);
    sprite.markForUpdateRenderData();
  }

  private copyOf({ texture, rect, originalSize, offset }: SpriteFrame): SpriteFrame {
    let copy = this.copies.get(texture);
    if (!copy) {
      copy = new SpriteFrame();
      copy.reset({ texture });
      copy.packable = false;
      this.copies.set(texture, copy);
    }
    copy.rect.set(rect);
    copy.originalSize.set(originalSize);
    // Last, as this setter works out the quad from all three.
    copy.offset = offset;
    return copy;
  }
}
