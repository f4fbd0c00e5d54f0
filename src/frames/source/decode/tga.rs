//! Mends the alpha of a TGA, which the `image` crate drops at 16 bits and takes on trust at 32.

use image::ImageFormat;

use super::animation::DecodeError;
use crate::base::raster::{Image, OPAQUE};

// Offsets in the header, from the TGA 2.0 specification.
const ID_LENGTH: usize = 0;
const IMAGE_TYPE: usize = 2;
const PALETTE_LENGTH: usize = 5;
const PALETTE_BITS: usize = 7;
const PIXEL_BITS: usize = 16;
const DESCRIPTOR: usize = 17;
const HEADER: usize = 18;
/// The part of the descriptor that counts a pixel's alpha bits.
const ALPHA_BITS: u8 = 0x0f;
/// The part of the image type that says what a pixel is. The rest is run-length coding.
const KIND: u8 = 3;
const INDEXED: u8 = 1;
const GREY: u8 = 3;

/// `image` is what the crate decoded from `file`.
pub(super) fn mend_alpha(mut image: Image, file: Vec<u8>) -> Result<Image, DecodeError> {
    let is_indexed = file[IMAGE_TYPE] & KIND == INDEXED;
    match (file[if is_indexed { PALETTE_BITS } else { PIXEL_BITS }], file[DESCRIPTOR] & ALPHA_BITS) {
        // Many writers declare no alpha and store one, so only bytes that are all zero count as spare. A frame that is
        // zero throughout is blank, not black.
        (32, 0)
            if image.pixels.iter().all(|pixel| pixel & OPAQUE == 0)
                && image.pixels.iter().any(|&pixel| pixel != 0) =>
        {
            image.pixels.iter_mut().for_each(|pixel| *pixel |= OPAQUE);
        }
        (16, 1) => {
            let bits = top_bits(file, is_indexed)?;
            if bits.contains(&true) || image.pixels.iter().all(|&pixel| pixel == OPAQUE) {
                image
                    .pixels
                    .iter_mut()
                    .zip(bits)
                    .filter(|(_, is_set)| !is_set)
                    .for_each(|(pixel, _)| *pixel &= !OPAQUE);
            }
        }
        _ => {}
    }
    Ok(image)
}

/// The alpha bit of each 16-bit pixel. The file is decoded again, changed so that the crate passes that bit on.
fn top_bits(mut file: Vec<u8>, is_indexed: bool) -> Result<Vec<bool>, DecodeError> {
    if is_indexed {
        // Each palette entry becomes white or black.
        let start = HEADER + usize::from(file[ID_LENGTH]);
        let entries = u16::from_le_bytes([file[PALETTE_LENGTH], file[PALETTE_LENGTH + 1]]);
        for entry in file[start..].as_chunks_mut::<2>().0.iter_mut().take(entries.into()) {
            *entry = [255 * (entry[1] >> 7); 2];
        }
    } else {
        // As grey and alpha, a pixel's high byte is its alpha.
        file[IMAGE_TYPE] |= GREY;
        file[DESCRIPTOR] = file[DESCRIPTOR] & !ALPHA_BITS | 8;
    }
    let decoded = image::load_from_memory_with_format(&file, ImageFormat::Tga)?.into_rgba8();
    Ok(decoded.pixels().map(|pixel| pixel[if is_indexed { 0 } else { 3 }] >= 128).collect())
}
