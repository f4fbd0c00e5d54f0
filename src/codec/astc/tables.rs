//! For each size of block and each family: the rates and the partition patterns that a search may choose from.

use std::sync::OnceLock;

use super::patterns::{self, Pattern};
use super::rates::Rate;
use super::{presets, spectrum};
use crate::codec::lines::{Family, Searcher};
use crate::compute::library::pass_source;

pub(super) struct Tables {
    pub(super) searcher: Searcher,
    pub(super) patterns: Vec<Pattern>,
    pub(super) rates: Vec<Rate>,
    /// `rates`, as the kernel reads them.
    pub(super) rate_words: Vec<[u32; 12]>,
}

impl Tables {
    pub(super) fn of(side: u32, family: Family) -> &'static Tables {
        // By side, from 4 to 8.
        static ALL: [[OnceLock<Tables>; 4]; 5] = [const { [const { OnceLock::new() }; 4] }; 5];
        ALL[side as usize - 4][family as usize].get_or_init(|| Tables::new(side, family))
    }

    fn new(side: u32, family: Family) -> Tables {
        let rates =
            Vec::from_iter(Rate::all(side, family).filter(|rate| presets::is_tried(side, family, rate)));
        assert!(rates.len() <= 256, "a trial names its rate in 8 bits");
        let (shrinks, patterns) =
            (rates.iter().any(|rate| rate.grid != [side; 2]), patterns::all(side, family.parts()));
        let source = format!(
            "{}{}const SHRINKS = {shrinks};\n",
            pass_source("astc/estimate"),
            spectrum::constants(side)
        );
        Tables {
            searcher: family.searcher("astc", side, &source, patterns.iter().map(|pattern| pattern.members)),
            rate_words: rates.iter().map(Rate::words).collect(),
            patterns,
            rates,
        }
    }
}
