//! Packs the images that an effect samples into the words that `shaders/lib/inputs.wgsl` reads.

use std::iter::successors;

use crate::base::limits::INPUT_PIXELS;
use crate::base::picture::{Picture, Texel};
use crate::base::sampling::{Means, Sampling};

// The bits of a format.
const GREY: u32 = 1;
const RGBA: u32 = 2;
const LINEAR: u32 = 4;
const FIRST_LEVEL_SHIFT: u32 = 8;

/// Deep images keep their precision, unless they would then not fit a GPU's buffer together with `reserved` other words.
pub(crate) fn pack_inputs(
    inputs: Vec<(Picture, Sampling)>,
    means: Option<Means>,
    reserved: usize,
) -> Vec<u32> {
    let (count, mut levels, mut images) = (inputs.len(), Vec::new(), Vec::new());
    for (picture, sampling) in inputs {
        let halved =
            |larger: &Picture| means.filter(|_| larger.size().area() > 1).map(|means| larger.halved(means));
        let first_level = ((count + levels.len()) as u32) << FIRST_LEVEL_SHIFT;
        levels.extend(successors(halved(&picture), halved).map(|level| (level, sampling.bits())));
        images.push((picture, sampling.bits() | first_level));
    }
    images.append(&mut levels);

    let is_grey = |&[red, green, blue, alpha]: &Texel| red == green && red == blue && alpha == 1.0;
    let mut spare = INPUT_PIXELS
        .saturating_sub(images.iter().map(|(picture, _)| picture.size().area()).sum::<usize>() + reserved);
    let mut words = vec![count as u32; 1 + 4 * images.len()];
    for (position, (picture, flags)) in images.iter().enumerate() {
        let (start, size, linear) =
            (words.len() as u32, picture.size(), u32::from(picture.is_light()) * LINEAR);
        let format = match picture.floats() {
            Some(floats) if floats.iter().all(is_grey) => {
                words.extend(floats.iter().map(|texel| texel[0].to_bits()));
                GREY | linear
            }
            Some(floats) if 3 * floats.len() <= spare => {
                spare -= 3 * floats.len();
                words.extend_from_slice(bytemuck::cast_slice(floats));
                RGBA | linear
            }
            _ => {
                words.extend_from_slice(&picture.bytes().pixels);
                0
            }
        };
        words[1 + 4 * position..][..4].copy_from_slice(&[start, size.width, size.height, format | flags]);
    }
    words
}
