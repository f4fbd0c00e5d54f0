//! Searches a list of blocks in passes. Each pass tries one kind of arrangement, on only the blocks that are still
//! poor, so that the costly kinds run with every lane busy.

use bytemuck::{Pod, Zeroable};

use super::family::{self, Effort, Pass};
use super::{Block, Quality, Texels, pack, precision};
use crate::base::problem::Problem;
use crate::base::raster::ColorSpace;
use crate::compute::device::Device;
use crate::compute::plan::Plan;

/// Narrow, so that a tile of lanes holds blocks that are close in the sorted order.
const GRID_WIDTH: usize = 16;
/// Keeps one submission short, and its buffers small.
const MAX_BLOCKS_AT_ONCE: usize = 1 << 15;
/// More than any block's squared error.
const UNSEARCHED: f32 = 1e8;

/// `Search` in `search.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arguments {
    plane_stride: u32,
    gain: f32,
    offset: f32,
    effort: Effort,
}

/// What the kernel says of one block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Found {
    error: f32,
    /// From bit 0: the rate (8 bits), each partition's endpoint mode (4 each) and the arrangement's number.
    pub(super) choices: u32,
    /// For each partition.
    pub(super) endpoints: [[u8; 8]; 3],
    /// For each texel, both planes.
    pub(super) steps: [u8; 32],
}

const FOUND_WORDS: usize = size_of::<Found>() / 4;

pub(super) fn search(
    device: &Device,
    blocks: &[&Texels],
    space: ColorSpace,
    quality: Quality,
) -> Result<Vec<Block>, Problem> {
    let passes = family::passes(quality);
    // A thread that would wait for one kernel compiles another instead.
    passes.iter().filter(|_| !blocks.is_empty()).for_each(|pass| device.prepare(&pass.family.kernel));
    let mut best = vec![(&passes[0], Found { error: UNSEARCHED, ..Zeroable::zeroed() }); blocks.len()];
    for pass in &passes {
        let mut poor: Vec<usize> =
            (0..blocks.len()).filter(|&block| best[block].1.error > pass.threshold).collect();
        poor.sort_unstable_by_key(|&block| best[block].1.error.to_bits());
        for poor in poor.chunks(MAX_BLOCKS_AT_ONCE) {
            let inputs: Vec<_> = poor.iter().map(|&block| (blocks[block], best[block].1.error)).collect();
            for (&block, found) in poor.iter().zip(run(device, pass, space, &inputs)?) {
                if found.error < best[block].1.error {
                    best[block] = (pass, found);
                }
            }
        }
    }
    Ok(best.iter().map(|(pass, found)| pack::pack(pass.family, found)).collect())
}

/// Each input is a block and the error to beat.
fn run(
    device: &Device,
    pass: &Pass,
    space: ColorSpace,
    inputs: &[(&Texels, f32)],
) -> Result<impl Iterator<Item = Found> + use<>, Problem> {
    // The decoder widens each endpoint to 16 bits, interpolates, and keeps the top 8. The last term breaks ties.
    let (gain, offset) = match space {
        ColorSpace::Srgb => (1.0, 1.0 / 512.0),
        ColorSpace::Linear => (257.0 / 256.0, -0.5 + 1.0 / 512.0),
    };
    // An odd number of cache lines keeps the planes out of each other's cache sets.
    let rows = inputs.len().div_ceil(GRID_WIDTH);
    let stride = (rows | 1) * GRID_WIDTH;
    let mut planes = vec![0; 17 * stride];
    for (lane, (texels, error)) in inputs.iter().enumerate() {
        (0..).zip(*texels).for_each(|(plane, &texel)| planes[plane * stride + lane] = texel);
        planes[16 * stride + lane] = error.to_bits();
    }

    let mut plan = Plan::default();
    let mut buffers = vec![plan.input(planes), plan.zeroed(FOUND_WORDS * stride)];
    buffers.push(plan.input(pass.family.patterns.iter().map(|pattern| pattern.word).collect::<Vec<_>>()));
    buffers.push(plan.input(pass.family.rates.iter().flat_map(|rate| rate.words()).collect::<Vec<_>>()));
    buffers.extend(precision::TABLES.iter().map(|table| plan.input(&table[..])));
    let arguments = Arguments { plane_stride: stride as u32, gain, offset, effort: pass.effort };
    plan.dispatch(&pass.family.kernel, [GRID_WIDTH as u32, rows as u32, 1], arguments, &buffers);
    plan.read_back(buffers[1]);
    let found = device.run(&plan)?.take(buffers[1]);
    Ok((0..inputs.len()).map(move |lane| {
        bytemuck::cast::<[u32; FOUND_WORDS], _>(std::array::from_fn(|plane| found[plane * stride + lane]))
    }))
}
