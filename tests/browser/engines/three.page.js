import * as THREE from "three";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { difference } from "./pixels.js";

const renderer = new THREE.WebGLRenderer();
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
const ktx2Loader = new KTX2Loader().detectSupport(renderer);
const target = (side) => new THREE.WebGLRenderTarget(side, side, { colorSpace: THREE.SRGBColorSpace });

/** sRGB bytes of a texture blended, in linear light, over black. */
function draw(map, side) {
  const material = new THREE.MeshBasicMaterial({ map, transparent: true });
  const pixels = new Uint8Array(4 * side * side);
  renderer.setRenderTarget(target(side));
  renderer.render(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material), camera);
  renderer.readRenderTargetPixels(renderer.getRenderTarget(), 0, 0, side, side, pixels);
  return pixels;
}

/** What the eye sees from afar: each square's light, averaged. */
function shrink(pixels, side, factor) {
  const sums = Array.from({ length: (side / factor) ** 2 }, () => new THREE.Color(0));
  const color = new THREE.Color();
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y] = [pixel % side, pixel / side].map((place) => Math.floor(place / factor));
    color.fromArray(pixels, 4 * pixel).multiplyScalar(1 / 255);
    sums[(y * side) / factor + x].add(color.convertSRGBToLinear());
  }
  const means = sums.map((sum) => sum.multiplyScalar(factor ** -2).convertLinearToSRGB());
  return means.flatMap(({ r, g, b }) => [r, g, b, 1].map((part) => Math.round(255 * part)));
}

/** Compares STEM.ktx2 with STEM.png, at full size and at each of `mipLevels` halvings. */
export default async function compare({ stem, isColor, mipLevels }) {
  const ktx2 = await ktx2Loader.loadAsync(`/out/${stem}.ktx2`);
  const png = await new THREE.TextureLoader().loadAsync(`/out/${stem}.png`);
  // Compressed rows cannot be flipped, so neither is. The KTX2 must say its own colour space.
  Object.assign(png, { flipY: false, colorSpace: isColor ? THREE.SRGBColorSpace : THREE.NoColorSpace });
  const side = png.image.width;
  const expected = draw(png, side);

  const differences = Array.from({ length: mipLevels + 1 }, (_, level) =>
    difference(draw(ktx2, side >> level), shrink(expected, side, 1 << level)),
  );
  png.colorSpace = isColor ? THREE.NoColorSpace : THREE.SRGBColorSpace;
  png.needsUpdate = true;
  return { levels: ktx2.mipmaps.length, differences, inWrongSpace: difference(draw(png, side), expected) };
}
