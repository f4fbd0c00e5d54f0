// The stand-in engine's sizes and transforms, in 2D.

export class Size {
  constructor(width = 0, height = 0) {
    this.width = width;
    this.height = height;
  }

  set({ width, height }) {
    this.width = width;
    this.height = height;
  }
}

export class Rect extends Size {
  constructor(x = 0, y = 0, width = 0, height = 0) {
    super(width, height);
    this.x = x;
    this.y = y;
  }

  set(rect) {
    super.set(rect);
    this.x = rect.x;
    this.y = rect.y;
  }
}

export class Vec3 {
  static ZERO = new Vec3();

  constructor(x = 0, y = 0, z = 0) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  /** Takes a vector or three numbers, as a node's setters do. */
  set(x, y, z) {
    const isVector = y === undefined;
    this.x = isVector ? x.x : x;
    this.y = isVector ? x.y : y;
    this.z = isVector ? x.z : z;
  }
}

export class Quat {
  z = 0;
  w = 1;
}

export class Mat4 {
  m00 = 1;
  m01 = 0;
  m04 = 0;
  m05 = 1;
  m12 = 0;
  m13 = 0;

  /** Not in the engine: carries this matrix from a node's space to its parent's. */
  leave({ position, rotation: { z, w }, scale }) {
    const cos = w * w - z * z;
    const sin = 2 * w * z;
    const { m00, m01, m04, m05, m12, m13 } = this;
    this.m00 = cos * scale.x * m00 - sin * scale.y * m01;
    this.m01 = sin * scale.x * m00 + cos * scale.y * m01;
    this.m04 = cos * scale.x * m04 - sin * scale.y * m05;
    this.m05 = sin * scale.x * m04 + cos * scale.y * m05;
    this.m12 = cos * scale.x * m12 - sin * scale.y * m13 + position.x;
    this.m13 = sin * scale.x * m12 + cos * scale.y * m13 + position.y;
  }
}
