//! How hard each quality searches. The numbers are tuned; `docs/performance.md` says on what.

use super::rates::Rate;
use crate::codec::block::Quality;
use crate::codec::lines::Family::{self, DualPlane, Single, ThreeParts, TwoParts};
use crate::codec::lines::Sweep;

const FAST: [Sweep; 3] = [
    Sweep::QUICK,
    Sweep { family: DualPlane, threshold: 1.5, ..Sweep::QUICK },
    Sweep { family: TwoParts, threshold: 3.0, patience: 1.0, scored_patterns: 4, ..Sweep::QUICK },
];

/// At 4x4 most of the error is in a few blocks that need just the right pattern.
const BALANCED_4X4: [Sweep; 4] = [
    Sweep { rounds: 2, ..Sweep::CAREFUL },
    Sweep { family: DualPlane, threshold: 0.3, ..Sweep::CAREFUL },
    Sweep {
        family: TwoParts,
        threshold: 0.7,
        patience: 10.0,
        scored_patterns: 12,
        arrangements: 3,
        ..Sweep::CAREFUL
    },
    Sweep { family: ThreeParts, threshold: 5.0, patience: 6.0, scored_patterns: 12, ..Sweep::CAREFUL },
];

/// A larger block gains more from the right grid.
const BALANCED: [Sweep; 4] = [
    Sweep { fits: 3, ..Sweep::CAREFUL },
    Sweep { family: DualPlane, threshold: 1.0, arrangements: 1, ..Sweep::CAREFUL },
    Sweep { family: TwoParts, threshold: 2.0, patience: 1.5, scored_patterns: 6, ..Sweep::CAREFUL },
    Sweep {
        family: ThreeParts,
        threshold: 16.0,
        patience: 1.0,
        scored_patterns: 4,
        arrangements: 1,
        ..Sweep::CAREFUL
    },
];

const THOROUGH: [Sweep; 4] = [
    Sweep { rounds: 3, ..Sweep::THOROUGH },
    Sweep { family: DualPlane, threshold: 0.05, arrangements: 3, ..Sweep::THOROUGH },
    Sweep { family: TwoParts, threshold: 0.1, patience: 30.0, scored_patterns: 24, ..Sweep::THOROUGH },
    Sweep {
        family: ThreeParts,
        threshold: 1.0,
        patience: 20.0,
        scored_patterns: 24,
        fits: 3,
        ..Sweep::THOROUGH
    },
];

pub(super) fn sweeps(side: u32, quality: Quality) -> &'static [Sweep] {
    match quality {
        Quality::Fast => &FAST,
        Quality::Balanced if side == 4 => &BALANCED_4X4,
        Quality::Balanced => &BALANCED,
        Quality::Thorough => &THOROUGH,
    }
}

/// Whether a rate wins often enough to be estimated. The more endpoints there are, the fewer bits weights can have.
pub(super) fn is_tried(side: u32, family: Family, rate: &Rate) -> bool {
    let (count, is_whole) = (rate.grid[0] * rate.grid[1], rate.grid == [side; 2]);
    let bits = rate.weights.sequence_bits(rate.places.len() as u32);
    let (usual_bits, most_levels) = match family {
        Single => (40..=88, 32),
        DualPlane => (50..=86, 32),
        TwoParts => (24..=76, 16),
        ThreeParts => (24..=64, 8),
    };
    // At 4x4, only a second plane repays the cost of shrinking.
    let suits = is_whole || family.is_dual() || (side > 4 && (family == Single || 5 * count >= side * side));
    suits
        && rate.weights.levels() <= most_levels
        && (usual_bits.contains(&bits) || (is_whole && bits < *usual_bits.end()))
}
