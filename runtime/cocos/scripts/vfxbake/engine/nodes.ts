import { isValid, Node } from "cc";

/** The draw order of each node of ours. The game's own nodes count as 0. */
const orders = new WeakMap<Node, number>();

/** Unlike `node.isValid`, false from the moment of `destroy`, and not only from the end of that frame. */
export function isAlive(node: Node): boolean {
  return isValid(node, true);
}

export function destroyIfAlive(node: Node): void {
  if (isAlive(node)) node.destroy();
}

/** Makes `node` a child of `parent`, drawn under the first of a higher order. It follows the parent's layer. */
export function insert(node: Node, parent: Node, order: number): void {
  orders.set(node, order);
  node.setParent(parent);
  node.layer = parent.layer;
  // The engine ignores a listener that it already has, and drops it with the parent.
  parent.on(Node.EventType.LAYER_CHANGED, passLayerOn, parent);
  const above = parent.children.find((sibling) => orderOf(sibling) > order);
  if (above) moveBefore(node, above);
  else node.setSiblingIndex(parent.children.length - 1);
}

export function orderOf(node: Node): number {
  return orders.get(node) ?? 0;
}

export function moveBefore(node: Node, sibling: Node): void {
  const to = indexOf(sibling);
  node.setSiblingIndex(indexOf(node) < to ? to - 1 : to);
}

/** The engine's own index is stale after a game sorts `children` in place. */
export function indexOf(node: Node): number {
  const index = node.getSiblingIndex();
  const { parent } = node;
  return !parent || parent.children[index] === node ? index : parent.children.indexOf(node);
}

function passLayerOn(this: Node): void {
  for (const child of this.children) {
    if (orders.has(child)) child.layer = this.layer;
  }
}
