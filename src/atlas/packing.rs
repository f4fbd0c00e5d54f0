//! The settings that say how frames are cut and laid on pages.

use serde::Serialize;

use super::shape::{PageSizes, Shape};
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::base::table::table;
use crate::codec::block::Codec;

/// That of every format that an engine may compress a page to by itself.
const USUAL_BLOCK: u32 = 4;
/// 4x4 blocks beside 6x6 ones need this.
const MAX_BLOCK_STEP: u32 = 12;
/// How many levels of a chain that goes down to 1x1 keep the cells of a packed page apart.
const FULL_CHAIN_CELL_LEVELS: u32 = 2;

table! {
    pub(crate) enum Style {
        Shelf = "shelf",
        MaxRects = "maxrects",
        /// A page for each clip, with its frames in order.
        Grid = "grid",
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Packing {
    pub(crate) style: Style,
    pub(crate) pages: PageSizes,
    pub(crate) padding: u32,
    pub(crate) trim: bool,
    /// The alpha up to which a pixel counts as clear.
    pub(crate) trim_threshold: u8,
    /// The most corners of the polygon around each frame, if frames have one.
    pub(crate) polygon: Option<u32>,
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
    /// In which each cell is just its frame.
    pub(crate) fn new(style: Style, pages: PageSizes) -> Packing {
        Packing {
            style,
            pages,
            padding: 0,
            trim: false,
            trim_threshold: 0,
            polygon: None,
            cell_levels: 0,
            mip_levels: 0,
            block_step: 1,
            is_aligned: false,
        }
    }

    /// Sees that no block of these codecs holds two frames, at any of the cell levels.
    ///
    /// Cells are whole blocks if that wastes little. Blocks of several sizes may have no small common multiple, so their
    /// frames are set a block apart instead. Shelves leave room for blocks even without a codec.
    pub(crate) fn with_blocks(self, codecs: &[Codec]) -> Packing {
        let sides = || codecs.iter().map(|codec| codec.footprint().width);
        let least = if self.style == Style::Shelf { USUAL_BLOCK } else { 1 };
        let common = (least..=MAX_BLOCK_STEP).find(|step| sides().all(|side| step % side == 0));
        let block_step = common.unwrap_or(USUAL_BLOCK);
        // Cells that stayed apart down to less than a block would each take a whole page.
        let Size { width, height } = self.pages.largest;
        let most = (width.min(height) / block_step.max(USUAL_BLOCK)).max(1).ilog2();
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

    /// Whether each page is only as large as its own cells need.
    pub(crate) fn is_tight(self) -> bool {
        !self.pages.is_fixed && (self.style == Style::MaxRects || self.pages.shape != Shape::Square)
    }

    /// For an atlas that is just one tile. A GPU can wrap it only if it is the whole page.
    pub(crate) fn for_lone_tile(self) -> Packing {
        let exact = Packing::new(self.style, PageSizes::up_to(self.pages.largest, Shape::Any));
        if self.is_tight() {
            Packing { mip_levels: self.mip_levels, polygon: self.polygon, ..exact }
        } else {
            self
        }
    }

    pub(crate) fn check_fit(self, frame: Size) -> Result<(), Problem> {
        let (page, side) = (self.pages.largest, frame.width.max(frame.height).next_power_of_two());
        if page.holds(frame) {
            return Ok(());
        }
        let key = if self.is_tight() { "maxSize" } else { "size" };
        Err(Problem::new(Code::FrameTooLarge, format!("a {frame} frame does not fit on a {page} page"))
            .with_hint(format!("set `atlas.{key}` to {side}, or give the clip a smaller `frame`")))
    }

    /// A cell's sides are multiples of this, so that it is whole blocks at each of the cell levels, unless it spans the page.
    pub(crate) fn cell_step(self) -> u32 {
        self.block_step << self.cell_levels
    }

    /// How many mip levels of a page, from the first, are copied from the blocks of its cells. The rest are compressed
    /// from the whole page.
    pub(crate) fn levels_from_cells(self) -> u32 {
        if self.is_aligned { self.cell_levels + 1 } else { 0 }
    }
}
