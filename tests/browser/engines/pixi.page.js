import { AnimatedSprite, Assets, autoDetectRenderer, Container, Texture } from "pixi.js";
import { discOf, pixelsOf } from "./pixels.js";

/** Plays each clip at `position`. Gives the disc on show after each of its `steps`, in milliseconds. */
export default async function play({ sheetFile, side, position, steps }) {
  const renderer = await autoDetectRenderer({ preference: "webgl", width: side, height: side });
  const first = await Assets.load(`/out/${sheetFile}`);
  const pages = [first, ...first.linkedSheets].map((sheet) => sheet.data);
  const frames = Object.assign({}, ...pages.map((page) => page.frames));

  const seen = {};
  for (const [clip, names] of pages.flatMap((page) => Object.entries(page.animations ?? {}))) {
    // By name, as `sheet.animations` has holes where a clip goes on to another page.
    const timed = names.map((name) => ({ texture: Texture.from(name), time: frames[name].duration }));
    const sprite = new AnimatedSprite({ textures: timed, autoUpdate: false });
    sprite.position.set(...position);
    sprite.play();
    const stage = new Container({ children: [sprite] });
    seen[clip] = steps[clip].map((milliseconds) => {
      sprite.update({ deltaTime: (milliseconds * 60) / 1000, deltaMS: milliseconds });
      renderer.render(stage);
      return discOf(pixelsOf(renderer.canvas));
    });
  }
  return seen;
}
