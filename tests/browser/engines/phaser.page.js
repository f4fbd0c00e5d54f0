import * as Phaser from "phaser";
import { discOf, pixelsOf } from "./pixels.js";

/** Resolves to a scene with each sheet loaded under its file's name, in a game that steps only when told. */
function sceneWith(sheets, side) {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        for (const [file, sheet] of sheets) this.load.atlas(file, `/out/${sheet.meta.image}`, `/out/${file}`);
      },
      create() {
        this.game.loop.stop();
        resolve(this);
      },
    };
    new Phaser.Game({ type: Phaser.WEBGL, width: side, height: side, audio: { noAudio: true }, scene });
  });
}

/** Plays each clip at `position`. Gives the disc on show after each of its `steps`, in milliseconds. */
export default async function play({ sheetFile, side, position, steps }) {
  const fetchSheet = async (file) => [file, await (await fetch(`/out/${file}`)).json()];
  const first = await fetchSheet(sheetFile);
  const sheets = [first, ...(await Promise.all(first[1].meta.related_multi_packs.map(fetchSheet)))];
  const scene = await sceneWith(sheets, side);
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
    sprite.setScale(1 / first[1].meta.scale);
    seen[clip] = steps[clip].map((milliseconds) => {
      scene.game.step((now += milliseconds), milliseconds);
      return discOf(pixelsOf(scene.game.canvas));
    });
    sprite.destroy();
  }
  return seen;
}
