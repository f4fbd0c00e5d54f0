// Prints the bytes that 100,000 updates allocate. `allocation.test.js` runs it with the flags it needs.

import { GCProfiler, getHeapStatistics } from "node:v8";
import { director, Director, Node, UIOpacity, Vec3 } from "cc";
import { SpriteAtlasRenderer } from "../../../runtime/cocos/scripts/animation/SpriteAtlasRenderer.ts";
import { SkillVfxPlayer } from "../../../runtime/cocos/scripts/combat/SkillVfxPlayer.ts";
import { actorClips, atlasOf, atlasWithMaps, clipOf, EIGHT_DIRECTIONS, rendererFor } from "./atlases.js";

const SPRITES = 1000;
const TICKS = 100;
const ROUNDS = 12;
const CARRY_ON = { restart: false };
const HEADINGS = Array.from({ length: TICKS }, (_, tick) => ({ x: Math.cos(tick), y: Math.sin(tick) }));
const BLENDS = process.argv.includes("--motion");
const TIP = new Vec3();

const markedFrames = Array.from({ length: 8 }, (_, index) => ({
  x: 32 * index,
  y: 0,
  w: 32,
  h: 32,
  bones: { tip: [index / 3, -0.5, index] },
  ...(index % 4 === 0 && { events: ["step", "dust"] }),
}));
const clips = {
  // From one page on to the next.
  skill_1_bolt: clipOf({ startFrame: BLENDS ? 60 : 0, motionScale: 0.1 }),
  sigil_2_ward: clipOf({ motionScale: 0.1 }),
  ...actorClips("orc", "walk", EIGHT_DIRECTIONS, { loop: true, motionScale: 0.1 }),
  ...actorClips("orc", "run", EIGHT_DIRECTIONS, { loop: true, motionScale: 0.1, frames: markedFrames }),
};
// Its sizes are then fractions, which V8 might box.
const fields = process.argv.includes("--scaled") ? { scale: 0.3 } : {};
const atlas = await (BLENDS ? atlasWithMaps(["albedo", "motion"], clips, fields) : atlasOf(clips, fields));
const sprites = Array.from({ length: SPRITES }, () => rendererFor(atlas));
const player = Object.assign(new Node().addComponent(SkillVfxPlayer), { poolSize: SPRITES });
player.bind(atlas);

// Half of the sigils keep behind their hosts, and half are drawn under another node.
const [crowd, ground] = [new Node(), new Node()];
const sigils = Array.from({ length: SPRITES }, (_, index) => {
  const host = new Node();
  crowd.addChild(host);
  host.setPosition(index / 3, 0.5, 0);
  host.angle = index;
  host.addComponent(UIOpacity).opacity = 100;
  player.attachSigil(2, host, index % 2 ? { order: -1 } : { parent: ground });
  return (index % 2 ? crowd.children.at(-2) : ground.children.at(-1)).children[0].getComponent(
    SpriteAtlasRenderer,
  );
});

let asksAgain = false;
let draws = false;
let readsBones = false;
let heard = 0;

function started(start) {
  sprites.forEach(start);
  return sprites;
}

function castAll() {
  for (let count = 0; count < SPRITES; count++) player.onSkillCasted({ skillId: 1 });
  const renderers = player.node.children.map((node) => node.getComponent(SpriteAtlasRenderer));
  // Slow enough to be playing for nine ticks in ten.
  for (const renderer of renderers) renderer.speed = 1 / 3;
  return renderers;
}

function runUpdates(renderers, ticks) {
  for (let tick = 0; tick < ticks; tick++) {
    for (let index = 0; index < renderers.length; index++) {
      renderers[index].face(HEADINGS[tick]);
      if (asksAgain) renderers[index].playAction("orc", "walk", CARRY_ON);
      renderers[index].update(1 / 60);
      if (readsBones && !renderers[index].bone("tip", TIP)) throw new Error("There is no bone to measure");
    }
    if (draws) director.emit(Director.EVENT_BEFORE_DRAW);
  }
}

function heapGrowth(renderers, ticks) {
  globalThis.gc();
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  runUpdates(renderers, ticks);
  const growth = getHeapStatistics().used_heap_size - before;
  if (profiler.stop().statistics.length > 0) throw new Error("A collection would hide what was allocated");
  return growth;
}

const allocating = { onComplete: () => (globalThis.litter = {}) };
const listening = { onEvent: () => heard++ };
const scenarios = {
  loops: () => started((sprite) => sprite.play("skill_1_bolt", { loop: true })),
  turningActors: () => started((sprite) => sprite.playAction("orc", "walk")),
  actorsAskedAgain: () => {
    asksAgain = true;
    return sprites;
  },
  eventsAndBones: () => {
    readsBones = true;
    return started((sprite) => sprite.playAction("orc", "run", listening));
  },
  pooledCasts: castAll,
  followingSigils: () => {
    draws = true;
    return sigils;
  },
  control: () =>
    started((sprite, index) => sprite.play("skill_1_bolt", index === 0 ? allocating : undefined)),
};

// V8 boxes fractions until it has optimised a function, and allocates as it compiles one. What the code
// itself allocates is in every round, so the least round counts.
const least = {};
let overhead = Infinity;
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, prepare] of Object.entries(scenarios)) {
    asksAgain = draws = readsBones = false;
    least[name] = Math.min(least[name] ?? Infinity, heapGrowth(prepare(), TICKS));
  }
  // Reading the heap's size allocates too.
  overhead = Math.min(overhead, heapGrowth(sprites, 0));
}
if (heard === 0) throw new Error("There were no events to measure");
for (const name of Object.keys(least)) least[name] -= overhead;
console.log(JSON.stringify(least));
