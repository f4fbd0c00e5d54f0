// A baked page on the stage, with its frames outlined.

import * as api from "../api.js";
import { select, state, update, watch } from "../state.js";
import { contains, outline } from "./marks.js";

/** @type {{id: string, image?: ImageBitmap, failure?: string}} The page that was last asked for. */
let loaded = { id: "" };

/** A picture is shown only under the outlines of its own bake and page. */
const wantedId = () => JSON.stringify([state.atlas?.revision, state.atlas?.target, state.page, state.map]);

export function startAtlasScene() {
  watch(["tab", "atlas", "page", "map", "online"], loadPage);
}

/** @returns {string | undefined} Why the page is not on the stage. */
export const pageFailure = () => (loaded.id === wantedId() ? loaded.failure : undefined);

export async function loadPage() {
  const maps = state.atlas?.manifest.pages[state.page];
  if (!maps || state.tab !== "atlas" || (loaded.id === wantedId() && !loaded.failure)) return;
  if (!maps[state.map]) return update({ map: Object.keys(maps)[0] });
  loaded.image?.close();
  const request = (loaded = { id: wantedId() });
  try {
    const blob = await api.page({ page: state.page, map: state.map, target: state.atlas.target });
    const image = await createImageBitmap(blob);
    if (request === loaded) loaded.image = image;
  } catch ({ message }) {
    if (request === loaded) loaded.failure = message;
  }
  update({ arrivals: state.arrivals + 1 });
}

/** @type {import("./stage.js").SceneMaker} */
export function atlasScene(zoomFor) {
  const { id, image } = loaded;
  if (!image || id !== wantedId()) return null;
  const size = [image.width, image.height];
  zoomFor(size, [0, 0]);
  const cells = Object.entries(state.atlas.manifest.clips).flatMap(([clip, { frames }]) =>
    frames.filter(({ page }) => page === state.page).map((frame) => ({ ...frame, clip })),
  );
  const cellAt = (point) => cells.find(({ x, y, w, h }) => contains([x, y, w, h], point));
  const selected = new Set(state.row?.names);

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
      for (const cell of cells) if (selected.has(cell.clip)) mark(cell, "accent");
    },
    describe(point) {
      const cell = cellAt(point);
      return cell && `${cell.clip} · frame ${cell.index + 1} · ${cell.w}×${cell.h} at ${cell.x}, ${cell.y}`;
    },
    pick(point) {
      const cell = cellAt(point);
      const row = cell && state.rows.findLast(({ names }) => names.includes(cell.clip));
      if (row) select(row.id);
    },
  };
}
