import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { BufferAsset, device, ImageAsset, JsonAsset, resources, warnings } from "cc";
import { VfxAtlas } from "../../runtime/cocos/scripts/animation/VfxAtlas.ts";
import { clipOf, install, manifestOf } from "./support/atlases.js";

const filesOf = (stem) => ({ png: `${stem}.png`, webp: `${stem}_webp.webp`, astc: `${stem}_astc.bin` });
const words = (...values) => Buffer.from(new Uint32Array(values).buffer);

/** A square `.astc` file whose blocks are all the byte `fill`. */
function astcFile(side, fill, [across, down] = [4, 4]) {
  const header = [0x13, 0xab, 0xa1, 0x5c, across, down, 1, side, side >> 8, 0, side, side >> 8, 0, 1, 0, 0];
  const blocks = Math.ceil(side / across) * Math.ceil(side / down);
  return Buffer.concat([Buffer.from(header), Buffer.alloc(16 * blocks, fill)]);
}

function mipWrapper(levels) {
  return Buffer.concat([
    Buffer.from("CMIP"),
    words(levels.length, ...levels.map((file) => file.length)),
    ...levels,
  ]);
}

/** An atlas whose one texture, in every format, serves as both albedo and normal map. */
function installPage(astc, fields) {
  resources.entries = resources.entries.filter(([path]) => !path.startsWith("vfx/"));
  const pages = [{ albedo: filesOf("page"), normal: filesOf("page") }];
  return install(manifestOf({ a: clipOf() }, { pages, ...fields }), () => ({
    page: new ImageAsset({ format: "png" }),
    page_webp: new ImageAsset({ format: "webp" }),
    page_astc: new BufferAsset({ bytes: astc }),
  }));
}

const albedoOf = (atlas) => atlas.frames[0].spriteFrame.texture;
const heldAssets = () =>
  resources.entries.filter(([path, asset]) => path.startsWith("vfx/") && asset.refCount !== 0);

beforeEach(() => {
  warnings.length = 0;
  Object.assign(device, { astc: true, webp: true, native: false, webgl: 2 });
});

test("it takes ASTC where the device has it, else WebP, else PNG", async () => {
  for (const [astc, webp, format] of [
    [true, true, 89],
    [false, true, "webp"],
    [false, false, "png"],
  ]) {
    Object.assign(device, { astc, webp });
    const texture = albedoOf(await VfxAtlas.load(installPage(astcFile(256, 1))));
    assert.deepEqual(
      texture.mipmaps.map((level) => level.format),
      [format],
    );
    assert.equal(texture.mipFilter, undefined);
  }
  assert.deepEqual(warnings, []);
});

test("a native build never takes WebP, which it would premultiply", async () => {
  const formatOf = async (astc) => albedoOf(await VfxAtlas.load(installPage(astc))).mipmaps[0].format;
  device.native = true;
  assert.equal(await formatOf(astcFile(256, 1)), 89);
  assert.equal(await formatOf([]), "png");
  device.astc = false;
  assert.equal(await formatOf(astcFile(256, 1)), "png");
});

test("damaged ASTC falls back to the next format, with a warning", async () => {
  const whole = astcFile(256, 1);
  const wrapped = mipWrapper([whole, astcFile(128, 2)]);
  for (const bytes of [
    [],
    Buffer.from("version https://git-lfs"),
    whole.subarray(0, -1),
    wrapped.subarray(0, -1),
    astcFile(256, 1, [6, 6]).subarray(0, -1),
    astcFile(256, 1, [6, 5]),
    astcFile(256, 1, [12, 12]),
    mipWrapper([astcFile(256, 1, [6, 6]), astcFile(128, 2)]),
  ]) {
    warnings.length = 0;
    assert.equal(albedoOf(await VfxAtlas.load(installPage(bytes))).mipmaps[0].format, "webp");
    assert.match(warnings[0], /cannot use page_astc.bin/);
  }
});

test("each block size has its own pixel format, and its levels round up to whole blocks", async () => {
  for (const [side, format, blocksAcross] of [
    [4, 89, [64, 32, 16, 8, 4, 2, 1, 1, 1]],
    [5, 91, [52, 26, 13, 7, 4, 2, 1, 1, 1]],
    [6, 93, [43, 22, 11, 6, 3, 2, 1, 1, 1]],
    [8, 96, [32, 16, 8, 4, 2, 1, 1, 1, 1]],
  ]) {
    const levelsOf = async (...page) =>
      albedoOf(await VfxAtlas.load(installPage(...page))).mipmaps.map((level) => [
        level.format,
        level.width,
        level._data.length,
      ]);
    const files = [256, 128].map((width) => astcFile(width, 1, [side, side]));
    const expected = blocksAcross.map((across, level) => [format, 256 >> level, 16 * across ** 2]);

    assert.deepEqual(await levelsOf(files[0]), [expected[0]]);
    assert.deepEqual(await levelsOf(mipWrapper(files), { mipLevels: 1 }), expected);
  }
  assert.deepEqual(warnings, []);
});

test("the maps of a page may differ in block size", async () => {
  const pages = [{ albedo: { astc: "fine.bin" }, normal: { astc: "coarse.bin" } }];
  const atlas = await VfxAtlas.load(
    install(manifestOf({ a: clipOf() }, { pages }), () => ({
      fine: new BufferAsset({ bytes: astcFile(256, 1, [5, 5]) }),
      coarse: new BufferAsset({ bytes: astcFile(256, 1, [8, 8]) }),
    })),
  );
  const textures = [albedoOf(atlas), atlas.frames[0].material.properties.normalMap];
  assert.deepEqual(
    textures.map((texture) => texture.mipmaps[0].format),
    [91, 96],
  );
});

