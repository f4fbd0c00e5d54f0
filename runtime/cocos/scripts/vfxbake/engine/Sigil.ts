import { Color, Node, Sprite, Vec3 } from "cc";
import { SpriteAtlasRenderer } from "../../animation/SpriteAtlasRenderer";
import type { VfxAtlas } from "../../animation/VfxAtlas";
import { Follower } from "./Follower";
import { destroyIfAlive, insert, isAlive } from "./nodes";
import { pose } from "./placement";
import type { Placement } from "./placement";

/** A clip that loops on a host: as its child, or as the child of a follower where it is drawn elsewhere. */
export class Sigil {
  private readonly node: Node;
  private readonly sprite: Sprite;
  private follower: Follower | null = null;

  constructor(
    readonly id: string,
    readonly host: Node,
    atlas: VfxAtlas,
    clipName: string,
  ) {
    this.node = new Node(clipName);
    this.sprite = this.node.addComponent(Sprite);
    const renderer = this.node.addComponent(SpriteAtlasRenderer);
    renderer.atlas = atlas;
    renderer.play(clipName, { loop: true });
  }

  /** It is destroyed with its host or its parent, or cleared from their children, unannounced. */
  get isAttached(): boolean {
    const holder = this.follower?.node ?? this.host;
    return isAlive(this.host) && isAlive(holder) && isAlive(this.node) && this.node.parent === holder;
  }

  place(placement: Placement): void {
    const { node, host } = this;
    const order = placement.order ?? 0;
    // The engine draws a child over its parent, so to be behind the host it cannot be its child.
    const isChild = placement.parent ? placement.parent === host : !(order < 0);
    const follower = isChild ? null : (this.follower ?? new Follower(host, this.sprite));
    insert(node, follower?.node ?? host, order);
    pose(node, placement, Vec3.ZERO);
    if (follower) {
      follower.place(placement.parent ?? null, order);
    } else {
      this.follower?.destroy();
      this.sprite.color = Color.WHITE;
    }
    this.follower = follower;
  }

  destroy(): void {
    destroyIfAlive(this.node);
    this.follower?.destroy();
  }
}
