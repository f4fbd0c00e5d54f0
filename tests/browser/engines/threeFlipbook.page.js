import * as THREE from "three";
import { GROUND } from "./contactSheet.js";
import { FlipbookReference, worstOf } from "./flipbookReference.js";

const renderer = new THREE.WebGLRenderer();

/** Plays a clip with `loadFlipbook` from the module `source`, and compares it with the reference. */
export default async function compare({ source, name, clip, positions, mistake, ...scene }) {
  const { loadFlipbook } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const manifest = await (await fetch(`/out/${name}.json`)).json();
  const { mesh, seek } = await loadFlipbook("/out", name, clip);
  const { light, ambient, toLight } = mesh.material.uniforms;
  toLight.value.fromArray(scene.toLight);
  mesh.matrixAutoUpdate = false;
  mesh.matrix.fromArray(
    new DOMMatrix(scene.transform).scale(...manifest.clips[clip].frames[0].sourceSize).toFloat32Array(),
  );
  mesh.matrixWorldNeedsUpdate = true;

  const { side } = scene;
  const lighting = { light: light.value.r, ambient: ambient.value.r, linear: true };
  const reference = await FlipbookReference.load("/out", manifest, clip, { ...scene, ...lighting });
  const camera = new THREE.OrthographicCamera(-side / 2, side / 2, side / 2, -side / 2, -1, 1);
  const target = new THREE.WebGLRenderTarget(side, side, { colorSpace: THREE.SRGBColorSpace });
  renderer.setRenderTarget(target);
  const world = Object.assign(new THREE.Scene(), {
    background: new THREE.Color(`rgb(${GROUND.join()})`),
  }).add(mesh);

  const differenceAt = (position) => {
    seek(position / manifest.clips[clip].fps);
    renderer.render(world, camera);
    const rows = new Uint8Array(4 * side * side);
    renderer.readRenderTargetPixels(target, 0, 0, side, side, rows);
    const topFirst = rows.map((_, at) => rows[at + 4 * side * (side - 1 - 2 * Math.floor(at / (4 * side)))]);
    return reference.compare(topFirst, position, mistake);
  };
  return worstOf(positions.map(differenceAt));
}
