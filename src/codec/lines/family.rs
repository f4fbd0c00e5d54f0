//! The four families of arrangement. Each has its own copy of the search kernel, with its shape as constants.

use crate::compute::kernel::Kernel;
use crate::compute::library::pass_source;

/// The numbers are those of `FAMILY` in `search.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Single,
    DualPlane,
    TwoParts,
    ThreeParts,
}

/// For each partition, a mask of its texels. They are numbered row by row.
pub(crate) type Members = [u64; 3];

/// What searches one family of one codec.
pub(crate) struct Searcher {
    pub(super) kernel: Kernel,
    /// Each is an `Arrangement.pattern` of `search.wgsl`.
    pub(super) patterns: Vec<[u32; 4]>,
}

impl Family {
    pub(crate) const ALL: [Family; 4] =
        [Family::Single, Family::DualPlane, Family::TwoParts, Family::ThreeParts];

    pub(crate) fn parts(self) -> u32 {
        (self as u32).max(1)
    }

    pub(crate) fn is_dual(self) -> bool {
        self == Family::DualPlane
    }

    /// `codec_source` is the WGSL that `search.wgsl` asks of a codec. Patterns that suit most blocks should be first.
    pub(crate) fn searcher(
        self,
        name: &str,
        side: u32,
        codec_source: &str,
        patterns: impl Iterator<Item = Members>,
    ) -> Searcher {
        let shape = format!(
            "const SIDE = {side}u;\nconst PARTS = {}u;\nconst DUAL = {};",
            self.parts(),
            self.is_dual()
        );
        let words =
            |[_, second, third]: Members| [second, second >> 32, third, third >> 32].map(|half| half as u32);
        Searcher {
            kernel: Kernel::trusted(name, &[&pass_source("lines/search"), codec_source, &shape].concat())
                .unrolled(),
            patterns: patterns.map(words).collect(),
        }
    }
}
