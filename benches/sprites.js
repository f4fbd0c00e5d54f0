// Prints the sprite tables of `docs/performance.md`: page area beside maxrects-packer, and CPU time beside
// free-tex-packer-core.
//
//     node benches/sprites.js [area | time [COUNT...]]
//
// The peer is timed on the first COUNT of sprites only. VFXBAKE_TREES names a folder that keeps them between runs.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pageAreas, rectangles } from "../tests/browser/support/pageAreas.js";
import { BINARY, DATA, Project, REPOSITORY } from "../tests/browser/support/project.js";
import { median } from "./median.js";
import { spriteTree } from "./spriteTree.js";

const ROUNDS = 3;
const COUNTS = [5000, 500, 50_000];
const SETS = [
  ["mixed", 20],
  ["bars", 60],
  ["icons", 80],
  ["nearly equal", 100],
  ["mixed", 120],
  ["small and a few large", 200],
];
const PEER = "free-tex-packer-core";
/** A peer that takes longer than this runs in one round only. */
const SLOW_SECONDS = 20;

const grouped = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** In one piece, so that the test runner's lines cannot land inside it. */
function printTable(head, rows) {
  const [first, ...rest] = [head, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(["", first, `${"|---".repeat(head.length)}|`, ...rest, ""].join("\n"));
}

async function area(t) {
  const textures = join(DATA, "textures");
  const images = readdirSync(textures, { recursive: true }).filter((path) => path.endsWith(".png"));
  const filesOf = (paths) =>
    Object.fromEntries(paths.map((path) => [`art/${path}`, readFileSync(join(textures, path))]));
  const reference = [
    ["Reference textures", filesOf(images)],
    ["Reference sequences", filesOf(images.filter((path) => path.startsWith("seq_")))],
  ];
  const sets = [
    ...reference.flatMap(([name, files]) => [
      [name, files],
      [`${name}, trimmed`, files, { trim: true }],
    ]),
    ...SETS.map(([kind, count]) => [`Seeded, ${kind}`, rectangles(kind, count)]),
  ];
  const rows = [];
  for (const [name, files, options] of sets) {
    const { count, cells, ours, peer } = await pageAreas(t, files, options);
    rows.push([name, count, grouped(peer), grouped(ours), percent(ours / peer), percent(cells / ours)]);
  }
  printTable(["Set", "Sprites", "maxrects-packer, px", "vfxbake, px", "Of the peer's", "Filled"], rows);
}

/** User and system time, by GNU time. */
function cpuSeconds(...command) {
  const options = { encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] };
  const { status, stderr, error } = spawnSync("time", ["-f", "%U %S", ...command], options);
  assert.equal(status, 0, error ? `GNU time is needed: ${error.message}` : stderr);
  const [user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return user + system;
}

function hasPeer() {
  try {
    return Boolean(createRequire(import.meta.url).resolve(PEER));
  } catch {
    console.log(`\nSkipping ${PEER}. To time it too: npm install --no-save ${PEER}@0.3.9`);
    return false;
  }
}

function time(t, counts) {
  const project = new Project();
  t.after(() => project.remove());
  const trees = counts.map((count) => spriteTree(process.env.VFXBAKE_TREES ?? project.path("trees"), count));
  const [out, cache] = [project.path("out"), project.path("cache")];
  const pack = (tree) =>
    cpuSeconds(BINARY, "pack", tree, "--out", join(out, "a.png"), "--cache", cache, "--quiet");
  const coldAndWarm = (tree) => {
    for (const folder of [out, cache]) rmSync(folder, { recursive: true, force: true });
    return { cold: pack(tree), warm: pack(tree) };
  };
  const peerScript = join(REPOSITORY, "benches/freeTexPacker.js");

  const [rounds, peerRounds, withPeer] = [[], [], hasPeer()];
  while (rounds.length < ROUNDS) {
    if (withPeer && !(peerRounds[0] > SLOW_SECONDS))
      peerRounds.push(cpuSeconds(process.execPath, peerScript, trees[0], project.path("peer")));
    rounds.push(trees.map(coldAndWarm));
  }

  const rowOf = (count) => {
    const runs = rounds.map((round) => round[counts.indexOf(count)]);
    const [cold, share] = [(run) => run.cold, (run) => run.warm / run.cold].map((of) => median(runs.map(of)));
    const peer = withPeer && count === counts[0] && median(peerRounds);
    const beside = peer ? [`${peer.toFixed(2)} s`, `${(peer / cold).toFixed(1)}x`] : ["", ""];
    return [grouped(count), `${cold.toFixed(2)} s`, percent(share), ...beside];
  };
  const head = ["Sprites", "vfxbake, cold", "Unchanged, of cold", PEER, "Speed"];
  printTable(head, counts.toSorted((a, b) => a - b).map(rowOf));
  if (withPeer) console.log(`${PEER} ran in ${peerRounds.length} of ${ROUNDS} rounds.`);
}

const [part, ...words] = process.argv.slice(2);
const counts = words.length ? words.map(Number) : COUNTS;
assert.ok([undefined, "area", "time"].includes(part), "the parts are `area` and `time`");
assert.ok(
  counts.every((count) => Number.isInteger(count) && count > 0),
  "a count is a whole number above 0",
);
if (part !== "time") test("page area", area);
if (part !== "area") test("CPU time", (t) => time(t, counts));
