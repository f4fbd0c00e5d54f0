//! A lossless WebP (VP8L, RFC 9649) encoder. It keeps the colour of fully transparent pixels.
//!
//! The existing libraries either give files larger than the PNG, or take longer over a page than the rest of its bake.
//! This encoder picks one predictor and one colour transform for each tile (`transform.rs`), finds LZ77 matches in one
//! greedy pass (`symbols.rs`), and Huffman-codes the result (`bits.rs`). Each band has codes of its own.

mod bits;
mod symbols;
mod transform;

use std::ops::Range;

use self::bits::Bits;
use self::transform::{TILE_BITS, Transformed};
use super::bands;
use crate::base::raster::{Image, OPAQUE, Pixel};
use crate::files::cache::Cache;

/// Each side must be at most 16384.
pub(crate) fn encode(image: &Image) -> Vec<u8> {
    encode_page(image, &Cache::default())
}

pub(super) fn encode_page(image: &Image, cache: &Cache) -> Vec<u8> {
    riff(&still(image, cache))
}

/// The `VP8L` chunk of an image.
pub(super) fn still(image: &Image, cache: &Cache) -> Vec<u8> {
    const SIGNATURE: u32 = 0x2f;
    const PREDICTOR: u32 = 0;
    const COLOR: u32 = 1;
    let [width, height] = image.size.to_array();
    let has_alpha = image.pixels.iter().any(|&pixel| pixel < OPAQUE);
    let mut bits = Bits::default();
    // The header. Its last field is the version.
    bits.put_all(&[(SIGNATURE, 8), (width - 1, 14), (height - 1, 14), (has_alpha.into(), 1), (0, 3)]);

    let bands = bands::compress_each(image, "webp", cache, |rows| {
        let Transformed { predictors, mixes, residuals } = transform::apply(image, rows);
        let [predictors, mixes] = [predictors, mixes].map(|tiles| bytemuck::pod_collect_to_vec(&tiles));
        let [codes, tokens] = symbols::code(&residuals, width);
        [predictors, mixes, codes, tokens]
    });
    let write_tiles = |bits: &mut Bits, tiles: &[Pixel]| {
        bits.put_all(&symbols::COLOR_CACHE);
        symbols::code(tiles, width.div_ceil(1 << TILE_BITS)).iter().for_each(|record| bits.append(record));
    };
    for (transform, record) in [(PREDICTOR, 0), (COLOR, 1)] {
        // A transform is present; its type; its tile size. Its data follows as an image with a pixel per tile.
        bits.put_all(&[(1, 1), (transform, 2), (TILE_BITS - 2, 3)]);
        let bytes = Vec::from_iter(bands.iter().flat_map(|band| &band[record]).copied());
        write_tiles(&mut bits, &bytemuck::pod_collect_to_vec(&bytes));
    }
    // No more transforms.
    bits.put(0, 1);
    bits.put_all(&symbols::COLOR_CACHE);
    // Whether there are several sets of Huffman codes. If so, an image says which one each tile has.
    bits.put((bands.len() > 1).into(), 1);
    if bands.len() > 1 {
        bits.put(TILE_BITS - 2, 3);
        write_tiles(&mut bits, &band_numbers(image));
    }
    // Every band's codes come before the first one's tokens.
    [2, 3].into_iter().for_each(|record| bands.iter().for_each(|band| bits.append(&band[record])));
    chunk(b"VP8L", &bits.finish())
}

/// A pixel for each tile. The low byte of its band's number is in green, and the high one in red.
fn band_numbers(image: &Image) -> Vec<Pixel> {
    const _: () = assert!(bands::ROW_STEP == 1 << TILE_BITS);
    let tiles = |(number, rows): (u16, Range<u32>)| {
        let count = [image.size.width, rows.len() as u32].map(|side| side.div_ceil(bands::ROW_STEP) as usize);
        std::iter::repeat_n(Pixel::from(number.swap_bytes()), count[0] * count[1])
    };
    (0..).zip(bands::rows_of(image)).flat_map(tiles).collect()
}

pub(super) fn riff(chunks: &[u8]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WEBP", chunks].concat())
}

/// A RIFF chunk: name, length and payload, padded to an even size.
pub(super) fn chunk(name: &[u8; 4], payload: &[u8]) -> Vec<u8> {
    [name, &(payload.len() as u32).to_le_bytes(), payload, &[0][..payload.len() % 2]].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::base::raster::{Image, Size};
    use crate::testing::{random_image, seeded};

    fn survives(image: &Image) -> bool {
        image::load_from_memory(&super::encode(image)).unwrap().into_rgba8().as_raw() == image.bytes()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn another_decoder_gets_every_byte_back(width in 1..70u32, height in 1..70u32, seed: u64) {
            prop_assert!(survives(&random_image(Size::new(width, height), seed)));
        }
    }

    #[test]
    fn long_runs_and_far_matches_survive() {
        let mut image = Image::filled(Size::new(1100, 1100), 0);
        let patch = random_image(Size::new(1100, 20), 1).pixels;
        for row in [0, 200, 500, 1080] {
            image.pixels[row * 1100..][..patch.len()].copy_from_slice(&patch);
        }
        assert!(survives(&image));
    }

    #[test]
    fn the_seams_between_bands_survive() {
        (0..6).for_each(|seed| assert!(survives(&random_image(Size::new(1031, 1031), seed)), "{seed}"));
    }
}
