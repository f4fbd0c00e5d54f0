//! BC4, which stores red alone, and BC5, which stores red and green as two such blocks. `bc4.wgsl` writes whole blocks.

use super::block::{BlockCodec, FormatNumbers, Quality, decoded_with};
use crate::base::raster::{ColorSpace, Image, Pixel, Size};
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::{Kernel, pass};
use crate::compute::plan::Plan;

const GRID_WIDTH: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rgtc {
    Bc4 = 1,
    Bc5 = 2,
}

impl BlockCodec for Rgtc {
    fn family(&self) -> &'static str {
        if *self == Rgtc::Bc4 { "bc4" } else { "bc5" }
    }

    fn block_bytes(&self) -> usize {
        8 * self.channels()
    }

    fn channels(&self) -> usize {
        *self as usize
    }

    fn constant(&self, pixel: Pixel) -> Vec<u8> {
        pixel.to_le_bytes()[..self.channels()]
            .iter()
            .flat_map(|&byte| [byte, byte, 0, 0, 0, 0, 0, 0])
            .collect()
    }

    fn kernels(&self, _: Quality) -> Vec<&'static Kernel> {
        vec![pass!("bc4")]
    }

    fn search<'a>(
        &self,
        plan: &mut Plan<'a>,
        texels: &'a [Pixel],
        _: ColorSpace,
        quality: Quality,
    ) -> Buffer<u32> {
        let (count, reach) = (texels.len() as u32 / 16, [0u32, 2, 6][quality as usize]);
        let (blocks, encoded) =
            (&plan.upload(texels), &Buffer::zeroed(count as usize * self.block_bytes() / 4));
        let grid = [GRID_WIDTH, count.div_ceil(GRID_WIDTH), self.channels() as u32];
        plan.dispatch(self.kernels(quality)[0], grid, &arguments! { count, reach, blocks, encoded });
        encoded.clone()
    }

    fn pack(&self, found: &[u32], blocks: &mut Vec<u8>) {
        blocks.extend(found.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn decode(&self, blocks: &[u8], size: Size) -> Option<Image> {
        let decode =
            if *self == Rgtc::Bc4 { texture2ddecoder::decode_bc4 } else { texture2ddecoder::decode_bc5 };
        decoded_with(size, |width, height, pixels| decode(blocks, width, height, pixels))
    }

    fn numbers(&self, _: ColorSpace) -> FormatNumbers {
        match self {
            Rgtc::Bc4 => FormatNumbers { vulkan: 139, color_model: 131, dxgi: Some(80) },
            Rgtc::Bc5 => FormatNumbers { vulkan: 141, color_model: 132, dxgi: Some(83) },
        }
    }
}
