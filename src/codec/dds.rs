//! DirectDraw Surface with the DX10 extension: a magic number, `DDS_HEADER`, `DDS_HEADER_DXT10`, and each mip level.

use std::borrow::Cow;

use super::block::{Codec, Compressed, Container};
use crate::base::maps::Alpha;
use crate::base::raster::{ColorSpace, Size};

const HEADER_WORDS: usize = 37;
// The positions of the words that are not zero.
const MAGIC: usize = 0;
const HEADER_SIZE: usize = 1;
const FLAGS: usize = 2;
const HEIGHT: usize = 3;
const WIDTH: usize = 4;
const FIRST_LEVEL_BYTES: usize = 5;
const LEVELS: usize = 7;
/// Three words: its size, a flag that says that a four-character code follows, and that code.
const PIXEL_FORMAT: usize = 19;
const CAPS: usize = 27;
const DXGI_FORMAT: usize = 32;
const DIMENSION: usize = 33;
const ARRAY_SIZE: usize = 35;
const ALPHA_MODE: usize = 36;

/// `DDSD_` caps, height, width, pixel format, mip map count and linear size.
const VALID_FIELDS: u32 = 0x1 | 0x2 | 0x4 | 0x1000 | 0x2_0000 | 0x8_0000;
const DDSCAPS_TEXTURE: u32 = 0x1000;
/// `DDSCAPS_COMPLEX` and `DDSCAPS_MIPMAP`.
const HAS_LEVELS: u32 = 0x8 | 0x40_0000;
const TEXTURE_2D: u32 = 3;

pub(super) struct Dds;

impl Container for Dds {
    fn holds_mip_levels(&self) -> bool {
        true
    }

    fn write(&self, image @ &Compressed { codec, size, alpha, ref levels, .. }: &Compressed) -> Vec<u8> {
        let mut header = [0; HEADER_WORDS];
        for (word, value) in [
            (MAGIC, u32::from_le_bytes(*b"DDS ")),
            (HEADER_SIZE, 124),
            (FLAGS, VALID_FIELDS),
            (HEIGHT, size.height),
            (WIDTH, size.width),
            (FIRST_LEVEL_BYTES, levels[0].len() as u32),
            (LEVELS, levels.len() as u32),
            (PIXEL_FORMAT, 32),
            (PIXEL_FORMAT + 1, 4),
            (PIXEL_FORMAT + 2, u32::from_le_bytes(*b"DX10")),
            (CAPS, DDSCAPS_TEXTURE | if levels.len() > 1 { HAS_LEVELS } else { 0 }),
            (DXGI_FORMAT, codec.numbers(image.decoded_as()).dxgi.expect("it is a codec of Direct3D")),
            (DIMENSION, TEXTURE_2D),
            (ARRAY_SIZE, 1),
            // 2 is premultiplied. Straight alpha is left as unknown, as old loaders refuse anything but 0.
            (ALPHA_MODE, if alpha == Alpha::Straight { 0 } else { 2 }),
        ] {
            header[word] = value;
        }
        [header.map(u32::to_le_bytes).as_flattened(), &levels.concat()].concat()
    }

    fn level<'a>(&self, file: &'a [u8], codec: Codec, size: Size, level: u32) -> Option<Cow<'a, [u8]>> {
        let (header, blocks) = file.split_at_checked(4 * HEADER_WORDS)?;
        let word = |at: usize| u32::from_le_bytes(header.as_chunks().0[at]);
        let is_ours = header.starts_with(b"DDS ")
            && [ColorSpace::Srgb, ColorSpace::Linear]
                .iter()
                .any(|&space| codec.numbers(space).dxgi == Some(word(DXGI_FORMAT)))
            && Size::new(word(WIDTH), word(HEIGHT)) == size
            && level < word(LEVELS);
        let start = is_ours.then(|| (0..level).map(|larger| codec.bytes_in(size.at_level(larger))).sum())?;
        blocks.get(start..).map(Cow::Borrowed)
    }
}
