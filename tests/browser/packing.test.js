// Pages are no larger than another packer's. `benches/sprites.js` has more sets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pageAreas, rectangles } from "./support/pageAreas.js";

for (const [kind, count] of [
  ["mixed", 20],
  ["bars", 24],
]) {
  test(`${count} rectangles, ${kind}, take no more than maxrects-packer's best page`, async (t) => {
    const areas = await pageAreas(t, rectangles(kind, count));
    assert.equal(areas.count, count);
    assert.ok(areas.cells <= areas.ours && areas.ours <= areas.peer, JSON.stringify(areas));
  });
}
