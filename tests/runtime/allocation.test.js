import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const V8_FLAGS = [
  "--expose-gc",
  // Room enough that no collection comes unasked.
  "--min-semi-space-size=64",
  // No compiler or collector threads, so that a busy machine gives the same result.
  "--single-threaded",
  // Other engines may not optimise a short-lived object away, so V8 must not either.
  "--no-turbo-escape",
];

const support = (name) => new URL(`support/${name}`, import.meta.url);
const words = [
  ...V8_FLAGS,
  "--import",
  support("register.js").href,
  fileURLToPath(support("measureUpdates.js")),
];

for (const [atlas, flags] of Object.entries({
  "a plain atlas": [],
  "one with a motion map": ["--motion"],
  "a scaled one with a motion map": ["--motion", "--scaled"],
})) {
  const printed = execFileSync(process.execPath, [...words, ...flags], { encoding: "utf8" });
  const { control, ...scenarios } = JSON.parse(printed);

  test(`100,000 updates allocate nothing, on ${atlas}`, () => {
    assert.deepEqual(scenarios, {
      loops: 0,
      turningActors: 0,
      actorsAskedAgain: 0,
      eventsAndBones: 0,
      pooledCasts: 0,
      followingSigils: 0,
    });
  });

  test(`the measurement catches one empty object in 100,000 updates, on ${atlas}`, (t) => {
    t.diagnostic(`${control} bytes`);
    assert.ok(control > 0);
  });
}
