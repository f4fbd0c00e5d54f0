//! ASTC 4x4, LDR.
//!
//! Constant blocks are written at once. The rest are made distinct, sorted so that neighbouring lanes take
//! the same branches, searched by the kernel in `shaders/passes/astc`, and packed into bits here.

mod alphabet;
mod family;
mod pack;
mod patterns;
mod precision;
mod rates;
mod search;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[cfg(test)]
pub(crate) use self::family::kernels;
pub(crate) use self::pack::constant_block;
use crate::base::guard::guarded;
use crate::base::problem::Problem;
use crate::base::raster::{ColorSpace, Image, Pixel, Rect, Size, swap_red_and_blue};
use crate::base::table::Named;
use crate::base::workers;
use crate::compute::device::Device;

/// Sixteen pixels, row by row.
type Texels = [Pixel; 16];
pub(crate) type Block = [u8; 16];

/// How hard the ASTC encoder searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// For iterating.
    Fast,
    /// For shipping.
    #[default]
    Balanced,
}

impl Named for Quality {
    const NAMES: &'static [(&'static str, Self)] =
        &[("fast", Quality::Fast), ("balanced", Quality::Balanced)];
}

/// Runs `work` while a spare thread compiles the search's kernels, the longest first.
pub(crate) fn while_compiling<T: Send>(
    device: &Device,
    quality: Quality,
    work: impl FnOnce() -> T + Send,
) -> T {
    let compile =
        || family::passes(quality).iter().rev().for_each(|pass| device.prepare(&pass.family.kernel));
    rayon::join(compile, work).1
}

/// The blocks of each image, row by row. A block's encoding depends on its own pixels alone.
pub(crate) fn encode(
    device: &Device,
    images: &[&Image],
    space: ColorSpace,
    quality: Quality,
) -> Result<Vec<Vec<Block>>, Problem> {
    let mut distinct = IndexSet::<Texels, FxBuildHasher>::default();
    let mut classify = |texels: Texels| {
        if texels == [texels[0]; 16] { Err(texels[0]) } else { Ok(distinct.insert_full(texels).0) }
    };
    let kinds: Vec<Vec<Result<usize, Pixel>>> =
        images.iter().map(|image| blocks_of(image).map(&mut classify).collect()).collect();
    let searched = search::search(device, &Vec::from_iter(&distinct), space, quality)?;
    let block = |kind: &Result<usize, Pixel>| kind.map_or_else(constant_block, |position| searched[position]);
    Ok(kinds.iter().map(|kinds| kinds.iter().map(block).collect()).collect())
}

/// A block that passes the image's edge repeats it.
fn blocks_of(image: &Image) -> impl Iterator<Item = Texels> {
    let Size { width, height } = image.size;
    (0..height).step_by(4).flat_map(move |top| {
        let rows = [0, 1, 2, 3].map(|row| image.row((top + row).min(height - 1)));
        (0..width as usize).step_by(4).map(move |left| {
            let four = |row: &[Pixel]| match row[left..].first_chunk() {
                Some(&four) => four,
                None => [0, 1, 2, 3].map(|x| row[(left + x).min(row.len() - 1)]),
            };
            bytemuck::cast(rows.map(four))
        })
    })
}

pub(crate) fn file(size: Size, blocks: &[Block]) -> Vec<u8> {
    const MAGIC_AND_BLOCK_SIZE: [u8; 7] = [0x13, 0xab, 0xa1, 0x5c, 4, 4, 1];
    let sides = [size.width, size.height, 1].map(|side| side.to_le_bytes()[..3].to_vec());
    [&MAGIC_AND_BLOCK_SIZE[..], &sides.concat(), blocks.as_flattened()].concat()
}

/// The blocks of one image of any size, which is spread over the threads.
pub(crate) fn encode_image(
    device: &Device,
    image: &Image,
    space: ColorSpace,
    quality: Quality,
) -> Result<Vec<Block>, Problem> {
    const BAND_PIXELS: u32 = 1 << 18;
    let Size { width, height } = image.size;
    let rows = (BAND_PIXELS / width).next_multiple_of(4);
    let encode_band = |y| {
        let band = image.crop(Rect { x: 0, y, size: Size::new(width, rows.min(height - y)) });
        encode(device, &[&band], space, quality).map(|blocks| blocks.concat())
    };
    let tops = (0..height).step_by(rows as usize);
    let bands = while_compiling(device, quality, || workers::run(tops, usize::MAX, encode_band))?;
    Ok(bands.concat())
}

/// By a decoder that shares no code with the encoder. `None` if the blocks are too few, or not legal.
pub(crate) fn decode(blocks: &[u8], size: Size) -> Option<Image> {
    let mut pixels = vec![0; size.area()];
    guarded(|| {
        texture2ddecoder::decode_astc_4_4(blocks, size.width as usize, size.height as usize, &mut pixels)
    })?
    .ok()?;
    Some(Image { size, pixels: pixels.into_iter().map(swap_red_and_blue).collect() })
}

/// `None` unless it is a 4x4 file of this size.
pub(crate) fn decode_file(bytes: &[u8], size: Size) -> Option<Image> {
    decode(bytes.strip_prefix(&file(size, &[])[..])?, size)
}
