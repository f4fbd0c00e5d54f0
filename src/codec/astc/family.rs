//! The four kinds of arrangement. Each has a kernel and tables of its own, and a share of each preset's effort.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::Quality;
use super::patterns::{self, Pattern};
use super::rates::Rate;
use crate::compute::kernel::Kernel;
use crate::compute::library::pass_source;

pub(super) struct Family {
    pub(super) parts: u32,
    pub(super) is_dual: bool,
    pub(super) kernel: Kernel,
    pub(super) rates: Vec<Rate>,
    pub(super) patterns: Vec<Pattern>,
}

impl Family {
    /// `grids` lists the weight levels that are tried on each grid. Others never win, or are not allowed.
    fn new(parts: u32, is_dual: bool, grids: &[([u32; 2], &[u32])]) -> Family {
        const FILES: [&str; 7] =
            ["search", "arrangements", "spread", "estimate", "fit", "weights", "endpoints"];
        let files = FILES.map(|file| pass_source(&format!("astc/{file}"))).concat();
        let kernel =
            Kernel::trusted("astc", &format!("{files}const PARTS = {parts}u;\nconst DUAL = {is_dual};"));
        let rates = grids.iter().flat_map(|&(grid, levels)| {
            levels.iter().map(move |&levels| Rate::new(parts, is_dual, grid, levels))
        });
        Family { parts, is_dual, kernel, rates: rates.collect(), patterns: patterns::all(parts) }
    }
}

static SINGLE: LazyLock<Family> =
    LazyLock::new(|| Family::new(1, false, &[([4, 4], &[3, 4, 6, 8, 10, 12, 16, 20, 24, 32])]));
static DUAL: LazyLock<Family> = LazyLock::new(|| {
    Family::new(
        1,
        true,
        &[
            ([4, 4], &[2, 3, 4, 5, 6]),
            ([4, 3], &[5, 6, 8, 10]),
            ([3, 4], &[5, 6, 8, 10]),
            ([3, 3], &[8, 12, 16, 20]),
        ],
    )
});
static TWO_PARTS: LazyLock<Family> =
    LazyLock::new(|| Family::new(2, false, &[([4, 4], &[3, 4, 5, 6, 8, 10, 12, 16])]));
static THREE_PARTS: LazyLock<Family> = LazyLock::new(|| Family::new(3, false, &[([4, 4], &[3, 4, 5, 6, 8])]));

#[cfg(test)]
pub(crate) fn kernels() -> [&'static Kernel; 4] {
    [&SINGLE, &DUAL, &TWO_PARTS, &THREE_PARTS].map(|family| &family.kernel)
}

/// The end of `Search` in `search.wgsl`, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Effort {
    arrangements: u32,
    fits: u32,
    rounds: u32,
    optimism: f32,
    patterns: u32,
}

/// One dispatch of a search.
pub(super) struct Pass {
    pub(super) family: &'static LazyLock<Family>,
    /// It takes the blocks whose squared error is still over this.
    pub(super) threshold: f32,
    pub(super) effort: Effort,
}

pub(super) fn passes(quality: Quality) -> Vec<Pass> {
    let pass = |family, threshold, [arrangements, fits, rounds]: [u32; 3], optimism, patterns| Pass {
        family,
        threshold,
        effort: Effort { arrangements, fits, rounds, optimism, patterns },
    };
    match quality {
        Quality::Fast => vec![
            pass(&SINGLE, 0.0, [1, 1, 1], 1.0, 0),
            pass(&DUAL, 24.0, [1, 1, 1], 1.0, 0),
            pass(&TWO_PARTS, 50.0, [1, 1, 1], 1.0, 128),
        ],
        Quality::Balanced => vec![
            pass(&SINGLE, 0.0, [1, 2, 2], 1.2, 0),
            pass(&DUAL, 8.0, [2, 2, 2], 1.2, 0),
            pass(&TWO_PARTS, 16.0, [2, 2, 2], 1.2, 256),
            pass(&THREE_PARTS, 100.0, [2, 2, 2], 1.2, 160),
        ],
    }
}
