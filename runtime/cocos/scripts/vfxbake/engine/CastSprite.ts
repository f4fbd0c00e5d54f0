import { _decorator, Color, Component, Node, Sprite } from "cc";
import { SpriteAtlasRenderer } from "../../animation/SpriteAtlasRenderer";
import type { PlayOptions } from "../../animation/SpriteAtlasRenderer";
import type { VfxAtlas } from "../../animation/VfxAtlas";
import type { Point } from "./casterPosition";
import { insert, isAlive } from "./nodes";
import { pose } from "./placement";
import type { Placement } from "./placement";

/** Only a component is told when a node further up is deactivated. */
@_decorator.ccclass("VfxbakeDisableListener")
class DisableListener extends Component {
  callback: (() => void) | undefined = undefined;

  protected override onDisable(): void {
    this.callback?.();
  }
}

/** A pooled node. It parks at alpha 0, as toggling `active` allocates heavily inside the engine. */
export class CastSprite {
  readonly node = new Node("cast");
  private readonly sprite: Sprite;
  private readonly renderer: SpriteAtlasRenderer;
  private readonly playOnce: PlayOptions;
  private parent: Node | null = null;

  constructor(onEnd: (cast: CastSprite) => void) {
    this.sprite = this.node.addComponent(Sprite);
    this.renderer = this.node.addComponent(SpriteAtlasRenderer);
    this.playOnce = {
      loop: false,
      onComplete: () => {
        onEnd(this);
      },
    };
    // Or it would finish, stale, whenever its parent is next shown.
    this.node.addComponent(DisableListener).callback = this.playOnce.onComplete;
  }

  /** The game may clear the parent's children. */
  get isUsable(): boolean {
    return isAlive(this.node) && this.node.parent === this.parent;
  }

  place(parent: Node, at: Point, placement: Placement, scale: number): void {
    const { node } = this;
    this.parent = parent;
    insert(node, parent, placement.order ?? 0);
    node.setWorldPosition(at.x, at.y, at.z ?? parent.worldPosition.z);
    pose(node, placement, node.position, scale);
  }

  play(atlas: VfxAtlas, clipName: string): void {
    this.sprite.color = Color.WHITE;
    this.renderer.atlas = atlas;
    this.renderer.play(clipName, this.playOnce);
  }

  park(): void {
    this.renderer.stop();
    this.sprite.color = Color.TRANSPARENT;
  }
}
