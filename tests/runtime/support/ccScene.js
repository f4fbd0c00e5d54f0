// The stand-in engine's nodes and components. Nothing that an update reaches here allocates.

export class Component {
  node = null;
  #enabled = true;

  get isValid() {
    return this.node.isValid;
  }

  get enabledInHierarchy() {
    return this.#enabled;
  }

  set enabled(enabled) {
    this.#enabled = enabled;
    if (enabled) this.onEnable?.();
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

  setAnchorPoint(point) {
    this.anchorPoint = point;
  }
}

export class Sprite extends Component {
  static SizeMode = { RAW: "raw" };
  color = { a: 255 };
  customMaterial = null;
  spriteFrame = null;
}

export class Node {
  children = [];
  components = [];
  isValid = true;
  layer = 0;
  parent = null;
  scale = { x: 1, y: 1, z: 1 };
  worldPosition = { x: 0, y: 0, z: 0 };

  constructor(name) {
    this.name = name;
  }

  addChild(child) {
    child.parent = this;
    this.children.push(child);
  }

  removeFromParent() {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent = null;
  }

  setSiblingIndex(index) {
    const siblings = this.parent.children;
    siblings.splice(index, 0, ...siblings.splice(siblings.indexOf(this), 1));
  }

  setWorldPosition(x, y, z) {
    this.worldPosition = { x, y, z };
  }

  setScale(x, y, z) {
    this.scale = { x, y, z };
  }

  getComponent(type) {
    return this.components.find((component) => component instanceof type) ?? null;
  }

  addComponent(type) {
    if (type === Sprite) this.addComponent(UITransform);
    const component = Object.assign(new type(), { node: this });
    this.components.push(component);
    component.enabled = true;
    return component;
  }

  destroy() {
    for (const component of this.components) component.enabled = false;
    for (const child of [...this.children]) child.destroy();
    for (const component of this.components) component.onDestroy?.();
    this.removeFromParent();
    this.isValid = false;
  }

  /** Not in the engine: one frame for this node and all below it. */
  tick(deltaSeconds) {
    for (const component of this.components) component.update?.(deltaSeconds);
    for (const child of [...this.children]) child.tick(deltaSeconds);
  }
}

export const isValid = (object) => object.isValid;
