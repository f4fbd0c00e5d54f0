import * as Phaser from "phaser";

/** Resolves to a scene that has what `queue` asks of its loader, in a game that steps only when told. */
export function sceneWith(queue, config) {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        queue(this.load);
      },
      create() {
        this.game.loop.stop();
        resolve(this);
      },
    };
    new Phaser.Game({ type: Phaser.WEBGL, audio: { noAudio: true }, scene, ...config });
  });
}

/** Loads a `texturepacker` sheet and its other pages, each under its file's name. `sheets` has `[file, sheet]`. */
export async function sceneWithSheets(sheetFile, side, config) {
  const fetchSheet = async (file) => [file, await (await fetch(`/out/${file}`)).json()];
  const first = await fetchSheet(sheetFile);
  const sheets = [first, ...(await Promise.all((first[1].meta.related_multi_packs ?? []).map(fetchSheet)))];
  const queue = (load) =>
    sheets.forEach(([file, { meta }]) => load.atlas(file, `/out/${meta.image}`, `/out/${file}`));
  return { scene: await sceneWith(queue, { width: side, height: side, ...config }), sheets };
}