test("with no format to fall back to, the error names the files and the cure", async () => {
  const { astc, webp } = filesOf("page");
  const loadOnly = (albedo) =>
    VfxAtlas.load(installPage(astcFile(256, 1).subarray(0, -1), { pages: [{ albedo }] }));
  await assert.rejects(loadOnly({ astc }), /Cannot use page_astc.bin.*cut short/);

  Object.assign(device, { astc: false, native: true });
  await assert.rejects(
    loadOnly({ astc }),
    /albedo map .* only as ASTC \(page_astc.bin\), which this device cannot use.*"png"/,
  );
  await assert.rejects(
    loadOnly({ astc, webp }),
    /only as ASTC \(page_astc.bin\) and WebP \(page_webp.webp\)/,
  );
  await assert.rejects(loadOnly({}), /no albedo map as ASTC, WebP or PNG.*"png"/);
  assert.deepEqual(heldAssets(), []);
});

test("a partial mip chain is completed with blank levels, which the effect is told to avoid", async () => {
  const bytes = mipWrapper([astcFile(256, 1), astcFile(128, 2)]);
  const atlas = await VfxAtlas.load(installPage(bytes, { mipLevels: 1 }));
  const { mipmaps, mipFilter } = albedoOf(atlas);
  const { normalMap, lastMipLevel } = atlas.frames[0].material.properties;

  assert.deepEqual([mipFilter, lastMipLevel], ["linear", 1]);
  assert.deepEqual(
    mipmaps.map((level) => level.width),
    [256, 128, 64, 32, 16, 8, 4, 2, 1],
  );
  assert.deepEqual(Buffer.from(mipmaps[1]._data.buffer), Buffer.alloc(128 * 128, 2));
  const lastBlock = (texture) => Buffer.from(texture.mipmaps[8]._data).toString("hex");
  assert.equal(lastBlock(albedoOf(atlas)), "fcfdffffffffffff0000000000000000");
  assert.equal(lastBlock(normalMap), "fcfdffffffffffff80808080ffffffff");
});

test("in WebGL 1, a page whose sides are not powers of two has no mip levels", async () => {
  const bytes = mipWrapper([astcFile(288, 1), astcFile(144, 2)]);
  const mipsIn = async (webgl, side) => {
    device.webgl = webgl;
    const atlas = await VfxAtlas.load(
      installPage(bytes, { mipLevels: 1, textureWidth: side, textureHeight: side }),
    );
    const { mipmaps, mipFilter } = albedoOf(atlas);
    return [mipmaps.length, mipFilter, atlas.frames[0].material.properties.lastMipLevel];
  };
  assert.deepEqual(await mipsIn(1, 288), [1, undefined, 0]);
  assert.deepEqual(await mipsIn(2, 288), [9, "linear", 1]);
  assert.deepEqual(await mipsIn(1, 256), [9, "linear", 1]);
});

test("the frames of a page share a material, and lighting reaches every page", async () => {
  const pages = [{ albedo: { png: "first.png" } }, { albedo: { png: "second.png" } }];
  const manifest = manifestOf(
    { a: clipOf({ startFrame: 60 }) },
    { pages, alpha: "premultiplied", normalY: "down" },
  );
  const atlas = await VfxAtlas.load(
    install(manifest, () => ({ first: new ImageAsset(), second: new ImageAsset() })),
  );
  atlas.setLighting({ ambient: [0.1, 0.2, 0.3], specular: 0, rim: undefined });

  const materials = new Set(atlas.frames.map((frame) => frame.material));
  assert.equal(materials.size, 2);
  for (const { properties } of materials) {
    const { ambient, specular, premultiplied, normalYSign } = properties;
    assert.deepEqual([ambient.z, specular, premultiplied, normalYSign], [0.3, 0, 1, -1]);
    assert.ok(!("rim" in properties));
  }
});

test("an atlas is shared until it is destroyed, which frees all it holds", async () => {
  device.astc = false;
  const name = installPage([]);
  const [atlas, same] = await Promise.all([VfxAtlas.load(name), VfxAtlas.load(name)]);
  assert.equal(atlas, same);

  atlas.destroy();
  atlas.destroy();
  const { spriteFrame, material } = atlas.frames[0];
  assert.deepEqual(
    [spriteFrame.isValid, material.isValid, spriteFrame.texture.isValid],
    [false, false, false],
  );
  assert.deepEqual(heldAssets(), []);
  assert.notEqual(await VfxAtlas.load(name), atlas);
});

test("a failed load names the file, holds nothing, and can be tried again", async () => {
  device.astc = false;
  const name = installPage([]);
  resources.getInfoWithPath(`vfx/${name}`, JsonAsset).asset.json.pages[0].emissive = { png: "late.png" };
  await assert.rejects(VfxAtlas.load(name), /Cannot load resources\/vfx\/late/);
  assert.deepEqual(heldAssets(), []);

  resources.entries.push(["vfx/late", new ImageAsset()]);
  assert.deepEqual((await VfxAtlas.load(name)).clipNames, ["a"]);
});
