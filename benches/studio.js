// Prints the studio's table of `docs/performance.md`: how soon a project of 5,000 sprites opens in Chromium, and the
// frame times while its list scrolls.

/* global document, requestAnimationFrame */

import { test } from "node:test";
import { launchChromium, openPage } from "../tests/browser/support/chromium.js";
import { Project } from "../tests/browser/support/project.js";
import { median } from "./median.js";
import { spriteTree } from "./spriteTree.js";

const ROUNDS = 5;
const SPRITES = 5000;
const SCROLLED_FRAMES = 180;
/** In pixels a frame. A wheel brings in one row at a time, and a drag of the scroll bar replaces them all. */
const SPEEDS = { "with the wheel": 40, "by the scroll bar": 1200 };

/** Runs in the page. Gives the milliseconds from each frame to the next. */
async function scroll({ speed, frames }) {
  const [list, times] = [document.getElementById("scroller"), []];
  for (let frame = 0; frame <= frames; frame++) {
    list.scrollTop = frame * speed;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, i) => time - times[i]);
}

/** Each round has a new server with no cache, and a new page. */
async function round(t, browser, project) {
  const page = await openPage(t, browser, { viewport: { width: 1920, height: 1080 } });
  const began = performance.now();
  const { url } = await project.start("studio", "--port", "0", "--backend", "cpu", "--no-cache");
  await page.goto(url);
  const figures = {};
  for (const [name, selector] of [
    ["From the command to the list", "#rows li"],
    ["From the command to a full stage", '#stage[aria-busy="false"]'],
  ]) {
    await page.waitForFunction((selector) => document.querySelector(selector), selector);
    figures[name] = performance.now() - began;
  }
  for (const [how, speed] of Object.entries(SPEEDS)) {
    const times = (await page.evaluate(scroll, { speed, frames: SCROLLED_FRAMES })).sort((a, b) => a - b);
    figures[`A frame while scrolling ${how}, median`] = median(times);
    figures[`A frame while scrolling ${how}, 95th percentile`] = times[Math.floor(0.95 * times.length)];
  }
  await page.close();
  await project.stop();
  return figures;
}

test("a project of many sprites", async (t) => {
  const recipe = { name: "a", sprites: [{ from: String(SPRITES) }], atlas: { maxPages: 16 } };
  const project = new Project({ "vfxbake.json": JSON.stringify(recipe) });
  t.after(() => project.remove());
  spriteTree(project.folder, SPRITES);
  const browser = await launchChromium({ webgl: false });

  const rounds = [];
  try {
    while (rounds.length < ROUNDS) rounds.push(await round(t, browser, project));
  } finally {
    // Last, as each round's page is closed by an earlier hook.
    t.after(() => browser.close());
  }
  const rows = Object.keys(rounds[0]).map(
    (name) => `| ${name} | ${median(rounds.map((figures) => figures[name])).toFixed(0)} ms |`,
  );
  console.log([`| ${SPRITES.toLocaleString("en")} sprites | Wall time |`, "|---|---|", ...rows].join("\n"));
});
