import {
  Assets,
  autoDetectRenderer,
  Container,
  NineSliceSprite,
  Sprite,
  Texture,
  TextureStyle,
} from "pixi.js";
import { pixelsOf } from "./pixels.js";

/** Draws each sprite at its `position`, as a nine-slice if it has a `size`. Gives the canvas's RGBA bytes. */
export default async function draw({ sheetFile, side, sprites }) {
  TextureStyle.defaultOptions.scaleMode = "nearest";
  const renderer = await autoDetectRenderer({ preference: "webgl", width: side, height: side });
  await Assets.load(`/out/${sheetFile}`);
  const children = sprites.map(({ name, position: [x, y], size }) => {
    const options = { texture: Texture.from(name), x, y };
    return size ? new NineSliceSprite({ ...options, width: size[0], height: size[1] }) : new Sprite(options);
  });
  renderer.render(new Container({ children }));
  return Array.from(pixelsOf(renderer.canvas).data);
}
