import type { Clip } from "./layout";

/** Thirty steps of 1/60 s add up to a hair under 0.5 s, and must still end a clip of that length. */
const SLACK_SECONDS = 1e-6;
/** A long stall must not report hours of footsteps. */
const MOST_LAPS_REPORTED = 4;

/** A position in a clip, which depends on the time passed and not on the steps it came in. */
export class Playhead {
  clip: Clip | null = null;
  frame = 0;
  playing = false;
  speed = 1;
  private loop = false;
  private seconds = 0;

  start(clip: Clip, loop: boolean): void {
    this.clip = clip;
    this.loop = loop;
    this.playing = true;
    this.seconds = 0;
    this.frame = 0;
    this.catchUp(clip);
  }

  /** Carries on in another clip, the same fraction of the way through. */
  switchTo(clip: Clip): void {
    if (this.clip) this.seconds *= clip.duration / this.clip.duration;
    this.clip = clip;
    this.frame = 0;
    this.catchUp(clip);
  }

  /** Gives how many frames started on the way, of which the last is `frame`. */
  advance(deltaSeconds: number): number {
    const { clip } = this;
    const step = deltaSeconds * this.speed;
    if (!clip || !this.playing || !(step > 0 && step < Infinity)) return 0;

    const { length } = clip.frameEnds;
    let before = this.frame;
    this.seconds += step;
    const laps = Math.floor((this.seconds + SLACK_SECONDS) / clip.duration);
    if (laps > 0 && this.loop) {
      this.seconds -= laps * clip.duration;
      before -= (laps > MOST_LAPS_REPORTED ? MOST_LAPS_REPORTED + 1 : laps | 0) * length;
      this.frame = 0;
    } else if (laps > 0) {
      this.seconds = clip.duration;
      this.playing = false;
    }
    this.catchUp(clip);
    return Math.min(this.frame - before, MOST_LAPS_REPORTED * length);
  }

  /** How far it is from this frame to the next, out of `steps`. The last frame of a one-shot has no next. */
  progress(steps: number): number {
    const { clip, frame } = this;
    if (!clip || (!this.loop && frame === clip.frameEnds.length - 1)) return 0;
    const start = frame > 0 ? clip.frameEnds[frame - 1] : 0;
    const fraction = (this.seconds - start) / (clip.frameEnds[frame] - start);
    // A whole number, which no JavaScript engine has to box.
    return fraction > 0 ? (fraction * steps + 0.5) | 0 : 0;
  }

  private catchUp({ frameEnds }: Clip): void {
    const last = frameEnds.length - 1;
    while (this.frame < last && this.seconds + SLACK_SECONDS >= frameEnds[this.frame]) this.frame++;
  }
}
