// The engine's own parser is not public, and native builds do not have it.

import type { MapName } from "./manifest";

const ASTC_MAGIC = 0x5ca1ab13;
/** `CMIP`, Cocos's wrapper: a level count, each level's size, then a whole `.astc` file for each. */
const MIP_WRAPPER_MAGIC = 0x50494d43;
const HEADER_BYTES = 16;
const BLOCK_SIDES = [4, 5, 6, 8] as const;
const BLOCK_BYTES = 16;
/** Opens an ASTC block of one colour, at any block size. Four 16-bit channels follow. */
const CONSTANT_BLOCK = [0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];
const BLANK: Record<MapName, number[]> = {
  albedo: [0, 0, 0, 0, 0, 0, 0, 0],
  normal: [128, 128, 128, 128, 255, 255, 255, 255],
  emissive: [0, 0, 0, 0, 0, 0, 255, 255],
  motion: [128, 128, 128, 128, 0, 0, 255, 255],
  positive: [0, 0, 0, 0, 0, 0, 0, 0],
  negative: [0, 0, 0, 0, 0, 0, 0, 0],
};

export type BlockSide = (typeof BLOCK_SIDES)[number];

export interface AstcLevel {
  readonly blockSide: BlockSide;
  readonly width: number;
  readonly height: number;
  /** In a buffer of its own, as native builds ignore a view's offset. */
  readonly blocks: Uint8Array;
}

/** The one level of an `.astc` file, or a whole mip chain, largest first. Throws if it is damaged. */
export function readAstcLevels(file: ArrayBuffer, map: MapName): AstcLevel[] {
  const view = new DataView(file);
  if (view.getUint32(0, true) !== MIP_WRAPPER_MAGIC) return [readLevel(view)];

  const count = view.getUint32(4, true);
  const levels: AstcLevel[] = [];
  let start = 8 + 4 * count;
  do {
    const size = view.getUint32(8 + 4 * levels.length, true);
    levels.push(readLevel(new DataView(file, start, size)));
    start += size;
  } while (levels.length < count);

  const { blockSide, width, height } = levels[0];
  if (levels.some((level) => level.blockSide !== blockSide))
    throw new Error("Its levels differ in block size");

  // The engine allocates levels down to one pixel regardless, and left as zeros they decode to magenta.
  // The effect stops short of them, but only as exactly as it can predict the GPU's choice of level.
  for (let level = count; Math.max(width, height) >> level > 0; level++) {
    levels.push(blankLevel(blockSide, Math.max(width >> level, 1), Math.max(height >> level, 1), map));
  }
  return levels;
}

function readLevel(astc: DataView): AstcLevel {
  if (astc.getUint32(0, true) !== ASTC_MAGIC) throw new Error("It is not ASTC");
  const [across, down] = [astc.getUint8(4), astc.getUint8(5)];
  const blockSide = BLOCK_SIDES.find((side) => side === across && side === down);
  if (!blockSide) throw new Error(`Its blocks are ${across}x${down}, which vfxbake does not write`);
  const width = astc.getUint32(7, true) & 0xffffff;
  const height = astc.getUint32(10, true) & 0xffffff;
  const size = sizeOfBlocks(blockSide, width, height);
  if (astc.byteLength < HEADER_BYTES + size) throw new Error("It is cut short");
  const blocks = new Uint8Array(astc.buffer, astc.byteOffset + HEADER_BYTES, size).slice();
  return { blockSide, width, height, blocks };
}

function blankLevel(blockSide: BlockSide, width: number, height: number, map: MapName): AstcLevel {
  const block = new Uint8Array(CONSTANT_BLOCK.concat(BLANK[map]));
  const blocks = new Uint8Array(sizeOfBlocks(blockSide, width, height));
  for (let at = 0; at < blocks.length; at += BLOCK_BYTES) blocks.set(block, at);
  return { blockSide, width, height, blocks };
}

function sizeOfBlocks(blockSide: BlockSide, width: number, height: number): number {
  return Math.ceil(width / blockSide) * Math.ceil(height / blockSide) * BLOCK_BYTES;
}
