// The stand-in engine's nodes and components. Nothing that an update reaches here allocates.

import { Mat4, Quat, Size, Vec3 } from "./ccMath.js";

/** For tests to read `listeners`. */
export class Emitter {
  listeners = [];

  on(event, callback, target) {
    this.off(event, callback, target);
    this.listeners = [...this.listeners, { event, callback, target }];
  }

  off(event, callback, target) {
    const isOther = (own) => own.event !== event || own.callback !== callback || own.target !== target;
    this.listeners = this.listeners.filter(isOther);
  }

  emit(event) {
    const { listeners } = this;
    for (let index = 0; index < listeners.length; index++) {
      if (listeners[index].event === event) listeners[index].callback.call(listeners[index].target);
    }
  }
}

export class Component {
  node = null;
  #enabled = true;
  #running = false;

  get isValid() {
    return this.node.isValid;
  }

  get enabledInHierarchy() {
    return this.#enabled && this.node.activeInHierarchy;
  }

  get enabled() {
    return this.#enabled;
  }

  set enabled(enabled) {
    this.#enabled = enabled;
    this.notify();
  }

  /** Not in the engine: calls `onEnable` or `onDisable` if either is due. */
  notify() {
    if (this.#running === this.enabledInHierarchy) return;
    this.#running = !this.#running;
    if (this.#running) this.onEnable?.();
    else this.onDisable?.();
  }

  getComponent(type) {
    return this.node.getComponent(type);
  }

  addComponent(type) {
    return this.node.addComponent(type);
  }
}

export class UITransform extends Component {
  anchorPoint = null;
  contentSize = new Size(100, 100);

  setContentSize(size) {
    this.contentSize.set(size);
  }

  setAnchorPoint(point) {
    this.anchorPoint = point;
  }
}

export class UIOpacity extends Component {
  opacity = 255;
}

export class UIRenderer extends Component {
  #color = { a: 255 };

  get color() {
    return this.#color;
  }

  set color({ a }) {
    this.#color.a = a;
  }
}

export class Sprite extends UIRenderer {
  static SizeMode = { CUSTOM: "custom" };
  static Type = { SIMPLE: "simple", SLICED: "sliced", FILLED: "filled" };
  type = Sprite.Type.SIMPLE;
  customMaterial = null;
  spriteFrame = null;
  /** For tests to read. */
  redraws = 0;

  markForUpdateRenderData() {
    this.redraws++;
  }
}

/** Unlike the engine's, a node with no parent counts as being in the scene. */
export class Node extends Emitter {
  static EventType = { LAYER_CHANGED: "layer changed" };
  children = [];
  components = [];
  isValid = true;
  parent = null;
  position = new Vec3();
  rotation = new Quat();
  scale = new Vec3(1, 1, 1);
  #active = true;
  #layer = 0;
  #siblingIndex = 0;

  constructor(name) {
    super();
    this.name = name;
  }

  get activeInHierarchy() {
    return this.#active && (!this.parent || this.parent.activeInHierarchy);
  }

  set active(active) {
    this.#active = active;
    this.#notify();
  }

  get layer() {
    return this.#layer;
  }

  set layer(layer) {
    this.#layer = layer;
    this.emit(Node.EventType.LAYER_CHANGED);
  }

  #notify() {
    for (const component of this.components) component.notify();
    for (const child of this.children) child.#notify();
  }

  #numberChildren() {
    this.children.forEach((child, index) => (child.#siblingIndex = index));
  }

  addChild(child) {
    child.setParent(this);
  }

  removeFromParent() {
    this.setParent(null);
  }

  setParent(parent) {
    if (parent === this.parent) return;
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent?.#numberChildren();
    this.parent = parent;
    if (parent) this.#siblingIndex = parent.children.push(this) - 1;
    this.#notify();
  }

  isChildOf(node) {
    return this === node || (this.parent !== null && this.parent.isChildOf(node));
  }

  getSiblingIndex() {
    return this.#siblingIndex;
  }

  setSiblingIndex(index) {
    const siblings = this.parent.children;
    siblings.splice(index, 0, ...siblings.splice(siblings.indexOf(this), 1));
    this.parent.#numberChildren();
  }

  setPosition(x, y, z) {
    this.position.set(x, y, z);
  }

  setScale(x, y, z) {
    this.scale.set(x, y, z);
  }

  setRotation({ z, w }) {
    this.rotation.z = z;
    this.rotation.w = w;
  }

  set angle(degrees) {
    this.setRotation({ z: Math.sin((degrees * Math.PI) / 360), w: Math.cos((degrees * Math.PI) / 360) });
  }

  getWorldMatrix(out = new Mat4()) {
    out.m00 = out.m05 = 1;
    out.m01 = out.m04 = out.m12 = out.m13 = 0;
    for (let node = this; node; node = node.parent) out.leave(node);
    return out;
  }

  get worldPosition() {
    const { m12, m13 } = this.getWorldMatrix();
    return new Vec3(m12, m13, this.position.z);
  }

  setWorldPosition(x, y, z) {
    if (y === undefined) ({ x, y, z } = x);
    const { m00, m01, m04, m05, m12, m13 } = this.parent?.getWorldMatrix() ?? new Mat4();
    const [across, up, area] = [x - m12, y - m13, m00 * m05 - m04 * m01];
    this.setPosition((m05 * across - m04 * up) / area, (m00 * up - m01 * across) / area, z);
  }

  getComponent(type) {
    for (let index = 0; index < this.components.length; index++) {
      if (this.components[index] instanceof type) return this.components[index];
    }
    return null;
  }

  addComponent(type) {
    if (type === Sprite) this.addComponent(UITransform);
    const component = Object.assign(new type(), { node: this });
    this.components.push(component);
    component.enabled = true;
    return component;
  }

  destroy() {
    this.active = false;
    for (const child of [...this.children]) child.destroy();
    for (const component of this.components) component.onDestroy?.();
    this.removeFromParent();
    this.isValid = false;
  }

  /** Not in the engine: one frame for this node and all below it. */
  tick(deltaSeconds) {
    if (!this.#active) return;
    for (const component of this.components) component.update?.(deltaSeconds);
    for (const child of [...this.children]) child.tick(deltaSeconds);
  }
}

export const isValid = (object) => object.isValid;
