import { _decorator, Component, Sprite, UITransform } from "cc";
import { nearest } from "../vfxbake/directions";
import type { Vector } from "../vfxbake/directions";
import { FrameBlender } from "../vfxbake/engine/FrameBlender";
import type { DrawableFrame } from "../vfxbake/engine/frames";
import { warnOnce } from "../vfxbake/engine/warnOnce";
import type { Clip, Facing } from "../vfxbake/layout";
import { BLEND_STEPS } from "../vfxbake/motionTable";
import { Playhead } from "../vfxbake/Playhead";
import type { VfxAtlas } from "./VfxAtlas";

const { ccclass, disallowMultiple, requireComponent } = _decorator;

export interface PlayOptions {
  /** Overrides the clip's own setting. */
  readonly loop?: boolean;
  /** Called when the clip ends by itself: never for a loop, nor after `stop` or another `play`. */
  readonly onComplete?: () => void;
  /** Called with each event of each frame reached, until `stop` or another `play`. Frame 0's come at once. */
  readonly onEvent?: (name: string) => void;
  /** With `false`, asking again for what was last started changes nothing, unless it was stopped. */
  readonly restart?: boolean;
}

/** Plays the clips of an atlas on this node's Sprite, with their pivot at the node's position. */
@ccclass("SpriteAtlasRenderer")
@requireComponent(Sprite)
@disallowMultiple
export class SpriteAtlasRenderer extends Component {
  /** Where the next `play` or `playAction` finds its clip. */
  atlas: VfxAtlas | null = null;

  private readonly playhead = new Playhead();
  private readonly heading = { x: 0, y: -1 };
  private facings: readonly Facing[] = [];
  private facing: Facing | null = null;
  /** The clip or action last started, until `stop`. */
  private started: Clip | readonly Facing[] | null = null;
  private onComplete: (() => void) | undefined = undefined;
  private onEvent: ((name: string) => void) | undefined = undefined;
  /** Counts plays and stops, so that `report` notices one made by its handler. */
  private turn = 0;
  /** Where the clip on show is from. */
  private source: VfxAtlas | null = null;
  private blender: FrameBlender | null = null;
  private shown: DrawableFrame | null = null;
  private sprite: Sprite | null = null;
  private transform: UITransform | null = null;

  /** Multiplies time. 0 or less pauses. */
  get speed(): number {
    return this.playhead.speed;
  }

  set speed(speed: number) {
    this.playhead.speed = speed;
  }

  get playing(): boolean {
    return this.playhead.playing;
  }

  /** The name of the clip on show. */
  get clip(): string | null {
    return this.playhead.clip ? this.playhead.clip.name : null;
  }

  /** The index in that clip of the frame on show. */
  get frame(): number {
    return this.playhead.frame;
  }

  /** Starts a clip from its first frame. An unknown one warns once, changes nothing and gives false. */
  play(clipName: string, options?: PlayOptions): boolean {
    const clip = this.atlas?.layout.clips.get(clipName);
    if (!this.atlas || !clip) return this.refuse(`clip "${clipName}"`);
    if (options?.restart === false && this.started === clip) return true;
    this.started = clip;
    this.facing = null;
    this.begin(this.atlas, clip, options);
    return true;
  }

  /** Like `play`, for an actor's action, in the direction last given to `face`. */
  playAction(actor: string, action: string, options?: PlayOptions): boolean {
    const facings = this.atlas?.layout.actors.get(actor)?.get(action);
    if (!this.atlas || !facings) return this.refuse(`action "${action}" of actor "${actor}"`);
    if (options?.restart === false && this.started === facings) return true;
    this.started = facings;
    this.facings = facings;
    this.facing = nearest(facings, this.heading, facings[0]);
    this.begin(this.atlas, this.facing.clip, options);
    return true;
  }

  /** Turns to the nearest baked direction, y up, without restarting the action. Zero changes nothing. */
  face(direction: Vector): void {
    if (direction.x === 0 && direction.y === 0) return;
    this.heading.x = direction.x;
    this.heading.y = direction.y;
    if (!this.facing) return;
    const facing = nearest(this.facings, this.heading, this.facing);
    if (facing === this.facing) return;
    this.facing = facing;
    this.playhead.switchTo(facing.clip);
    this.show();
  }

