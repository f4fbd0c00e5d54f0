// three.js draws each real model in the same poses and from the same camera as the baker does.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openModule } from "./engines/site.js";
import { launchChromium } from "./support/chromium.js";
import { KNIGHT, projectWith } from "./support/models.js";

const LEAST_OVERLAP = 0.97;
/** Of 255. Where several faces share a pixel, the two shade them at different points. */
const MEAN_ERROR = 4;
const AT_REST = [false];
const ASKEW = { offset: [0.1, 0.2, -0.1], rotationDeg: [30, 50, 70], scale: 0.8 };

/** The model, pixels to a unit, its animations, and the rest of the actor. */
const CASES = [
  ["godot/player.glb", 30, ["run", "jump"]],
  [
    "kaykit/Knight.glb",
    36,
    ["Walking_A", "Death_A"],
    { ...KNIGHT, attach: [KNIGHT.attach[0], { ...KNIGHT.attach[1], ...ASKEW }] },
  ],
  ["kaykit/Skeleton_Staff.gltf", 70, AT_REST],
  ["kaykit/sword_1handed.gltf", 90, AT_REST],
  ["kenney-arena/character-soldier.glb", 100, ["walk", "die"]],
  ["kenney-platformer/character.glb", 110, ["walk", "jump"]],
  ["khronos/AnimatedMorphCube.glb", 50, [0]],
  ["khronos/Fox.glb", 0.9, ["Run", "Survey"]],
  ["khronos/InterpolationTest.glb", 12, [0, 1, 2, 3, 4, 5, 6, 7, 8], { directions: 1 }],
  ["khronos/NegativeScaleTest.glb", 14, AT_REST],
  ["khronos/RiggedFigure.glb", 100, [0]],
  ["khronos/SimpleSkin.gltf", 60, [0], { directions: 1 }],
  ["quaternius/Dragon.gltf", 30, ["Fast_Flying", "Death"]],
  ["quaternius/Orc.gltf", 26, ["Walk", "Weapon"]],
];

const browser = await launchChromium();
after(() => browser.close());

for (const [model, pixelsPerUnit, animations, rest] of CASES) {
  test(`three.js draws ${model} as it is baked`, async (t) => {
    const action = (animation, number) => ({
      animation,
      frames: animation === false ? 1 : 4 - (number % 2),
      loop: number % 2 === 1,
    });
    const actions = Object.fromEntries(
      animations.map((animation, number) => [`n${number}`, action(animation, number)]),
    );
    const actor = { model: `models/${model}`, frame: [192, 192], pixelsPerUnit, actions, ...rest };
    const project = projectWith(t, actor, { normalY: "down" });
    const { problems } = await project.run("bake", "--backend", "cpu");
    // Few models glow, but without an emissive map the light of those that do would be in the albedo.
    assert.deepEqual(
      problems.filter(({ code }) => code !== "blank-map"),
      [],
    );

    const run = await openModule(t, browser, project, "actors");
    const { overlap, albedo, normal } = await run({ job: "compare", actor });
    const figures = `least overlap ${overlap.toFixed(4)}; mean error ${albedo.toFixed(2)} albedo, ${normal.toFixed(2)} normal`;
    t.diagnostic(figures);
    assert.ok(overlap >= LEAST_OVERLAP && albedo <= MEAN_ERROR && normal <= MEAN_ERROR, figures);
  });
}
