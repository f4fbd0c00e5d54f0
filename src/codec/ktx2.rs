//! KTX 2.0 around blocks, with no supercompression.
//!
//! A file is a header, an index of the mip levels, a data format descriptor, key-value metadata, and the levels.

use super::block::{Codec, Compressed, Container};
use crate::base::maps::Alpha;
use crate::base::raster::{ColorSpace, Size};

const IDENTIFIER: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
/// Where the index of levels starts, and the size of an entry.
const INDEX: usize = 80;
const INDEX_ENTRY: usize = 24;
/// Sorted by key. The writer has no version, so that an upgrade alone changes no file.
const METADATA: [&str; 2] = ["KTXorientation\0rd\0", "KTXwriter\0vfxbake\0"];

pub(super) struct Ktx2;

impl Container for Ktx2 {
    fn holds_mip_levels(&self) -> bool {
        true
    }

    fn write(&self, image: &Compressed) -> Vec<u8> {
        write(image)
    }

    fn level<'a>(&self, file: &'a [u8], codec: Codec, size: Size, level: u32) -> Option<&'a [u8]> {
        let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?));
        let (vk_format, width, height, levels) = (word(12)?, word(20)?, word(24)?, word(40)?);
        let is_ours = file.starts_with(IDENTIFIER)
            && [ColorSpace::Srgb, ColorSpace::Linear]
                .iter()
                .any(|&space| codec.khronos_names(space).vk_format == vk_format)
            && Size::new(width, height) == size;
        file.get(word(INDEX + INDEX_ENTRY * level as usize)? as usize..).filter(|_| is_ours && level < levels)
    }
}

fn write(image @ Compressed { codec, size, levels, .. }: &Compressed) -> Vec<u8> {
    let (descriptor, mut metadata) = (descriptor(image), Vec::new());
    for pair in METADATA {
        metadata.extend((pair.len() as u32).to_le_bytes().into_iter().chain(pair.bytes()));
        metadata.resize(metadata.len().next_multiple_of(4), 0);
    }
    let descriptor_start = INDEX + INDEX_ENTRY * levels.len();
    let metadata_start = descriptor_start + descriptor.len();
    let data_start = (metadata_start + metadata.len()).next_multiple_of(codec.block_bytes());

    let format = codec.khronos_names(decoded_as(image)).vk_format;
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
    let bytes = |levels: &[Vec<u8>]| levels.iter().map(Vec::len).sum::<usize>();
    for level in 0..levels.len() {
        let (start, length) = (data_start + bytes(&levels[level + 1..]), bytes(&levels[level..=level]));
        file.extend([start, length, length].into_iter().flat_map(|word| (word as u64).to_le_bytes()));
    }
    file.extend([descriptor, metadata].concat());
    file.resize(data_start, 0);
    levels.iter().rev().for_each(|blocks| file.extend_from_slice(blocks));
    file
}

/// How a GPU is told to read the blocks. Decoding sRGB bytes that were multiplied as bytes would turn a half into 0.216,
/// so those are handed over as they are.
fn decoded_as(image: &Compressed) -> ColorSpace {
    if image.alpha == Alpha::Premultiplied { ColorSpace::Linear } else { image.space }
}

/// A basic block of the Khronos data format, after its total size.
fn descriptor(image @ &Compressed { codec, space, alpha, .. }: &Compressed) -> Vec<u8> {
    const PRIMARIES_BT709: u8 = 1;
    const TRANSFER_UNSPECIFIED: u8 = 0;
    const TRANSFER_LINEAR: u8 = 1;
    const TRANSFER_SRGB: u8 = 2;
    let transfer = match (space, decoded_as(image)) {
        (_, ColorSpace::Srgb) => TRANSFER_SRGB,
        (ColorSpace::Srgb, _) => TRANSFER_UNSPECIFIED,
        _ => TRANSFER_LINEAR,
    };
    let (total_size, vendor_and_type, version_and_size) = ([44, 0, 0, 0], [0; 4], [2, 0, 40, 0]);
    let color = [
        codec.khronos_names(space).color_model,
        PRIMARIES_BT709,
        transfer,
        u8::from(alpha != Alpha::Straight),
    ];
    let ([width, height], bytes) =
        (codec.footprint().to_array().map(|side| side as u8), codec.block_bytes() as u8);
    let (last_texel, plane_bytes) = ([width - 1, height - 1, 0, 0], [[bytes, 0, 0, 0], [0; 4]]);
    // One sample spans the block: its first bit and its length less one, its position, and its range.
    let sample = [[0, 0, 8 * bytes - 1, 0], [0; 4], [0; 4], [255; 4]];
    let start = [total_size, vendor_and_type, version_and_size, color, last_texel];
    [&start[..], &plane_bytes, &sample].concat().into_flattened()
}
