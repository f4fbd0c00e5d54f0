// The steps in which clips play together. Each keeps its own count and timing, so a step ends whenever a frame of any
// of them does, and one that ends early holds its last frame.

import { sum } from "../format.js";

/** @typedef {{durations: number[]}} Timed */

/** Frames that end this near to each other, in seconds, end together. */
const SLACK = 1e-6;

export class Timeline {
  /** @type {number[]} When each step starts, and then when the last ends. */
  #marks;
  /** @type {Map<Timed, number[]>} The same for the frames of each clip. */
  #ownMarks;

  /** @param {Timed[]} clips */
  constructor(clips) {
    this.#ownMarks = new Map(clips.map((clip) => [clip, marksOf(clip.durations)]));
    const all = [...this.#ownMarks.values()].flat().sort((a, b) => a - b);
    this.#marks = all.filter((mark, i) => i === 0 || mark - all[i - 1] > SLACK);
    /** Seconds for each step. */
    this.durations = this.#marks.slice(1).map((end, step) => end - this.#marks[step]);
    this.length = this.durations.length;
    this.seconds = sum(this.durations);
  }

  /** @type {(step: number, phase?: number) => number} `phase` is the share of the step that has passed. */
  timeOf(step, phase = 0) {
    return this.#marks[step] + phase * this.durations[step];
  }

  /** @type {(seconds: number) => {index: number, phase: number}} */
  stepAt(seconds) {
    return locate(this.#marks, seconds);
  }

  /** @type {(clip: Timed, step: number, phase?: number) => {index: number, phase: number}} */
  frameOf(clip, step, phase = 0) {
    return locate(this.#ownMarks.get(clip), this.timeOf(step, phase));
  }

  /** @type {(clip: Timed, index: number) => number} The step at which that frame starts. */
  stepOf(clip, index) {
    return this.stepAt(this.#ownMarks.get(clip)[index]).index;
  }
}

function marksOf(durations) {
  let end = 0;
  return [0, ...durations.map((duration) => (end += duration))];
}

function locate(marks, seconds) {
  let [index, end] = [0, marks.length - 1];
  while (end - index > 1) {
    const middle = (index + end) >> 1;
    if (marks[middle] <= seconds + SLACK) index = middle;
    else end = middle;
  }
  const phase = (seconds - marks[index]) / (marks[index + 1] - marks[index]);
  return { index, phase: phase < SLACK ? 0 : Math.min(phase, 1) };
}
