import * as THREE from "three";
import { difference } from "./pixels.js";
import { loadBlocks } from "./threeBlocks.js";

const renderer = new THREE.WebGLRenderer();
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);

/** The bytes, in `colorSpace`, of a texture blended in linear light over black. */
function draw(map, { width, height }, colorSpace) {
  const material = new THREE.MeshBasicMaterial({ map, transparent: true });
  const target = new THREE.WebGLRenderTarget(width, height, { colorSpace });
  const pixels = new Uint8Array(4 * width * height);
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material), camera);
  renderer.readRenderTargetPixels(target, 0, 0, width, height, pixels);
  target.dispose();
  if (renderer.getContext().getError()) throw new Error("WebGL refused a call");
  return pixels;
}

/** What the eye sees from afar: each square's light, averaged. Data is averaged as it is stored. */
function shrink(pixels, { width, height }, factor, isColor) {
  const sums = Array.from({ length: (width * height) / factor ** 2 }, () => new THREE.Color(0));
  const color = new THREE.Color();
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [x, y] = [pixel % width, pixel / width].map((place) => Math.floor(place / factor));
    color.fromArray(pixels, 4 * pixel).multiplyScalar(1 / 255);
    sums[(y * width) / factor + x].add(isColor ? color.convertSRGBToLinear() : color);
  }
  return sums.flatMap((sum) => {
    const { r, g, b } = isColor
      ? sum.multiplyScalar(factor ** -2).convertLinearToSRGB()
      : sum.multiplyScalar(factor ** -2);
    return [r, g, b, 1].map((part) => Math.round(255 * part));
  });
}

/**
 * Compares STEM.ENDING with STEM.png in their first `channels`, at full size and at each of `halvings`.
 * Also says what the file holds, with its format as three.js names it.
 */
export default async function compare({ stem, ending, isColor, channels, halvings }) {
  const { texture, zstd } = await loadBlocks(`/out/${stem}.${ending}`, renderer);
  const png = await new THREE.TextureLoader().loadAsync(`/out/${stem}.png`);
  const spaces = [THREE.SRGBColorSpace, THREE.NoColorSpace];
  const [space, wrongSpace] = isColor ? spaces : spaces.reverse();
  // Compressed rows cannot be flipped, so neither is. The compressed file must say its own colour space.
  Object.assign(png, { flipY: false, colorSpace: space });
  const expected = draw(png, png.image, space);

  const psnrs = Array.from({ length: halvings + 1 }, (_, level) => {
    const actual = draw(texture, texture.mipmaps[level], space);
    return difference(actual, shrink(expected, png.image, 1 << level, isColor), channels).psnr;
  });
  const mistaken = (settings) => {
    const wrong = Object.assign(png.clone(), settings);
    return difference(draw(wrong, png.image, space), expected, channels).psnr;
  };
  return {
    format: Object.keys(THREE).find((name) => name.endsWith("_Format") && THREE[name] === texture.format),
    levels: texture.mipmaps.length,
    zstd,
    psnrs,
    inWrongSpace: mistaken({ colorSpace: wrongSpace }),
    upsideDown: mistaken({ flipY: true }),
  };
}
