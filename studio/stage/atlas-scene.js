// A baked page on the stage, with its frames outlined.

import * as api from "../api.js";
import { select, state, update, watch } from "../state.js";
import { contains, outline } from "./marks.js";

/** @type {ImageBitmap | null} */
let image = null;
let newestLoad = 0;

export function startAtlasScene() {
  watch(["tab", "atlas", "page", "map"], loadPage);
}

async function loadPage() {
  const load = ++newestLoad;
  const maps = state.atlas?.manifest.pages[state.page];
  if (maps && !maps[state.map]) return update({ map: Object.keys(maps)[0] });
  let loaded = null;
  try {
    if (maps && state.tab === "atlas")
      loaded = await createImageBitmap(await api.page(state.page, state.map));
  } catch ({ message }) {
    update({ notice: { text: `The page did not load: ${message}`, failed: true } });
  }
  if (load !== newestLoad) return;
  image?.close();
  image = loaded;
  update({ arrivals: state.arrivals + 1 });
}

/** @returns {import("./stage.js").Scene | null} */
export function atlasScene() {
  if (!image || !state.atlas) return null;
  const size = [image.width, image.height];
  const cells = Object.entries(state.atlas.manifest.clips).flatMap(([name, { frames }]) =>
    frames.filter(({ page }) => page === state.page).map((frame) => ({ name, ...frame })),
  );
  const cellAt = (point) => cells.find(({ x, y, w, h }) => contains([x, y, w, h], point));
  const holds = (row, { name }) => row?.clips.some((clip) => clip.name === name);

  return {
    size,
    draw(context, camera, ground) {
      const area = camera.toScreen([0, 0, ...size]);
      context.fillStyle = ground;
      context.fillRect(...area);
      context.drawImage(image, ...area);
      outline(context, area, "line");
      const mark = ({ x, y, w, h }, color) => outline(context, camera.toScreen([x, y, w, h]), color);
      if (state.showCells) for (const cell of cells) mark(cell, "cell");
      for (const cell of cells) if (holds(state.row, cell)) mark(cell, "accent");
    },
    describe(point) {
      const cell = cellAt(point);
      return cell && `${cell.name} · frame ${cell.index + 1} · ${cell.w}×${cell.h} at ${cell.x}, ${cell.y}`;
    },
    pick(point) {
      const cell = cellAt(point);
      const row = cell && state.rows.find((row) => holds(row, cell));
      if (row) select(row.id);
    },
  };
}
