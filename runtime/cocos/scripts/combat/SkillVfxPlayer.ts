import { _decorator, CCInteger, Component, Node } from "cc";
import type { VfxAtlas } from "../animation/VfxAtlas";
import { findClipById } from "../vfxbake/clipsById";
import { casterPosition } from "../vfxbake/engine/casterPosition";
import type { Point } from "../vfxbake/engine/casterPosition";
import { CastSprite } from "../vfxbake/engine/CastSprite";
import { isAlive } from "../vfxbake/engine/nodes";
import type { Placement } from "../vfxbake/engine/placement";
import { Sigil } from "../vfxbake/engine/Sigil";
import { warnOnce } from "../vfxbake/engine/warnOnce";
import { Pool } from "../vfxbake/Pool";

export type { Placement };

const { ccclass, property } = _decorator;

const SKILL_CASTED = "skillCasted";
const AS_BAKED: Placement = {};

export interface SkillCast {
  readonly skillId: number | string;
  /** In world space. Without it, the effect plays on the caster. */
  readonly targetPos?: Point | null;
  readonly isCrit?: boolean;
  readonly placement?: Placement | null;
  /** The game's own. Only `ctx.caster` is read: a node, a component or a point in world space. */
  readonly ctx?: unknown;
}

export interface EventBus {
  on(event: typeof SKILL_CASTED, listener: (data: SkillCast) => void): unknown;
  off(event: typeof SKILL_CASTED, listener: (data: SkillCast) => void): unknown;
}

/** Plays an effect for each skill cast. By default they are children of this node, so keep it still. */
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
    () => new CastSprite(this.retire),
    (cast) => cast.isUsable,
  );

  /** Plays from `atlas`, and listens on `bus` while this component is enabled. */
  bind(atlas: VfxAtlas, bus?: EventBus): void {
    this.atlas = atlas;
    this.bus = bus ?? null;
    this.listenTo(this.enabledInHierarchy ? this.bus : null);
  }

  /** Plays `skill_<id>_*`, or else `sigil_<id>_*`, once. On an inactive node it is dropped. */
  onSkillCasted(data: SkillCast): void {
    const { atlas } = this;
    const clipName = this.clipFor("skill", data.skillId) ?? this.clipFor("sigil", data.skillId);
    if (!atlas || !clipName) {
      this.warnMissing(`skill_${data.skillId}_* or sigil_${data.skillId}_*`);
      return;
    }
    const placement = data.placement ?? AS_BAKED;
    const parent = placement.parent ?? this.node;
    if (!this.node.activeInHierarchy || !parent.activeInHierarchy) return;
    const caster = this.caster?.isValid ? this.caster : this.node;
    const at = data.targetPos ?? casterPosition(data.ctx) ?? caster.worldPosition;
    const cast = this.pool.take(this.poolSize);
    cast.place(parent, at, placement, data.isCrit ? this.critScale : 1);
    cast.play(atlas, clipName);
  }

  /** Loops `sigil_<id>_*` on `node`. If it is there already it plays on, and takes any new `placement`. */
  attachSigil(id: number | string, node: Node, placement?: Placement | null): void {
    const { atlas } = this;
    const clipName = this.clipFor("sigil", id);
    if (!atlas || !clipName) {
      this.warnMissing(`sigil_${id}_*`);
      return;
    }
    if (!isAlive(node) || !isAlive(placement?.parent ?? node)) return;
    this.removeSigils((sigil) => !sigil.isAttached);
    const attached = this.sigils.find((sigil) => sigil.id === String(id) && sigil.host === node);
    if (attached && !placement) return;

    const sigil = attached ?? new Sigil(String(id), node, atlas, clipName);
    sigil.place(placement ?? AS_BAKED);
    if (!attached) this.sigils.push(sigil);
  }

  /** Takes the sigil off `node`, or off every node if none is given. */
  detachSigil(id: number | string, node?: Node): void {
    this.removeSigils((sigil) => sigil.id === String(id) && (!node || sigil.host === node));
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
    this.removeSigils(() => true);
  }

  // Bound, as not every bus takes a `this` for its listeners.
  private readonly listener = (data: SkillCast): void => {
    this.onSkillCasted(data);
  };

  private readonly retire = (cast: CastSprite): void => {
    cast.park();
    this.pool.giveBack(cast);
  };

  private removeSigils(matches: (sigil: Sigil) => boolean): void {
    this.sigils = this.sigils.filter((sigil) => {
      if (!matches(sigil)) return true;
      sigil.destroy();
      return false;
    });
  }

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
