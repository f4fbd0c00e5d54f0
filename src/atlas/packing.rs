//! The settings that say how frames are cut and laid on pages.

use serde::Serialize;

use crate::base::code::Code;
use crate::base::limits::PAGE_SIDE;
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::base::table::table;
use crate::codec::block::Codec;

/// The largest page that `"size": "auto"` makes.
const AUTO_SIDE: u32 = 2048;
/// 4x4 blocks beside 6x6 ones need this.
const MAX_BLOCK_STEP: u32 = 12;
/// How many levels of a chain that goes down to 1x1 keep the cells of a packed page apart.
const FULL_CHAIN_CELL_LEVELS: u32 = 2;

table! {
    pub(crate) enum Style {
        Shelf = "shelf",
        /// A page for each clip, with its frames in order.
        Grid = "grid",
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Packing {
    pub(crate) style: Style,
    /// `None` chooses one.
    pub(crate) side: Option<u32>,
    pub(crate) padding: u32,
    pub(crate) trim: bool,
    /// The alpha up to which a pixel counts as clear.
    pub(crate) trim_threshold: u8,
    /// The mip levels beyond the first in which each cell is still whole blocks.
    pub(crate) cell_levels: u32,
    /// All the levels beyond the first. A page has fewer if it reaches 1x1 before that.
    pub(crate) mip_levels: u32,
    /// The shortest length that is whole blocks in each codec.
    pub(crate) block_step: u32,
    /// Whether cells are whole blocks. If not, a page is compressed in one piece.
    pub(crate) is_aligned: bool,
}

impl Packing {
    /// Sees that no block of these codecs holds two frames, at any of the cell levels.
    ///
    /// Cells are whole blocks if that wastes little. Blocks of several sizes may have no small common multiple, so their
    /// frames are set a block apart instead. Without a codec the step is 4, as an engine may compress a page itself.
    pub(crate) fn with_blocks(self, codecs: &[Codec]) -> Packing {
        let sides = || codecs.iter().map(|codec| codec.footprint().width);
        let common = (4..=MAX_BLOCK_STEP).find(|step| sides().all(|side| step % side == 0));
        let block_step = common.unwrap_or(4);
        // Cells that stayed apart down to less than a block would each take a whole page.
        let most = (self.largest_side() / block_step).max(1).ilog2();
        let cell_levels =
            if self.mip_levels <= most { self.mip_levels } else { most.min(FULL_CHAIN_CELL_LEVELS) };
        let gap = sides().max().filter(|_| common.is_none()).map_or(0, |side| side << cell_levels);
        Packing {
            block_step,
            cell_levels,
            is_aligned: common.is_some(),
            padding: self.padding.max(gap.div_ceil(2)),
            ..self
        }
    }

    pub(crate) fn check_fit(self, frame: Size) -> Result<(), Problem> {
        let (page, longest) = (self.largest_side(), frame.width.max(frame.height));
        if longest > page {
            let hint = format!(
                "set `atlas.size` to {}, or give the clip a smaller `frame`",
                longest.next_power_of_two()
            );
            return Err(Problem::new(
                Code::FrameTooLarge,
                format!("a {frame} frame does not fit on a {page}x{page} page"),
            )
            .with_hint(hint));
        }
        Ok(())
    }

    /// A cell's sides are multiples of this, so that it is whole blocks at each of the cell levels, unless it spans the page.
    pub(crate) fn cell_step(self) -> u32 {
        self.block_step << self.cell_levels
    }

    pub(crate) fn largest_side(self) -> u32 {
        self.side.unwrap_or(if self.style == Style::Grid { PAGE_SIDE } else { AUTO_SIDE })
    }

    /// How many mip levels of a page, from the first, are copied from the blocks of its cells. The rest are compressed
    /// from the whole page.
    pub(crate) fn levels_from_cells(self) -> u32 {
        if self.is_aligned { self.cell_levels + 1 } else { 0 }
    }
}
