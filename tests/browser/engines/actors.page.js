// Poses and draws a glTF model with three.js, from the camera that an actor has.

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { pixelsOf } from "./pixels.js";

const COMPASS = ["s", "sw", "w", "nw", "n", "ne", "e", "se"];
const ELEVATION = Math.PI / 6;
const renderer = new THREE.WebGLRenderer({ alpha: true });
const load = (path) => new GLTFLoader().loadAsync(`/out/${path}`);
const nodeNamed = (scene, name) => scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name));

/** Gives a function that draws one frame of an action into RGBA rows, top first, with green down. */
async function stage({ model, hide = [], attach = [], frame: [side], pixelsPerUnit, pivot }) {
  const { scene, animations } = await load(model);
  for (const name of hide) nodeNamed(scene, name).visible = false;
  for (const { model, to, offset = [0, 0, 0], rotationDeg = [0, 0, 0], scale = 1 } of attach) {
    const held = (await load(model)).scene;
    held.position.fromArray(offset);
    held.rotation.fromArray(rotationDeg.map(THREE.MathUtils.degToRad));
    held.scale.setScalar(scale);
    nodeNamed(scene, to).add(held);
  }
  const meshes = scene.getObjectsByProperty("isMesh", true).map((mesh) => {
    const { color, map, side, vertexColors, flatShading, alphaTest } = mesh.material;
    mesh.frustumCulled = false;
    const albedo = new THREE.MeshBasicMaterial({ color, map, side, vertexColors, alphaTest });
    return { mesh, albedo, normal: new THREE.MeshNormalMaterial({ side, flatShading }) };
  });
  const units = side / pixelsPerUnit;
  const [left, top] = pivot.map((fraction) => fraction * units);
  const camera = new THREE.OrthographicCamera(-left, units - left, units - top, -top, -2 * units, 2 * units);
  // Upside down, WebGL's rows and its pattern of samples are those of an image.
  const turned = new THREE.Group().add(scene);
  const world = new THREE.Group().add(turned);
  world.scale.y = -1;
  const target = (colorSpace) => new THREE.WebGLRenderTarget(side, side, { samples: 4, colorSpace });
  const targets = { albedo: target(THREE.SRGBColorSpace), normal: target(THREE.NoColorSpace) };
  const mixer = new THREE.AnimationMixer(scene);

  return ({ animation, frames, loop }, direction, index) => {
    mixer.stopAllAction();
    if (animation !== false) {
      const clip = animations[animation] ?? animations.find(({ name }) => name === animation);
      const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce);
      action.clampWhenFinished = true;
      action.play();
      mixer.setTime((clip.duration * index) / (loop ? frames : frames - 1));
    }
    turned.rotation.set(ELEVATION, (-COMPASS.indexOf(direction) * Math.PI) / 4, 0);
    const draw = (map) => {
      for (const own of meshes) own.mesh.material = own[map];
      const pixels = new Uint8Array(4 * side * side);
      renderer.setRenderTarget(targets[map]);
      renderer.render(world, camera);
      renderer.readRenderTargetPixels(targets[map], 0, 0, side, side, pixels);
      return pixels;
    };
    return { albedo: draw("albedo"), normal: draw("normal") };
  };
}

async function page(name) {
  return pixelsOf(await createImageBitmap(await (await fetch(`/out/${name}`)).blob()));
}

/** Against the atlas: the least overlap of silhouettes, and the mean error of each map where both are solid. */
async function compare(actor, { clips, pages }) {
  const draw = await stage({ ...actor, pivot: Object.values(clips)[0].frames[0].pivot });
  const ours = { albedo: await page(pages[0].albedo.png), normal: await page(pages[0].normal.png) };
  const errors = { albedo: 0, normal: 0 };
  let [overlap, solid] = [1, 0];
  for (const { action, direction, frames } of Object.values(clips)) {
    for (const { index, x, y, w, h } of frames) {
      const theirs = draw(actor.actions[action], direction, index);
      let [both, either] = [0, 0];
      for (let pixel = 0; pixel < w * h; pixel++) {
        const at = 4 * ((y + Math.floor(pixel / w)) * ours.albedo.width + x + (pixel % w));
        const alphas = [ours.albedo.data[at + 3], theirs.albedo[4 * pixel + 3]];
        both += Math.min(...alphas);
        either += Math.max(...alphas);
        if (Math.min(...alphas) < 255) continue;
        solid += 3;
        // Samples that are averaged are no longer of unit length.
        const normal = new THREE.Vector3().fromArray(theirs.normal, 4 * pixel).subScalar(127.5);
        normal
          .setLength(127.5)
          .addScalar(128)
          .clampScalar(0, 255)
          .toArray(theirs.normal, 4 * pixel);
        for (const map in errors) {
          for (const part of [0, 1, 2])
            errors[map] += Math.abs(ours[map].data[at + part] - theirs[map][4 * pixel + part]);
        }
      }
      // A flat model has no silhouette from its side.
      if (either > 255 * 16) overlap = Math.min(overlap, both / either);
    }
  }
  return { overlap, albedo: errors.albedo / solid, normal: errors.normal / solid };
}

/** Seconds for every frame of the atlas, once the shaders are compiled. */
async function time(actor, { clips }) {
  const draw = await stage({ ...actor, pivot: Object.values(clips)[0].frames[0].pivot });
  draw(Object.values(actor.actions)[0], "s", 0);
  const started = performance.now();
  for (const { action, direction, frames } of Object.values(clips)) {
    for (const { index } of frames) draw(actor.actions[action], direction, index);
  }
  return (performance.now() - started) / 1000;
}

export default async function run({ job, actor }) {
  return { compare, time }[job](actor, await (await fetch("/out/a.json")).json());
}
