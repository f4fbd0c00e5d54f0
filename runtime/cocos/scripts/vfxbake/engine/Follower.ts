import { Color, director, Director, Mat4, Node, Quat, UIOpacity, UIRenderer, Vec3 } from "cc";
import type { Sprite } from "cc";
import { destroyIfAlive, indexOf, insert, isAlive, moveBefore, orderOf } from "./nodes";

/** The host of each follower that keeps just behind it. */
const hostsInFront = new WeakMap<Node, Node>();

// Shared, so that following allocates nothing.
const hostMatrix = new Mat4();
const parentMatrix = new Mat4();
const vector = new Vec3();
const rotation = new Quat();
const tint = new Color(255, 255, 255, 255);

/** Gives `sprite` the transform, opacity and lifetime of a child of `host`, at another place in the draw order. */
export class Follower {
  readonly node = new Node("follower");
  /** With none, it keeps just behind the host. */
  private parent: Node | null = null;
  private order = 0;

  constructor(
    private readonly host: Node,
    private readonly sprite: Sprite,
  ) {
    // After every update, tween and lateUpdate, so that it is never a frame late.
    director.on(Director.EVENT_BEFORE_DRAW, this.follow);
  }

  place(parent: Node | null, order: number): void {
    this.parent = parent;
    this.order = order;
    if (parent) hostsInFront.delete(this.node);
    else hostsInFront.set(this.node, this.host);
    this.moveTo(parent ?? this.host.parent);
    this.follow();
  }

  destroy(): void {
    director.off(Director.EVENT_BEFORE_DRAW, this.follow);
    destroyIfAlive(this.node);
  }

  private readonly follow = (): void => {
    const { node, host, sprite } = this;
    if (!isAlive(host) || !isAlive(node) || !sprite.isValid || (this.parent && !isAlive(this.parent))) {
      this.destroy();
      return;
    }
    const parent = this.parent ?? host.parent;
    if (node.parent !== parent) this.moveTo(parent);
    if (!parent) return;
    if (!this.parent) {
      if (node.layer !== host.layer) node.layer = host.layer;
      this.keepBehindHost(parent.children);
    }
    tint.a = host.activeInHierarchy && this.copyTransform(parent) ? this.alphaOfHost(parent) : 0;
    sprite.color = tint;
  };

  private moveTo(parent: Node | null): void {
    if (parent) insert(this.node, parent, this.order);
    else this.node.removeFromParent();
  }

  /** The game may sort the siblings at any time. Moving allocates inside the engine, so only when it must. */
  private keepBehindHost(siblings: readonly Node[]): void {
    let next = indexOf(this.host);
    for (let at = next - 1; at >= 0 && hostsInFront.get(siblings[at]) === this.host; at--) {
      if (siblings[at] === this.node) return;
      const order = orderOf(siblings[at]);
      if (order < this.order) break;
      if (order > this.order) next = at;
    }
    moveBefore(this.node, siblings[next]);
  }

  /** In 2D, as the engine's own decomposition loses the turn and the flip of a node whose z scale is 0. */
  private copyTransform(parent: Node): boolean {
    const h = this.host.getWorldMatrix(hostMatrix);
    const p = parent.getWorldMatrix(parentMatrix);
    const area = p.m00 * p.m05 - p.m04 * p.m01;
    if (area === 0) return false;

    // The host's axes and origin in the parent's space.
    const rightX = (p.m05 * h.m00 - p.m04 * h.m01) / area;
    const rightY = (p.m00 * h.m01 - p.m01 * h.m00) / area;
    const upX = (p.m05 * h.m04 - p.m04 * h.m05) / area;
    const upY = (p.m00 * h.m05 - p.m01 * h.m04) / area;
    vector.x = (p.m05 * (h.m12 - p.m12) - p.m04 * (h.m13 - p.m13)) / area;
    vector.y = (p.m00 * (h.m13 - p.m13) - p.m01 * (h.m12 - p.m12)) / area;
    vector.z = 0;
    this.node.setPosition(vector);

    const turn = Math.atan2(rightY, rightX);
    rotation.z = Math.sin(turn / 2);
    rotation.w = Math.cos(turn / 2);
    this.node.setRotation(rotation);

    vector.x = Math.sqrt(rightX * rightX + rightY * rightY);
    vector.y = upY * Math.cos(turn) - upX * Math.sin(turn);
    vector.z = 1;
    this.node.setScale(vector);
    return true;
  }

  /** Out of 255. The engine itself applies the fades of `parent` and all above it. */
  private alphaOfHost(parent: Node): number {
    let opacity = 1;
    for (let node: Node | null = this.host; node && !parent.isChildOf(node); node = node.parent) {
      const fade = node.getComponent(UIOpacity);
      const renderer = node.getComponent(UIRenderer);
      if (fade?.enabled) opacity *= fade.opacity / 255;
      if (renderer) opacity *= renderer.color.a / 255;
    }
    return Math.round(255 * opacity);
  }
}
