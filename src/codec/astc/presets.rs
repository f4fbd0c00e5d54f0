//! How hard each quality searches. The numbers are tuned against the reference textures.

use std::sync::LazyLock;

use super::family::{DUAL_PLANE, Family, SINGLE, THREE_PARTS, TWO_PARTS};
use crate::codec::block::Quality;

/// Tries one family on the blocks that are still poor.
pub(super) struct Sweep {
    pub(super) family: &'static LazyLock<Family>,
    /// It takes the blocks whose squared error is over this. The first sweep takes every block.
    pub(super) threshold: f32,
    /// How many partition patterns are ranked, the smoothest first.
    pub(super) patterns: u32,
    /// How many of the best ranked arrangements are tried.
    pub(super) arrangements: u32,
    /// How many of the best estimated trials of each are fitted.
    pub(super) fits: u32,
    /// How many times a fit moves its endpoints.
    pub(super) rounds: u32,
    /// A trial is fitted only if its estimate is under the best error so far, times this.
    pub(super) optimism: f32,
}

const QUICK: Sweep = Sweep {
    family: &SINGLE,
    threshold: 0.0,
    patterns: 0,
    arrangements: 1,
    fits: 1,
    rounds: 1,
    optimism: 1.0,
};
const CAREFUL: Sweep = Sweep { arrangements: 2, fits: 2, rounds: 2, optimism: 1.2, ..QUICK };

static FAST: [Sweep; 3] = [
    QUICK,
    Sweep { family: &DUAL_PLANE, threshold: 24.0, ..QUICK },
    Sweep { family: &TWO_PARTS, threshold: 50.0, patterns: 128, ..QUICK },
];

static BALANCED: [Sweep; 4] = [
    Sweep { arrangements: 1, ..CAREFUL },
    Sweep { family: &DUAL_PLANE, threshold: 8.0, ..CAREFUL },
    Sweep { family: &TWO_PARTS, threshold: 16.0, patterns: 256, ..CAREFUL },
    Sweep { family: &THREE_PARTS, threshold: 100.0, patterns: 160, ..CAREFUL },
];

pub(super) fn sweeps(quality: Quality) -> &'static [Sweep] {
    match quality {
        Quality::Fast => &FAST,
        Quality::Balanced => &BALANCED,
    }
}
