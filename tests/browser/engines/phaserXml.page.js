import { sceneWith } from "./phaserScene.js";

/** Gives each Starling file's page and frames, as Phaser reads them. */
export default async function read({ files }) {
  const fetchRoot = async (file) =>
    new DOMParser().parseFromString(await (await fetch(`/out/${file}`)).text(), "text/xml").documentElement;
  const roots = await Promise.all(files.map(fetchRoot));
  const images = roots.map((root) => root.getAttribute("imagePath"));
  const scene = await sceneWith((load) =>
    files.forEach((file, page) => load.atlasXML(file, `/out/${images[page]}`, `/out/${file}`)),
  );
  return files.map((file, page) => {
    const entryOf = (element) => {
      const name = element.getAttribute("name");
      const numbers = (...keys) => keys.flatMap((key) => element.getAttribute(key) ?? []).map(Number);
      const frame = scene.textures.get(file).frames[name];
      return {
        name,
        rect: [frame.cutX, frame.cutY, frame.cutWidth, frame.cutHeight],
        offset: [frame.x, frame.y],
        sourceSize: [frame.realWidth, frame.realHeight],
        // Phaser drops the sign of the first pair, and ignores the second.
        frameXY: numbers("frameX", "frameY"),
        pivot: numbers("pivotX", "pivotY"),
      };
    };
    const { width, height } = scene.textures.get(file).source[0];
    return { image: images[page], size: [width, height], frames: Array.from(roots[page].children, entryOf) };
  });
}
