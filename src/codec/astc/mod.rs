//! ASTC 4x4, LDR: 16 pixels in 128 bits.
//!
//! A block holds two *endpoint* colours, and for each texel a *weight* that mixes them. It may also split its texels
//! into partitions that each have their own endpoints, or give one channel weights of its own (dual plane). There
//! are thousands of ways to share the bits, so encoding is a search.
//!
//! ```text
//! search.rs -> shaders/passes/astc -> found.rs -> pack.rs
//! plans the    searches each block,   is what it   lays that out
//! sweeps       on the device          chose        as 128 bits
//! ```
//!
//! The other files build the tables that the search and the packing share.

mod alphabet;
mod family;
mod found;
mod pack;
mod patterns;
mod precision;
mod presets;
mod rates;
mod search;

use self::family::Family;
use self::found::Found;
use super::block::{BlockCodec, KhronosNames, Quality};
use crate::base::guard::guarded;
use crate::base::raster::{ColorSpace, Image, Pixel, Size, swap_red_and_blue};
use crate::compute::buffer::Buffer;
use crate::compute::kernel::Kernel;
use crate::compute::plan::Plan;

pub(super) struct Astc4x4;

impl BlockCodec for Astc4x4 {
    fn family(&self) -> &'static str {
        "astc"
    }

    fn footprint(&self) -> Size {
        Size::new(4, 4)
    }

    fn block_bytes(&self) -> usize {
        16
    }

    fn constant(&self, pixel: Pixel) -> Vec<u8> {
        pack::constant_block(pixel).to_vec()
    }

    fn kernels(&self, quality: Quality) -> Vec<&'static Kernel> {
        search::kernels(quality)
    }

    fn search<'a>(
        &self,
        plan: &mut Plan<'a>,
        texels: &'a [Pixel],
        space: ColorSpace,
        quality: Quality,
    ) -> Buffer<u32> {
        search::plan(plan, texels, space, quality)
    }

    fn pack(&self, found: &[u32], blocks: &mut Vec<u8>) {
        for found in bytemuck::cast_slice::<_, Found>(found) {
            blocks.extend_from_slice(&pack::pack(Family::numbered(found.family()), found));
        }
    }

    fn decode(&self, blocks: &[u8], size: Size) -> Option<Image> {
        let (mut pixels, [width, height]) = (vec![0; size.area()], size.to_array().map(|side| side as usize));
        guarded(|| texture2ddecoder::decode_astc_4_4(blocks, width, height, &mut pixels))?.ok()?;
        Some(Image { size, pixels: pixels.into_iter().map(swap_red_and_blue).collect() })
    }

    fn khronos_names(&self, space: ColorSpace) -> KhronosNames {
        const VK_FORMAT_ASTC_4X4_UNORM_BLOCK: u32 = 157;
        const VK_FORMAT_ASTC_4X4_SRGB_BLOCK: u32 = 158;
        const KHR_DF_MODEL_ASTC: u8 = 162;
        let vk_format = match space {
            ColorSpace::Linear => VK_FORMAT_ASTC_4X4_UNORM_BLOCK,
            ColorSpace::Srgb => VK_FORMAT_ASTC_4X4_SRGB_BLOCK,
        };
        KhronosNames { vk_format, color_model: KHR_DF_MODEL_ASTC }
    }
}
