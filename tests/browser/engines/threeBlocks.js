// Loads a KTX2 or DDS file as a three.js texture: with three's own loader, or here if that lacks the format.

import * as THREE from "three";
import * as ktx from "three/addons/libs/ktx-parse.module.js";
import { ZSTDDecoder } from "three/addons/libs/zstddec.module.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

/** `KTX2Loader` has only 4x4 and 6x6. */
const OTHER_VK_FORMATS = {
  [ktx.VK_FORMAT_ASTC_5x5_UNORM_BLOCK]: { format: THREE.RGBA_ASTC_5x5_Format },
  [ktx.VK_FORMAT_ASTC_5x5_SRGB_BLOCK]: { format: THREE.RGBA_ASTC_5x5_Format, isSrgb: true },
  [ktx.VK_FORMAT_ASTC_8x8_UNORM_BLOCK]: { format: THREE.RGBA_ASTC_8x8_Format },
  [ktx.VK_FORMAT_ASTC_8x8_SRGB_BLOCK]: { format: THREE.RGBA_ASTC_8x8_Format, isSrgb: true },
};
/** Of the formats behind a DX10 header, `DDSLoader` has only BC6H. */
const DXGI_FORMATS = {
  80: { format: THREE.RED_RGTC1_Format, blockBytes: 8 },
  83: { format: THREE.RED_GREEN_RGTC2_Format, blockBytes: 16 },
  98: { format: THREE.RGBA_BPTC_Format, blockBytes: 16 },
  99: { format: THREE.RGBA_BPTC_Format, blockBytes: 16, isSrgb: true },
};
const DDS_WORDS = { height: 3, width: 4, levels: 7, dxgiFormat: 32, blocks: 37 };

const sizeAt = (width, height, level) => ({
  width: Math.max(width >> level, 1),
  height: Math.max(height >> level, 1),
});

function textureOf(mipmaps, { format, isSrgb }) {
  return Object.assign(new THREE.CompressedTexture(mipmaps, mipmaps[0].width, mipmaps[0].height, format), {
    colorSpace: isSrgb ? THREE.SRGBColorSpace : THREE.NoColorSpace,
    minFilter: mipmaps.length > 1 ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter,
    needsUpdate: true,
  });
}

function readDds(file) {
  const header = new Uint32Array(file, 0, DDS_WORDS.blocks);
  const kind = DXGI_FORMATS[header[DDS_WORDS.dxgiFormat]];
  let end = header.byteLength;
  const mipmaps = Array.from({ length: header[DDS_WORDS.levels] }, (_, level) => {
    const { width, height } = sizeAt(header[DDS_WORDS.width], header[DDS_WORDS.height], level);
    const data = new Uint8Array(file, end, Math.ceil(width / 4) * Math.ceil(height / 4) * kind.blockBytes);
    end += data.length;
    return { width, height, data };
  });
  if (end !== file.byteLength) throw new Error("The DDS file goes on after its last level");
  return textureOf(mipmaps, kind);
}

async function readOtherKtx2({ vkFormat, pixelWidth, pixelHeight, levels, supercompressionScheme }) {
  const zstd = supercompressionScheme === ktx.KHR_SUPERCOMPRESSION_ZSTD ? new ZSTDDecoder() : null;
  await zstd?.init();
  const mipmaps = levels.map(({ levelData, uncompressedByteLength }, level) => ({
    ...sizeAt(pixelWidth, pixelHeight, level),
    data: zstd ? zstd.decode(levelData, uncompressedByteLength) : levelData,
  }));
  return textureOf(mipmaps, OTHER_VK_FORMATS[vkFormat]);
}

/** Gives the texture, and whether the file is supercompressed. */
export async function loadBlocks(url, renderer) {
  const file = await (await fetch(url)).arrayBuffer();
  if (url.endsWith(".dds")) return { texture: readDds(file), zstd: false };
  const container = ktx.read(new Uint8Array(file));
  const texture = await (container.vkFormat in OTHER_VK_FORMATS
    ? readOtherKtx2(container)
    : new KTX2Loader().detectSupport(renderer).loadAsync(url));
  return { texture, zstd: container.supercompressionScheme === ktx.KHR_SUPERCOMPRESSION_ZSTD };
}
