//! Arm's ASTC codec: the oracle for decoding, and the peer for quality and speed.

use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};
use image::RgbaImage;
use vfxbake::ColorSpace;

pub(crate) struct Arm {
    context: Context,
    side: u32,
}

impl Arm {
    /// For square blocks of this side.
    pub(crate) fn new(side: u32, space: ColorSpace, preset: Preset) -> Self {
        let profile = if space == ColorSpace::Srgb { Profile::LdrSrgb } else { Profile::Ldr };
        Arm {
            context: Context::new(
                &config_init(profile, side, side, 1, preset, Flags::USE_DECODE_UNORM8).unwrap(),
            )
            .unwrap(),
            side,
        }
    }

    /// The blocks, with no header.
    pub(crate) fn encode(&mut self, image: &RgbaImage) -> Vec<u8> {
        let mut blocks =
            vec![0; (image.width().div_ceil(self.side) * image.height().div_ceil(self.side) * 16) as usize];
        lend(&mut image.clone(), |image| {
            self.context.compress(image, Swizzle::IDENTITY, &mut blocks).unwrap()
        });
        self.context.compress_reset().unwrap();
        blocks
    }

    /// An illegal block comes out magenta.
    pub(crate) fn decode(&mut self, blocks: &[u8], (width, height): (u32, u32)) -> RgbaImage {
        let mut image = RgbaImage::new(width, height);
        lend(&mut image, |image| self.context.decompress(blocks, image, Swizzle::IDENTITY).unwrap());
        self.context.decompress_reset().unwrap();
        image
    }
}

fn lend(image: &mut RgbaImage, work: impl FnOnce(&mut astcenc_image)) {
    let (dim_x, dim_y) = image.dimensions();
    let mut slices = [image.as_mut_ptr().cast()];
    work(&mut astcenc_image {
        dim_x,
        dim_y,
        dim_z: 1,
        data_type: astcenc_type_ASTCENC_TYPE_U8,
        data: slices.as_mut_ptr(),
    });
}

/// Over all four channels, and at most 99 dB.
pub(crate) fn psnr(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let squared: u64 = a.iter().zip(b.iter()).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum();
    (10.0 * (255.0 * 255.0 * a.len() as f64 / squared as f64).log10()).min(99.0)
}
