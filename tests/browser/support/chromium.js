// A real browser. A test that cannot have one fails.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";

/** Far beyond any honest wait. It only turns a hang into a failure that names what was awaited. */
export const PATIENCE_MS = 120_000;

/**
 * Debian's Chromium, or the one that `CHROMIUM` names. SwiftShader gives it WebGL2 with no GPU, but slows
 * every page.
 */
export function launchChromium({ webgl = true } = {}) {
  const graphics = webgl ? ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] : ["--disable-gpu"];
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: [...graphics, "--force-color-profile=srgb"],
  });
}

/**
 * A page that closes with the test, and fails it on an uncaught exception.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(test, browser, options) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const exceptions = [];
  page.on("pageerror", (error) => exceptions.push(error.stack));
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(exceptions, [], "the page threw");
  });
  return page;
}
