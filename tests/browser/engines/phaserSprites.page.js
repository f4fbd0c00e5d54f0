import { sceneWithSheets } from "./phaserScene.js";
import { pixelsOf } from "./pixels.js";

/** Draws each sprite at its `position`, as a nine-slice if it has a `size`. Gives the canvas's RGBA bytes. */
export default async function draw({ sheetFile, side, sprites }) {
  const { scene, sheets } = await sceneWithSheets(sheetFile, side, { pixelArt: true });
  for (const { name, position, size } of sprites) {
    const [key] = sheets.find(([, { frames }]) => name in frames);
    if (size) scene.add.nineslice(...position, key, name, ...size);
    else scene.add.image(...position, key, name);
  }
  scene.game.step(0, 0);
  return Array.from(pixelsOf(scene.game.canvas).data);
}
