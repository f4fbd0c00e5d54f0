// Prints the actor table of `docs/performance.md`: the Knight's frames, beside three.js on SwiftShader.

import { test } from "node:test";
import { openModule } from "../tests/browser/engines/site.js";
import { launchChromium } from "../tests/browser/support/chromium.js";
import { KNIGHT, projectWith } from "../tests/browser/support/models.js";
import { median } from "./median.js";

const ROUNDS = 5;
const ANIMATIONS = ["Idle", "Walking_A", "Dualwield_Melee_Attack_Slice", "Hit_A", "Death_A"];
const FRAMES = ANIMATIONS.length * 8 * 8;

test("the Knight", async (t) => {
  const browser = await launchChromium();
  const actions = Object.fromEntries(ANIMATIONS.map((animation) => [animation, { animation, frames: 8 }]));
  const actor = { ...KNIGHT, frame: [128, 128], pixelsPerUnit: 23, actions };
  // three.js dilates nothing, so neither does the first bake.
  const variants = [
    ["vfxbake, 1 thread", 0, {}],
    ["The same, with dilation", 8, {}],
    ["With dilation, a shadow and occlusion", 8, { shadow: true, occlusion: true }],
  ];
  const projects = variants.map(([, dilate, more]) =>
    projectWith(t, { ...actor, ...more }, { maps: ["albedo", "normal"], atlas: { dilate, trim: true } }),
  );
  const bake = async (project) =>
    (await project.run("bake", "--backend", "cpu", "--threads", "1", "--no-cache")).stages.frames;
  await bake(projects[0]);
  const run = await openModule(t, browser, projects[0], "actors");
  t.after(() => browser.close());

  const rounds = [];
  while (rounds.length < ROUNDS) {
    rounds.push([await run({ job: "time", actor })]);
    for (const project of projects) rounds.at(-1).push(await bake(project));
  }
  console.log(`| ${FRAMES} frames | Wall time a frame | Speed |\n|---|---|---|`);
  ["three.js, all cores", ...variants.map(([name]) => name)].forEach((name, which) => {
    const [time, ratio] = [(round) => round[which], (round) => round[0] / round[which]].map((of) =>
      median(rounds.map(of)),
    );
    console.log(`| ${name} | ${((1000 * time) / FRAMES).toFixed(2)} ms | ${ratio.toFixed(1)}x |`);
  });
});
