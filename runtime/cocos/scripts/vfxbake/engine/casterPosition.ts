import { Component, Node } from "cc";

/** In world space. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
}

/** Where `ctx.caster` is, if it is a live node, a component of one, or a point. The rest is the game's own. */
export function casterPosition(ctx: unknown): Point | undefined {
  const { caster } = (ctx ?? {}) as { caster?: unknown };
  if (caster instanceof Node) return caster.isValid ? caster.worldPosition : undefined;
  if (caster instanceof Component) return caster.isValid ? caster.node.worldPosition : undefined;
  const { x, y } = (caster ?? {}) as Partial<Point>;
  return typeof x === "number" && typeof y === "number" ? (caster as Point) : undefined;
}
