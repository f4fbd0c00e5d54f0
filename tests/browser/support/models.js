// Real models, from the reference data. A test that cannot have them fails.

import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DATA, Project } from "./project.js";

const MODELS = join(DATA, "models");

/** The Knight without the seven things that it carries, and with a sword in each hand. */
export const KNIGHT = {
  model: "models/kaykit/Knight.glb",
  hide: [
    "1H_Sword_Offhand",
    "1H_Sword",
    "2H_Sword",
    "Badge_Shield",
    "Rectangle_Shield",
    "Round_Shield",
    "Spike_Shield",
  ],
  attach: ["handslot.r", "handslot.l"].map((to) => ({ model: "models/kaykit/sword_1handed.gltf", to })),
};

/**
 * A project with one actor. Both its recipe and a page of its output find the models under `models/`.
 * @param {import("node:test").TestContext} test
 */
export function projectWith(test, actor, settings) {
  const recipe = { name: "a", formats: ["png"], ...settings, actors: { a: actor } };
  const project = new Project({ "vfxbake.json": JSON.stringify(recipe) });
  test.after(() => project.remove());
  mkdirSync(project.path("out"));
  for (const link of ["models", "out/models"]) symlinkSync(realpathSync(MODELS), project.path(link));
  return project;
}
