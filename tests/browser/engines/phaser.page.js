import { sceneWithSheets } from "./phaserScene.js";
import { discOf, pixelsOf } from "./pixels.js";

/** Plays each clip at `position`. Gives the disc on show after each of its `steps`, in milliseconds. */
export default async function play({ sheetFile, side, position, steps }) {
  const { scene, sheets } = await sceneWithSheets(sheetFile, side);
  const frameNamed = (frame) => {
    const [key, sheet] = sheets.find(([, { frames }]) => frame in frames);
    return { key, frame, duration: sheet.frames[frame].duration };
  };

  const seen = {};
  let now = 0;
  for (const [clip, names] of sheets.flatMap(([, sheet]) => Object.entries(sheet.animations ?? {}))) {
    scene.anims.create({ key: clip, frames: names.map(frameNamed) });
    const sprite = scene.add.sprite(...position).play(clip);
    // Phaser does not read `meta.scale`.
    sprite.setScale(1 / sheets[0][1].meta.scale);
    seen[clip] = steps[clip].map((milliseconds) => {
      scene.game.step((now += milliseconds), milliseconds);
      return discOf(pixelsOf(scene.game.canvas));
    });
    sprite.destroy();
  }
  return seen;
}
