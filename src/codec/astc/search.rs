//! Runs the search kernel over a list of blocks.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::{Block, Quality, Texels, pack, patterns, rates};
use crate::compute::Device;
use crate::plan::Plan;
use crate::problem::Problem;
use crate::raster::ColorSpace;
use crate::shader::Kernel;

pub(crate) static KERNEL: LazyLock<Kernel> =
    LazyLock::new(|| Kernel::pass(&["astc/search", "astc/layouts", "astc/estimate", "astc/fit", "astc/endpoints"]));

/// Narrow, so that a tile of lanes holds blocks that are close in the sorted order.
const GRID_WIDTH: usize = 16;
/// Keeps one submission short, and its buffers small.
const MAX_BLOCKS_AT_ONCE: usize = 1 << 16;

/// `Search` in `search.wgsl`, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arguments {
    block_count: u32,
    gain: f32,
    offset: f32,
    effort: Effort,
    rate_starts: [u32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Effort {
    good_enough: f32,
    optimism: f32,
    rounds: u32,
    fits: [u32; 3],
    dual_layouts: u32,
    split_layouts: u32,
    pattern_hops: u32,
}

impl Effort {
    fn of(quality: Quality) -> Effort {
        if let Ok(v) = std::env::var("EFFORT") {
            let v: Vec<f32> = v.split(',').map(|x| x.parse().unwrap()).collect();
            let u = |i: usize| v[i] as u32;
            return Effort { good_enough: v[0], optimism: v[1], rounds: u(2), fits: [u(3), u(4), u(5)], dual_layouts: u(6), split_layouts: u(7), pattern_hops: u(8) };
        }
        match quality {
            Quality::Fast => Effort { good_enough: 8.0, optimism: 1.0, rounds: 1, fits: [2, 1, 1], dual_layouts: 1, split_layouts: 1, pattern_hops: 0 },
            Quality::Balanced => Effort { good_enough: 2.0, optimism: 1.2, rounds: 2, fits: [3, 2, 2], dual_layouts: 2, split_layouts: 2, pattern_hops: 2 },
        }
    }
}

/// What the kernel says of one block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Found {
    /// From bit 0: the rate (6 bits), each partition's mode (4 and 4), the layout's kind (2) and its detail (16).
    pub(super) header: u32,
    /// For each partition.
    pub(super) endpoints: [[u8; 8]; 2],
    /// For each texel and plane.
    pub(super) steps: [[u8; 2]; 16],
}

const FOUND_WORDS: usize = size_of::<Found>() / 4;

/// Blocks with close keys tend to need the same trials.
fn likeness(texels: &Texels) -> u32 {
    let bytes = texels.map(u32::to_le_bytes);
    let range = |channel: usize| {
        let (low, high) = bytes.iter().fold((255, 0), |(low, high), texel| (texel[channel].min(low), texel[channel].max(high)));
        u32::from(high - low)
    };
    let ([red, green, blue, alpha], is_grey) = ([0, 1, 2, 3].map(range), bytes.iter().all(|[r, g, b, _]| r == g && g == b));
    u32::from(is_grey) << 12 | u32::from(alpha > 0) << 11 | u32::from(red + green + blue > 0) << 10 | (red + green + blue + alpha)
}

pub(super) fn search(device: &Device, blocks: &[&Texels], space: ColorSpace, quality: Quality) -> Result<Vec<Block>, Problem> {
    // The decoder widens each endpoint to 16 bits, interpolates, and keeps the top 8. The last term breaks ties.
    let (gain, offset) = match space {
        ColorSpace::Srgb => (1.0, 1.0 / 512.0),
        ColorSpace::Linear => (257.0 / 256.0, -0.5 + 1.0 / 512.0),
    };
    let mut order: Vec<(u32, u32)> = blocks.iter().copied().map(likeness).zip(0..).collect();
    order.sort_unstable();
    let mut encoded = vec![[0; 16]; blocks.len()];
    for order in order.chunks(MAX_BLOCKS_AT_ONCE) {
        let count = order.len().next_multiple_of(GRID_WIDTH);
        let mut planes = vec![0; 16 * count];
        for (lane, &(_, block)) in order.iter().enumerate() {
            (0..).zip(blocks[block as usize]).for_each(|(plane, &texel)| planes[plane * count + lane] = texel);
        }
        let mut plan = Plan::default();
        let mut buffers = vec![plan.input(planes), plan.zeroed(FOUND_WORDS * count)];
        buffers.extend(patterns::TABLES.iter().chain(&*rates::TABLES).map(|table| plan.input(&table[..])));
        let arguments = Arguments { block_count: count as u32, gain, offset, effort: Effort::of(quality), rate_starts: rates::rate_starts() };
        plan.dispatch(&KERNEL, [GRID_WIDTH as u32, (count / GRID_WIDTH) as u32, 1], arguments, &buffers);
        plan.read_back(buffers[1]);
        let found = device.run(&plan)?.take(buffers[1]);
        for (lane, &(_, block)) in order.iter().enumerate() {
            let words: [u32; FOUND_WORDS] = std::array::from_fn(|plane| found[plane * count + lane]);
            encoded[block as usize] = pack::pack(&bytemuck::cast(words));
        }
    }
    Ok(encoded)
}
