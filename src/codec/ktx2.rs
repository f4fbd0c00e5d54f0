//! KTX 2.0 around ASTC 4x4 blocks, with no supercompression.

use super::astc::{self, Block};
use crate::base::maps::Alpha;
use crate::base::raster::{ColorSpace, Image, Size};

const IDENTIFIER: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
const VK_FORMAT_UNORM: u32 = 157;
const VK_FORMAT_SRGB: u32 = 158;
/// Where the index of levels starts, and the size of an entry.
const INDEX: usize = 80;
const INDEX_ENTRY: usize = 24;
/// Sorted by key. The writer has no version, so that an upgrade alone changes no file.
const METADATA: [&str; 2] = ["KTXorientation\0rd\0", "KTXwriter\0vfxbake\0"];

/// `levels` start with the largest.
pub(crate) fn encode(size: Size, levels: &[Vec<Block>], space: ColorSpace, alpha: Alpha) -> Vec<u8> {
    let (descriptor, mut metadata) = (descriptor(space, alpha), Vec::new());
    for pair in METADATA {
        metadata.extend((pair.len() as u32).to_le_bytes().into_iter().chain(pair.bytes()));
        metadata.resize(metadata.len().next_multiple_of(4), 0);
    }
    let descriptor_start = INDEX + INDEX_ENTRY * levels.len();
    let metadata_start = descriptor_start + descriptor.len();
    let data_start = (metadata_start + metadata.len()).next_multiple_of(size_of::<Block>());

    let format = if space == ColorSpace::Srgb { VK_FORMAT_SRGB } else { VK_FORMAT_UNORM };
    let (type_size, depth, layers, faces, supercompression) = (1, 0, 0, 1, 0);
    let header = [
        format,
        type_size,
        size.width,
        size.height,
        depth,
        layers,
        faces,
        levels.len() as u32,
        supercompression,
    ];
    let sections = [descriptor_start, descriptor.len(), metadata_start, metadata.len()].map(|at| at as u32);
    let mut file = IDENTIFIER.to_vec();
    file.extend(header.into_iter().chain(sections).flat_map(u32::to_le_bytes));
    file.resize(INDEX, 0);
    // The smallest level is stored first.
    let bytes = |levels: &[Vec<Block>]| levels.iter().map(|blocks| size_of_val(&blocks[..])).sum::<usize>();
    for level in 0..levels.len() {
        let (start, length) = (data_start + bytes(&levels[level + 1..]), bytes(&levels[level..=level]));
        file.extend([start, length, length].into_iter().flat_map(|word| (word as u64).to_le_bytes()));
    }
    file.extend([descriptor, metadata].concat());
    file.resize(data_start, 0);
    levels.iter().rev().for_each(|blocks| file.extend_from_slice(blocks.as_flattened()));
    file
}

/// A basic block of the Khronos data format, after its total size.
fn descriptor(space: ColorSpace, alpha: Alpha) -> Vec<u8> {
    const MODEL_ASTC: u8 = 162;
    const PRIMARIES_BT709: u8 = 1;
    let transfer = if space == ColorSpace::Srgb { 2 } else { 1 };
    let (total_size, vendor_and_type, version_and_size) = ([44, 0, 0, 0], [0; 4], [2, 0, 40, 0]);
    let color = [MODEL_ASTC, PRIMARIES_BT709, transfer, u8::from(alpha == Alpha::Premultiplied)];
    let (last_texel, plane_bytes) = ([3, 3, 0, 0], [[16, 0, 0, 0], [0; 4]]);
    let sample_of_128_bits = [[0, 0, 127, 0], [0; 4], [0; 4], [255; 4]];
    let start = [total_size, vendor_and_type, version_and_size, color, last_texel];
    [&start[..], &plane_bytes, &sample_of_128_bits].concat().into_flattened()
}

/// The largest level. `None` unless it is ASTC 4x4 of this size.
pub(crate) fn decode(bytes: &[u8], size: Size) -> Option<Image> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let is_ours = bytes.starts_with(IDENTIFIER)
        && [VK_FORMAT_UNORM, VK_FORMAT_SRGB].contains(&word(12)?)
        && [word(20)?, word(24)?] == size.to_array();
    astc::decode(bytes.get(word(INDEX)? as usize..).filter(|_| is_ours)?, size)
}
