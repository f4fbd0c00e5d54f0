import { Color, Node, Sprite } from "cc";
import { SpriteAtlasRenderer } from "../../animation/SpriteAtlasRenderer";
import type { PlayOptions } from "../../animation/SpriteAtlasRenderer";
import type { VfxAtlas } from "../../animation/VfxAtlas";
import type { Point } from "./casterPosition";

/** A pooled node. It parks at alpha 0, as toggling `active` allocates heavily inside the engine. */
export class CastSprite {
  readonly node = new Node("cast");
  private readonly sprite: Sprite;
  private readonly renderer: SpriteAtlasRenderer;
  private readonly playOnce: PlayOptions;

  constructor(parent: Node, onComplete: (cast: CastSprite) => void) {
    this.node.layer = parent.layer;
    this.sprite = this.node.addComponent(Sprite);
    this.renderer = this.node.addComponent(SpriteAtlasRenderer);
    this.playOnce = {
      loop: false,
      onComplete: () => {
        onComplete(this);
      },
    };
    parent.addChild(this.node);
  }

  play(atlas: VfxAtlas, clipName: string, at: Point, scale: number): void {
    const { node } = this;
    node.setSiblingIndex((node.parent?.children.length ?? 1) - 1);
    node.setWorldPosition(at.x, at.y, at.z ?? node.parent?.worldPosition.z ?? 0);
    node.setScale(scale, scale, 1);
    this.sprite.color = Color.WHITE;
    this.renderer.atlas = atlas;
    this.renderer.play(clipName, this.playOnce);
  }

  park(): void {
    this.renderer.stop();
    this.sprite.color = Color.TRANSPARENT;
  }
}
