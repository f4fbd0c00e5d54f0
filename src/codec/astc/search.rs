//! Plans the search of a list of blocks, in sweeps that all stay on the device.
//!
//! Each sweep tries one family, on only the blocks whose error is still over its threshold. Before it, two small
//! kernels put those blocks in a *queue*, sorted by their error. So the costly families run with every SIMD lane
//! busy, and neighbouring lanes tend to take the same branches.

use super::found::Found;
use super::precision;
use super::presets::{self, Sweep};
use crate::base::raster::{ColorSpace, Pixel};
use crate::codec::block::Quality;
use crate::compute::buffer::Buffer;
use crate::compute::interface::arguments;
use crate::compute::kernel::{Kernel, pass};
use crate::compute::plan::Plan;

/// The kernels lay a list out in rows this long. A tile of lanes then holds neighbours in the list.
const GRID_WIDTH: u32 = 16;
/// Keeps one dispatch short on a slow GPU.
const MAX_BLOCKS_IN_DISPATCH: u32 = 1 << 15;
/// As in `buckets.wgsl`.
const BUCKETS: usize = 32;

fn sort_kernels() -> [&'static Kernel; 2] {
    [pass!("astc/tally"), pass!("astc/enqueue")]
}

/// The later families take the longest to compile, so they come first.
pub(super) fn kernels(quality: Quality) -> Vec<&'static Kernel> {
    presets::sweeps(quality).iter().rev().map(|sweep| &sweep.family.kernel).chain(sort_kernels()).collect()
}

/// Returns a [`Found`] for each block.
pub(super) fn plan<'a>(
    plan: &mut Plan<'a>,
    texels: &'a [Pixel],
    space: ColorSpace,
    quality: Quality,
) -> Buffer<u32> {
    // The decoder widens each endpoint to 16 bits, interpolates, and keeps the top 8. The last term breaks ties.
    let (gain, offset): (f32, f32) = match space {
        ColorSpace::Srgb => (1.0, 1.0 / 512.0),
        ColorSpace::Linear => (257.0 / 256.0, -0.5 + 1.0 / 512.0),
    };
    let count = texels.len() as u32 / 16;
    let (blocks, found) = (&plan.upload(texels), Buffer::zeroed(count as usize * Found::WORDS));
    let (nearest, precisions) =
        (&plan.upload(&precision::NEAREST[..]), &plan.upload(&precision::QUANTISERS[..]));
    // A queue is a length, and then that many numbers of blocks. The first holds every block.
    let queue = &plan.upload(Vec::from_iter([count].into_iter().chain(0..count)));

    for (number, sweep) in presets::sweeps(quality).iter().enumerate() {
        let &Sweep { family, threshold, patterns: ranked_patterns, arrangements, fits, rounds, optimism } =
            sweep;
        if number > 0 {
            refill(plan, queue, &found, count, threshold);
        }
        let (rates, patterns) =
            (&plan.upload(&family.rate_table[..]), &plan.upload(&family.pattern_table[..]));
        for first in (0..count).step_by(MAX_BLOCKS_IN_DISPATCH as usize) {
            // Only the device knows the queue's length, so the grid covers the longest that it could be.
            let rows = (count - first).min(MAX_BLOCKS_IN_DISPATCH).div_ceil(GRID_WIDTH);
            let given = arguments! {
                first, gain, offset, ranked_patterns, arrangements, fits, rounds, optimism,
                is_first_sweep: number == 0,
                blocks, queue, rates, patterns,
                found: &found,
                nearest, precisions,
            };
            plan.dispatch(&family.kernel, [GRID_WIDTH, rows, 1], &given);
        }
    }
    found
}

/// Queues those of `count` blocks whose error is over `threshold`, by the counting sort in `buckets.wgsl`.
fn refill(plan: &mut Plan, queue: &Buffer<u32>, found: &Buffer<u32>, count: u32, threshold: f32) {
    // Each sorter reads its own blocks and then every sorter's tally, so their number balances the two.
    let rows = (count.isqrt() / 2 / GRID_WIDTH).clamp(1, 16);
    let (grid, tallies) =
        ([GRID_WIDTH, rows, 1], &Buffer::<u32>::zeroed(BUCKETS * (GRID_WIDTH * rows) as usize));
    let [tally, enqueue] = sort_kernels();
    plan.dispatch(tally, grid, &arguments! { count, threshold, found, tallies });
    plan.dispatch(enqueue, grid, &arguments! { count, threshold, found, tallies, queue });
}
