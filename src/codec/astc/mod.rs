//! ASTC, LDR: from 16 to 64 pixels in 128 bits.
//!
//! A block holds two *endpoint* colours, and a grid of *weights* that mix them. It may also split its texels into
//! partitions that each have their own endpoints, or give one channel weights of its own (dual plane). There are
//! thousands of ways to share the bits, so encoding is a search: that of `codec/lines`, with `shaders/passes/astc`.
//! `pack.rs` lays out what it finds, and the other files build the tables that the two share.

mod alphabet;
mod pack;
mod patterns;
mod precision;
mod presets;
mod rates;
mod spectrum;
mod tables;

use self::tables::Tables;
use super::block::{BlockCodec, Codec, FormatNumbers, Quality, decoded_with};
use super::lines::{self, Family, Found, LineCodec, Searcher, Sweep};
use crate::base::raster::{ColorSpace, Image, Pixel, Size};
use crate::base::table::{Named, table};
use crate::compute::buffer::Buffer;
use crate::compute::interface::{Argument, arguments};
use crate::compute::kernel::Kernel;
use crate::compute::plan::Plan;

struct FootprintFacts {
    side: u32,
    /// `VK_FORMAT_ASTC_..._UNORM_BLOCK`. The next number is for sRGB.
    vk_format: u32,
}

table! {
    /// The pixels that one block covers.
    pub(crate) enum Footprint: FootprintFacts {
        Four = "4x4" => FootprintFacts { side: 4, vk_format: 157 },
        Five = "5x5" => FootprintFacts { side: 5, vk_format: 161 },
        Six = "6x6" => FootprintFacts { side: 6, vk_format: 165 },
        Eight = "8x8" => FootprintFacts { side: 8, vk_format: 171 },
    }
}

impl Footprint {
    pub(crate) fn codec(self) -> Codec {
        Codec(&Footprint::NAMES[self as usize].1)
    }
}

impl LineCodec for Footprint {
    fn side(&self) -> u32 {
        self.row().side
    }

    fn sweeps(&self, quality: Quality) -> &'static [Sweep] {
        presets::sweeps(self.side(), quality)
    }

    fn searcher(&self, family: Family) -> &'static Searcher {
        &Tables::of(self.side(), family).searcher
    }

    fn arguments(&self, plan: &mut Plan, family: Family, space: ColorSpace) -> Vec<(&'static str, Argument)> {
        // The decoder widens each endpoint to 16 bits, interpolates, and keeps the top 8. The last term breaks ties.
        let (gain, offset): (f32, f32) = match space {
            ColorSpace::Srgb => (1.0, 1.0 / 512.0),
            ColorSpace::Linear => (257.0 / 256.0, -0.5 + 1.0 / 512.0),
        };
        let rates = &plan.upload(&Tables::of(self.side(), family).rate_words[..]);
        let (nearest, precisions) =
            (&plan.upload(&precision::NEAREST[..]), &plan.upload(&precision::QUANTISERS[..]));
        arguments! { gain, offset, rates, nearest, precisions }.into()
    }
}

impl BlockCodec for Footprint {
    fn family(&self) -> &'static str {
        "astc"
    }

    fn footprint(&self) -> Size {
        Size::new(self.side(), self.side())
    }

    fn constant(&self, pixel: Pixel) -> Vec<u8> {
        pack::constant_block(pixel).to_vec()
    }

    fn kernels(&self, quality: Quality) -> Vec<&'static Kernel> {
        lines::kernels(self, quality)
    }

    fn search<'a>(
        &self,
        plan: &mut Plan<'a>,
        texels: &'a [Pixel],
        space: ColorSpace,
        quality: Quality,
    ) -> Buffer<u32> {
        lines::plan(self, plan, texels, space, quality)
    }

    fn pack(&self, found: &[u32], blocks: &mut Vec<u8>) {
        for found in Found::each(found, self.side()) {
            blocks.extend_from_slice(&pack::pack(Tables::of(self.side(), found.family()), found));
        }
    }

    fn decode(&self, blocks: &[u8], size: Size) -> Option<Image> {
        let side = self.side() as usize;
        decoded_with(size, |width, height, pixels| {
            texture2ddecoder::decode_astc(blocks, width, height, side, side, pixels)
        })
    }

    fn numbers(&self, space: ColorSpace) -> FormatNumbers {
        FormatNumbers {
            vulkan: self.row().vk_format + u32::from(space == ColorSpace::Srgb),
            color_model: 162,
            dxgi: None,
        }
    }
}
