//! BC7: 16 pixels in 128 bits, in one of eight modes. It is found by the search of `codec/lines`, with `bc7.wgsl`.

mod modes;
mod pack;
mod patterns;

use std::sync::{LazyLock, OnceLock};

use self::patterns::Split;
use super::block::{BlockCodec, FormatNumbers, Quality, decoded_with};
use super::lines::Family::{self, DualPlane, ThreeParts, TwoParts};
use super::lines::{self, Found, LineCodec, Searcher, Sweep};
use crate::base::raster::{ColorSpace, Image, Pixel, Size};
use crate::compute::buffer::Buffer;
use crate::compute::interface::{Argument, arguments};
use crate::compute::kernel::Kernel;
use crate::compute::library::pass_source;
use crate::compute::plan::Plan;

/// By family.
static SPLITS: LazyLock<[Vec<Split>; 4]> =
    LazyLock::new(|| Family::ALL.map(|family| patterns::all(family.parts())));

const FAST: [Sweep; 3] = [
    Sweep::QUICK,
    Sweep { family: DualPlane, threshold: 1.0, ..Sweep::QUICK },
    Sweep { family: TwoParts, threshold: 2.0, scored_patterns: 4, ..Sweep::QUICK },
];

const BALANCED: [Sweep; 4] = [
    Sweep { rounds: 3, ..Sweep::QUICK },
    Sweep { family: DualPlane, threshold: 0.1, fits: 3, rounds: 2, ..Sweep::CAREFUL },
    Sweep {
        family: TwoParts,
        threshold: 0.2,
        scored_patterns: 24,
        arrangements: 3,
        rounds: 2,
        ..Sweep::CAREFUL
    },
    Sweep { family: ThreeParts, threshold: 2.0, scored_patterns: 16, rounds: 2, ..Sweep::CAREFUL },
];

const THOROUGH: [Sweep; 4] = [
    Sweep { rounds: 4, ..Sweep::QUICK },
    Sweep { family: DualPlane, ..Sweep::THOROUGH },
    Sweep { family: TwoParts, scored_patterns: 64, rounds: 3, ..Sweep::THOROUGH },
    Sweep { family: ThreeParts, threshold: 0.5, scored_patterns: 64, ..Sweep::THOROUGH },
];

pub(super) struct Bc7;

impl LineCodec for Bc7 {
    fn side(&self) -> u32 {
        4
    }

    fn sweeps(&self, quality: Quality) -> &'static [Sweep] {
        match quality {
            Quality::Fast => &FAST,
            Quality::Balanced => &BALANCED,
            Quality::Thorough => &THOROUGH,
        }
    }

    fn searcher(&self, family: Family) -> &'static Searcher {
        static SEARCHERS: [OnceLock<Searcher>; 4] = [const { OnceLock::new() }; 4];
        SEARCHERS[family as usize].get_or_init(|| {
            let patterns = SPLITS[family as usize].iter().map(|split| split.members);
            family.searcher("bc7", 4, &(pass_source("bc7") + &modes::constants(family)), patterns)
        })
    }

    fn arguments(&self, _: &mut Plan, _: Family, _: ColorSpace) -> Vec<(&'static str, Argument)> {
        // The decoder rounds a half up.
        arguments! { gain: 1f32, offset: 1f32 / 512.0 }.into()
    }
}

impl BlockCodec for Bc7 {
    fn family(&self) -> &'static str {
        "bc7"
    }

    fn constant(&self, pixel: Pixel) -> Vec<u8> {
        pack::constant_block(pixel, &SPLITS[0][0]).to_vec()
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
        for found in Found::each(found, 4) {
            blocks.extend_from_slice(&pack::pack(found, &SPLITS[found.family() as usize]));
        }
    }

    fn decode(&self, blocks: &[u8], size: Size) -> Option<Image> {
        decoded_with(size, |width, height, pixels| {
            texture2ddecoder::decode_bc7(blocks, width, height, pixels)
        })
    }

    fn numbers(&self, space: ColorSpace) -> FormatNumbers {
        let srgb = u32::from(space == ColorSpace::Srgb);
        FormatNumbers { vulkan: 145 + srgb, color_model: 134, dxgi: Some(98 + srgb) }
    }
}
