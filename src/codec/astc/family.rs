//! The four families of arrangement: one pair of endpoints, dual plane, two partitions and three.
//!
//! Each family has its own copy of the search kernel, compiled with its number of partitions and planes as
//! constants, and its own tables of the rates and the partition patterns that it may choose from.

use std::sync::LazyLock;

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
    /// `rates` and `patterns`, as the kernel reads them.
    pub(super) rate_table: Vec<[u32; 12]>,
    pub(super) pattern_table: Vec<u32>,
}

/// A weight grid, and the numbers of weight levels that are tried on it. Others never win, or are not allowed.
struct Tried {
    grid: [u32; 2],
    levels: &'static [u32],
}

pub(super) static SINGLE: LazyLock<Family> = LazyLock::new(|| {
    Family::new(1, false, &[Tried { grid: [4, 4], levels: &[3, 4, 6, 8, 10, 12, 16, 20, 24, 32] }])
});
pub(super) static DUAL_PLANE: LazyLock<Family> = LazyLock::new(|| {
    let tried = [
        Tried { grid: [4, 4], levels: &[2, 3, 4, 5, 6] },
        Tried { grid: [4, 3], levels: &[5, 6, 8, 10] },
        Tried { grid: [3, 4], levels: &[5, 6, 8, 10] },
        Tried { grid: [3, 3], levels: &[8, 12, 16, 20] },
    ];
    Family::new(1, true, &tried)
});
pub(super) static TWO_PARTS: LazyLock<Family> =
    LazyLock::new(|| Family::new(2, false, &[Tried { grid: [4, 4], levels: &[3, 4, 5, 6, 8, 10, 12, 16] }]));
pub(super) static THREE_PARTS: LazyLock<Family> =
    LazyLock::new(|| Family::new(3, false, &[Tried { grid: [4, 4], levels: &[3, 4, 5, 6, 8] }]));

impl Family {
    fn new(parts: u32, is_dual: bool, tried: &[Tried]) -> Family {
        let source =
            format!("{}const PARTS = {parts}u;\nconst DUAL = {is_dual};", pass_source("astc/search"));
        let rates_of = |tried: &Tried| {
            let grid = tried.grid;
            tried.levels.iter().map(move |&levels| Rate::new(parts, is_dual, grid, levels))
        };
        let (rates, patterns) = (Vec::from_iter(tried.iter().flat_map(rates_of)), patterns::all(parts));
        Family {
            parts,
            is_dual,
            kernel: Kernel::trusted("astc", &source),
            rate_table: rates.iter().map(Rate::words).collect(),
            pattern_table: patterns.iter().map(|pattern| pattern.word).collect(),
            rates,
            patterns,
        }
    }

    /// The numbers are those of `FAMILY` in `search.wgsl`.
    pub(super) fn numbered(number: u32) -> &'static Family {
        [&SINGLE, &DUAL_PLANE, &TWO_PARTS, &THREE_PARTS][number as usize]
    }
}
