//! Plans the search of a list of blocks, in sweeps that all stay on the device.
//!
//! Each sweep tries one family, on only the blocks whose error is still over its threshold. Before it, two small
//! kernels put those blocks in a *queue*, sorted by their error. So the costly families run with every SIMD lane
//! busy, and neighbouring lanes tend to take the same branches.

use super::family::{Family, Searcher};
use super::found::Found;
use crate::base::raster::{ColorSpace, Pixel};
use crate::codec::block::Quality;
use crate::compute::buffer::Buffer;
use crate::compute::interface::{Argument, arguments};
use crate::compute::kernel::{Kernel, pass};
use crate::compute::plan::Plan;

/// The kernels lay a list out in rows this long. A tile of lanes then holds neighbours in the list.
const GRID_WIDTH: u32 = 16;
/// Keeps one dispatch short on a slow GPU.
const MAX_TEXELS_IN_DISPATCH: u32 = 1 << 19;
/// As in `buckets.wgsl`.
const BUCKETS: usize = 32;

/// Tries one family on the blocks that are still poor.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub(crate) family: Family,
    /// It takes the blocks whose squared error for each texel is over this. The first sweep takes every block.
    pub(crate) threshold: f32,
    /// How many partition patterns are compared with a block's clusters, for each unit of its squared error for each texel.
    /// At least 64 are.
    pub(crate) patience: f32,
    /// How many of those are then scored on the texels. At most 64.
    pub(crate) scored_patterns: u32,
    /// How many of the best scored arrangements are tried. At most 4.
    pub(crate) arrangements: u32,
    /// How many of the best estimated trials of each are fitted. At most 4.
    pub(crate) fits: u32,
    /// How many times a fit moves its endpoints.
    pub(crate) rounds: u32,
    /// A trial is fitted only if its estimate is under the best error so far, times this.
    pub(crate) optimism: f32,
}

impl Sweep {
    pub(crate) const QUICK: Sweep = Sweep {
        family: Family::Single,
        threshold: 0.0,
        patience: 0.0,
        scored_patterns: 0,
        arrangements: 1,
        fits: 1,
        rounds: 1,
        optimism: 1.0,
    };
    pub(crate) const CAREFUL: Sweep = Sweep { arrangements: 2, fits: 2, optimism: 1.2, ..Sweep::QUICK };
    pub(crate) const THOROUGH: Sweep =
        Sweep { arrangements: 4, fits: 4, rounds: 2, optimism: 1.5, ..Sweep::QUICK };
}

/// What the search needs of a codec, on the host.
pub(crate) trait LineCodec {
    /// Of its square blocks.
    fn side(&self) -> u32;

    fn sweeps(&self, quality: Quality) -> &'static [Sweep];

    fn searcher(&self, family: Family) -> &'static Searcher;

    /// The arguments that its own WGSL declares, with `gain` and `offset`.
    fn arguments(&self, plan: &mut Plan, family: Family, space: ColorSpace) -> Vec<(&'static str, Argument)>;
}

fn sort_kernels() -> [&'static Kernel; 2] {
    [pass!("lines/tally"), pass!("lines/enqueue")]
}

/// The later families take the longest to compile, so they come first.
pub(crate) fn kernels(codec: &impl LineCodec, quality: Quality) -> Vec<&'static Kernel> {
    codec
        .sweeps(quality)
        .iter()
        .rev()
        .map(|sweep| &codec.searcher(sweep.family).kernel)
        .chain(sort_kernels())
        .collect()
}

/// Returns a [`Found`] for each block.
pub(crate) fn plan<'a>(
    codec: &impl LineCodec,
    plan: &mut Plan<'a>,
    texels: &'a [Pixel],
    space: ColorSpace,
    quality: Quality,
) -> Buffer<u32> {
    let (area, stride) = (codec.side().pow(2), Found::words(codec.side()) as u32);
    let (count, at_once) =
        (texels.len() as u32 / area, MAX_TEXELS_IN_DISPATCH / area / GRID_WIDTH * GRID_WIDTH);
    let (blocks, found) = (&plan.upload(texels), &Buffer::zeroed((count * stride) as usize));
    // A queue is a length, and then that many numbers of blocks. The first holds every block.
    let queue = &plan.upload(Vec::from_iter([count].into_iter().chain(0..count)));

    for (number, &sweep) in codec.sweeps(quality).iter().enumerate() {
        let Sweep { family, patience, scored_patterns, arrangements, fits, rounds, optimism, .. } = sweep;
        if number > 0 {
            let threshold = sweep.threshold * area as f32;
            refill(plan, queue, count, &arguments! { count, threshold, stride, found });
        }
        let searcher = codec.searcher(family);
        let (patterns, own) = (&plan.upload(&searcher.patterns[..]), codec.arguments(plan, family, space));
        for first in (0..count).step_by(at_once as usize) {
            // Only the device knows the queue's length, so the grid covers the longest that it could be.
            let rows = (count - first).min(at_once).div_ceil(GRID_WIDTH);
            let given = arguments! {
                first, patience, scored_patterns, arrangements, fits, rounds, optimism,
                is_first_sweep: number == 0,
                blocks, queue, patterns, found,
            };
            plan.dispatch(&searcher.kernel, [GRID_WIDTH, rows, 1], &[&given, &own[..]].concat());
        }
    }
    found.clone()
}

/// Queues those of `count` blocks that `which` describes, by the counting sort in `buckets.wgsl`.
fn refill(plan: &mut Plan, queue: &Buffer<u32>, count: u32, which: &[(&str, Argument)]) {
    // Each sorter reads its own blocks and then every sorter's tally, so their number balances the two.
    let rows = (count.isqrt() / 2 / GRID_WIDTH).clamp(1, 16);
    let (grid, tallies) =
        ([GRID_WIDTH, rows, 1], &Buffer::<u32>::zeroed(BUCKETS * (GRID_WIDTH * rows) as usize));
    let [tally, enqueue] = sort_kernels();
    plan.dispatch(tally, grid, &[which, &arguments! { tallies }].concat());
    plan.dispatch(enqueue, grid, &[which, &arguments! { tallies, queue }].concat());
}
