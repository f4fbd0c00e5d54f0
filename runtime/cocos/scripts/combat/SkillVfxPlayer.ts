import { _decorator, CCInteger, Component, isValid, Node } from "cc";
import { SpriteAtlasRenderer } from "../animation/SpriteAtlasRenderer";
import type { VfxAtlas } from "../animation/VfxAtlas";
import { findClipById } from "../vfxbake/clipsById";
import { casterPosition } from "../vfxbake/engine/casterPosition";
import type { Point } from "../vfxbake/engine/casterPosition";
import { CastSprite } from "../vfxbake/engine/CastSprite";
import { warnOnce } from "../vfxbake/engine/warnOnce";
import { Pool } from "../vfxbake/Pool";

const { ccclass, property } = _decorator;

const SKILL_CASTED = "skillCasted";

export interface SkillCast {
  readonly skillId: number | string;
  /** In world space. Without it, the effect plays on the caster. */
  readonly targetPos?: Point | null;
  readonly isCrit?: boolean;
  /** The game's own. Only `ctx.caster` is read: a node, a component or a point in world space. */
  readonly ctx?: unknown;
}

export interface EventBus {
  on(event: typeof SKILL_CASTED, listener: (data: SkillCast) => void): unknown;
  off(event: typeof SKILL_CASTED, listener: (data: SkillCast) => void): unknown;
}

interface Sigil {
  readonly id: string;
  readonly host: Node;
  readonly node: Node;
}

/** Plays an effect for each skill cast. They are children of this node, so keep it still. */
@ccclass("SkillVfxPlayer")
export class SkillVfxPlayer extends Component {
  @property({ type: Node, tooltip: "Where a cast plays that has no targetPos and no ctx.caster." })
  caster: Node | null = null;

  @property({ type: CCInteger, min: 1, tooltip: "The most casts on show. One more replaces the oldest." })
  poolSize = 64;

  @property({ tooltip: "How much larger a critical hit is drawn." })
  critScale = 1.35;

  private atlas: VfxAtlas | null = null;
  private bus: EventBus | null = null;
  private listeningTo: EventBus | null = null;
  private sigils: Sigil[] = [];
  private readonly pool: Pool<CastSprite> = new Pool(
    () => new CastSprite(this.node, this.retire),
    // The game may clear this node's children.
    (cast) => isAlive(cast.node) && cast.node.parent === this.node,
  );

  /** Plays from `atlas`, and listens on `bus` while this component is enabled. */
  bind(atlas: VfxAtlas, bus?: EventBus): void {
    this.atlas = atlas;
    this.bus = bus ?? null;
    this.listenTo(this.enabledInHierarchy ? this.bus : null);
  }

  /** Plays `skill_<id>_*`, or else `sigil_<id>_*`, once. */
  onSkillCasted(data: SkillCast): void {
    const { atlas } = this;
    const clipName = this.clipFor("skill", data.skillId) ?? this.clipFor("sigil", data.skillId);
    if (!atlas || !clipName) {
      this.warnMissing(`skill_${data.skillId}_* or sigil_${data.skillId}_*`);
      return;
    }
    const caster = this.caster?.isValid ? this.caster : this.node;
    const at = data.targetPos ?? casterPosition(data.ctx) ?? caster.worldPosition;
    this.pool.take(this.poolSize).play(atlas, clipName, at, data.isCrit ? this.critScale : 1);
  }

  /** Loops `sigil_<id>_*` on a child of `node`. Does nothing if it is there already. */
  attachSigil(id: number | string, node: Node): void {
    const clipName = this.clipFor("sigil", id);
    if (!clipName) {
      this.warnMissing(`sigil_${id}_*`);
      return;
    }
    // A sigil is destroyed with its host, unannounced.
    this.sigils = this.sigils.filter((sigil) => isAlive(sigil.node));
    if (this.sigils.some((sigil) => sigil.id === String(id) && sigil.host === node)) return;

    const child = new Node(clipName);
    child.layer = node.layer;
    const renderer = child.addComponent(SpriteAtlasRenderer);
    renderer.atlas = this.atlas;
    renderer.play(clipName, { loop: true });
    node.addChild(child);
    this.sigils.push({ id: String(id), host: node, node: child });
  }

  /** Takes the sigil off `node`, or off every node if none is given. */
  detachSigil(id: number | string, node?: Node): void {
    this.sigils = this.sigils.filter((sigil) => {
      const matches = sigil.id === String(id) && (!node || sigil.host === node);
      if (matches) destroyIfAlive(sigil.node);
      return !matches;
    });
  }

  protected override onEnable(): void {
    this.listenTo(this.bus);
  }

  protected override onDisable(): void {
    this.listenTo(null);
    // Or they would finish, stale, whenever the node is next shown.
    for (const cast of this.pool.items) this.retire(cast);
  }

  protected override onDestroy(): void {
    for (const cast of this.pool.items) cast.node.destroy();
    for (const sigil of this.sigils) destroyIfAlive(sigil.node);
  }

  // Bound, as not every bus takes a `this` for its listeners.
  private readonly listener = (data: SkillCast): void => {
    this.onSkillCasted(data);
  };

  private readonly retire = (cast: CastSprite): void => {
    cast.park();
    this.pool.giveBack(cast);
  };

  private listenTo(bus: EventBus | null): void {
    this.listeningTo?.off(SKILL_CASTED, this.listener);
    this.listeningTo = bus;
    bus?.on(SKILL_CASTED, this.listener);
  }

  private clipFor(kind: "skill" | "sigil", id: number | string): string | undefined {
    return findClipById(this.atlas?.clipNames ?? [], kind, id);
  }

  private warnMissing(clips: string): void {
    warnOnce(this.atlas ? `${this.atlas.name} has no clip ${clips}` : `call bind before playing ${clips}`);
  }
}

/** Unlike `node.isValid`, false from the moment of `destroy`, and not only from the end of that frame. */
function isAlive(node: Node): boolean {
  return isValid(node, true);
}

function destroyIfAlive(node: Node): void {
  if (isAlive(node)) node.destroy();
}
