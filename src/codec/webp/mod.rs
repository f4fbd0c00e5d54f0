//! A lossless WebP (VP8L, RFC 9649) encoder. It keeps the colour of fully transparent pixels.
//!
//! The existing libraries either give files larger than the PNG, or take longer over a page than the rest of its bake.
//! This encoder picks one predictor and one colour transform for each tile (`transform.rs`), finds LZ77 matches in one
//! greedy pass (`symbols.rs`), and Huffman-codes the result (`bits.rs`).

mod bits;
mod symbols;
mod transform;

use self::bits::Bits;
use self::transform::{TILE_BITS, Transformed};
use crate::base::raster::{Image, OPAQUE};

/// Each side must be at most 16384.
pub(crate) fn encode(image: &Image) -> Vec<u8> {
    riff(&still(image))
}

/// The `VP8L` chunk of an image.
pub(super) fn still(image: &Image) -> Vec<u8> {
    const SIGNATURE: u32 = 0x2f;
    const PREDICTOR: u32 = 0;
    const COLOR: u32 = 1;
    let [width, height] = image.size.to_array();
    let has_alpha = image.pixels.iter().any(|&pixel| pixel < OPAQUE);
    let mut bits = Bits::default();
    // The header. Its last field is the version.
    bits.put_all(&[(SIGNATURE, 8), (width - 1, 14), (height - 1, 14), (has_alpha.into(), 1), (0, 3)]);

    let Transformed { predictors, mixes, residuals } = transform::apply(image);
    for (transform, tiles) in [(PREDICTOR, predictors), (COLOR, mixes)] {
        // A transform is present; its type; its tile size. Its data follows as an image with a pixel per tile.
        bits.put_all(&[(1, 1), (transform, 2), (TILE_BITS - 2, 3)]);
        symbols::write(&mut bits, &tiles, width.div_ceil(1 << TILE_BITS), false);
    }
    // No more transforms.
    bits.put(0, 1);
    symbols::write(&mut bits, &residuals, width, true);
    chunk(b"VP8L", &bits.finish())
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
        for row in [0, 500, 1080] {
            image.pixels[row * 1100..][..patch.len()].copy_from_slice(&patch);
        }
        assert!(survives(&image));
    }

    #[test]
    fn the_seams_between_bands_survive() {
        (0..6).for_each(|seed| assert!(survives(&random_image(Size::new(1031, 1031), seed)), "{seed}"));
    }
}