  /** Holds the frame on show. */
  stop(): void {
    this.playhead.playing = false;
    this.started = null;
    this.onComplete = undefined;
    this.onEvent = undefined;
    this.turn++;
  }

  /**
   * Sets `out` to a bone's place in the frame on show, in this node's space: y up, and z toward the viewer.
   * If the frame has no such bone, changes nothing and gives false.
   */
  bone(name: string, out: { x: number; y: number; z: number }): boolean {
    const { clip, frame } = this.playhead;
    const bone = clip && this.source?.layout.frames[clip.firstFrame + frame].bones?.get(name);
    if (!bone) return false;
    out.x = bone.x;
    out.y = bone.y;
    out.z = bone.z;
    return true;
  }

  protected override update(deltaSeconds: number): void {
    if (!this.playing) return;
    const reached = this.playhead.advance(deltaSeconds);
    this.show();
    this.report(reached);
    if (this.playhead.playing) return;
    const { onComplete } = this;
    this.onComplete = undefined;
    onComplete?.();
  }

  private refuse(what: string): false {
    warnOnce(this.atlas ? `${this.atlas.name} has no ${what}` : `set atlas before playing ${what}`);
    return false;
  }

  private begin(atlas: VfxAtlas, clip: Clip, options: PlayOptions | undefined): void {
    // Not in onLoad, which has yet to run on an inactive node.
    if (!this.sprite) this.prepareSprite();
    this.source = atlas;
    this.shown = null;
    this.onComplete = options?.onComplete;
    this.onEvent = options?.onEvent;
    this.turn++;
    this.playhead.start(clip, options?.loop ?? clip.loop);
    this.show();
    // Frames of no duration are already behind it.
    this.report(this.playhead.frame + 1);
  }

  /** Reports the events of the last `count` frames reached, oldest first. */
  private report(count: number): void {
    const { onEvent, source, turn } = this;
    const { clip, frame } = this.playhead;
    if (!onEvent || !source || !clip) return;
    const { length } = clip.frameEnds;
    for (let ago = count - 1; ago >= 0; ago--) {
      const { events } = source.layout.frames[clip.firstFrame + ((frame + length - (ago % length)) % length)];
      if (!events) continue;
      // An iterator would allocate.
      for (let index = 0; index < events.length; index++) {
        onEvent(events[index]);
        if (this.turn !== turn) return;
      }
    }
  }

  private prepareSprite(): void {
    this.sprite = this.getComponent(Sprite) ?? this.addComponent(Sprite);
    this.transform = this.getComponent(UITransform);
    if (!this.sprite) return;
    // The size undoes the atlas's scale, so that the node's own scale stays the game's.
    this.sprite.sizeMode = Sprite.SizeMode.CUSTOM;
    // So that a trimmed frame is drawn in its place inside the untrimmed one.
    this.sprite.trim = false;
  }

  private show(): void {
    const { sprite, transform, playhead, source } = this;
    if (!sprite || !transform || !source || !playhead.clip) return;
    const index = playhead.clip.firstFrame + playhead.frame;
    const frame = source.frames[index];
    const { page, motion, slice } = source.layout.frames[index];
    if (frame !== this.shown) {
      this.shown = frame;
      if (sprite.customMaterial !== frame.material) sprite.customMaterial = frame.material;
      sprite.spriteFrame = frame.spriteFrame;
      // A stretched nine-slice has the size that the game gave it.
      if (!slice || sprite.type !== Sprite.Type.SLICED) transform.setContentSize(frame.size);
      transform.setAnchorPoint(frame.anchor);
    }
    if (!source.layout.pages[page].usesTable) return;
    if (!this.blender) this.blender = new FrameBlender(sprite);
    const blend = motion && source.blendFrames ? playhead.progress(BLEND_STEPS) : 0;
    this.blender.show(frame.spriteFrame, index, blend);
  }
}
