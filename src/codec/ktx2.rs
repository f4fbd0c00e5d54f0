//! KTX 2.0 around blocks, which may be supercompressed with Zstandard.
//!
//! A file is a header, an index of the mip levels, a data format descriptor, key-value metadata, and the levels.

use std::borrow::Cow;

use super::block::{Codec, Compressed, Container};
use crate::base::maps::Alpha;
use crate::base::raster::{ColorSpace, Size};

const IDENTIFIER: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
/// Where the index of levels starts, and the size of an entry.
const INDEX: usize = 80;
const INDEX_ENTRY: usize = 24;
/// The number of its scheme of supercompression, and the highest level that the library has.
const ZSTANDARD: u32 = 2;
const ZSTANDARD_LEVEL: i32 = 4;
/// Sorted by key. The writer has no version, so that an upgrade alone changes no file.
const METADATA: [&str; 2] = ["KTXorientation\0rd\0", "KTXwriter\0vfxbake\0"];

pub(super) struct Ktx2;

impl Container for Ktx2 {
    fn holds_mip_levels(&self) -> bool {
        true
    }

    fn takes_zstd(&self) -> bool {
        true
    }

    fn write(&self, image: &Compressed) -> Vec<u8> {
        write(image)
    }

    fn level<'a>(&self, file: &'a [u8], codec: Codec, size: Size, level: u32) -> Option<Cow<'a, [u8]>> {
        let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?));
        let (vk_format, width, height, levels) = (word(12)?, word(20)?, word(24)?, word(40)?);
        let is_ours = file.starts_with(IDENTIFIER)
            && [ColorSpace::Srgb, ColorSpace::Linear]
                .iter()
                .any(|&space| codec.numbers(space).vulkan == vk_format)
            && Size::new(width, height) == size;
        let entry = Some(INDEX + INDEX_ENTRY * level as usize).filter(|_| is_ours && level < levels)?;
        let stored = file.get(word(entry)? as usize..)?.get(..word(entry + 8)? as usize)?;
        match word(44)? {
            0 => Some(stored.into()),
            ZSTANDARD => {
                zrip::decompress_with_limit(stored, codec.bytes_in(size.at_level(level))).ok().map(Cow::Owned)
            }
            _ => None,
        }
    }
}

fn write(image @ Compressed { codec, size, levels, zstd, .. }: &Compressed) -> Vec<u8> {
    let stored = Vec::from_iter(levels.iter().map(|blocks| match zstd {
        true => Cow::Owned(zrip::compress(blocks, ZSTANDARD_LEVEL).expect("the level is valid")),
        false => Cow::Borrowed(&blocks[..]),
    }));
    let (descriptor, mut metadata) = (descriptor(image), Vec::new());
    for pair in METADATA {
        metadata.extend((pair.len() as u32).to_le_bytes().into_iter().chain(pair.bytes()));
        metadata.resize(metadata.len().next_multiple_of(4), 0);
    }
    let descriptor_start = INDEX + INDEX_ENTRY * levels.len();
    let metadata_start = descriptor_start + descriptor.len();
    let data_start =
        (metadata_start + metadata.len()).next_multiple_of(if *zstd { 1 } else { codec.block_bytes() });

    let format = codec.numbers(image.decoded_as()).vulkan;
    let (type_size, depth, layers, faces, supercompression) = (1, 0, 0, 1, if *zstd { ZSTANDARD } else { 0 });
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
    for (level, blocks) in levels.iter().enumerate() {
        let start = data_start + stored[level + 1..].iter().map(|bytes| bytes.len()).sum::<usize>();
        file.extend(
            [start, stored[level].len(), blocks.len()]
                .into_iter()
                .flat_map(|word| (word as u64).to_le_bytes()),
        );
    }
    file.extend([descriptor, metadata].concat());
    file.resize(data_start, 0);
    stored.iter().rev().for_each(|bytes| file.extend_from_slice(bytes));
    file
}

/// A basic block of the Khronos data format, after its total size.
fn descriptor(image @ &Compressed { codec, space, alpha, .. }: &Compressed) -> Vec<u8> {
    const PRIMARIES_BT709: u8 = 1;
    const TRANSFER_UNSPECIFIED: u8 = 0;
    const TRANSFER_LINEAR: u8 = 1;
    const TRANSFER_SRGB: u8 = 2;
    let transfer = match (space, image.decoded_as()) {
        (_, ColorSpace::Srgb) => TRANSFER_SRGB,
        (ColorSpace::Srgb, _) => TRANSFER_UNSPECIFIED,
        _ => TRANSFER_LINEAR,
    };
    // A sample spans the whole block, but in BC5 there is one for each channel.
    let samples = if codec.channels() == 2 { 2 } else { 1 };
    let (total_size, vendor_and_type, version_and_size) =
        ([28 + 16 * samples, 0, 0, 0], [0; 4], [2, 0, 24 + 16 * samples, 0]);
    let color =
        [codec.numbers(space).color_model, PRIMARIES_BT709, transfer, u8::from(alpha != Alpha::Straight)];
    let ([width, height], bytes) =
        (codec.footprint().to_array().map(|side| side as u8), codec.block_bytes() as u8);
    let (last_texel, plane_bytes) = ([width - 1, height - 1, 0, 0], [[bytes, 0, 0, 0], [0; 4]]);
    // Its first bit, its length less one and its channel; its position; and its range.
    let sample = |channel| [[64 * channel, 0, 8 * bytes / samples - 1, channel], [0; 4], [0; 4], [255; 4]];
    let start = [total_size, vendor_and_type, version_and_size, color, last_texel];
    [&start[..], &plane_bytes, &Vec::from_iter((0..samples).flat_map(sample))].concat().into_flattened()
}
