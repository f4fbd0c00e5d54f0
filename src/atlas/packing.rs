//! The settings that say how frames are cut and laid on pages.

use serde::Serialize;

use crate::base::code::Code;
use crate::base::limits::PAGE_SIDE;
use crate::base::problem::Problem;
use crate::base::raster::Size;
use crate::base::table::table;
use crate::codec::format::Format;

/// The largest page that `"size": "auto"` makes.
const AUTO_SIDE: u32 = 2048;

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
    /// From [`Self::block_step_for`].
    pub(crate) block_step: u32,
}

impl Packing {
    /// The shortest length that is whole blocks in each of these formats, so that no block holds two frames.
    ///
    /// It is always a multiple of 4, as an engine may compress a lossless page itself.
    pub(crate) fn block_step_for(formats: &[Format]) -> u32 {
        let sides =
            formats.iter().filter_map(|format| format.codec()).flat_map(|codec| codec.footprint().to_array());
        sides.fold(4, |step, side| {
            (1..=side).map(|times| times * step).find(|step| step % side == 0).unwrap_or(step)
        })
    }

    pub(crate) fn check_fit(self, frame: Size) -> Result<(), Problem> {
        let (page, longest) = (self.largest_side(), frame.width.max(frame.height));
        if longest > self.largest_cell() {
            let hint = format!(
                "set `atlas.size` to {}, or give the clip a smaller `frame`",
                longest.next_multiple_of(self.cell_step()).next_power_of_two()
            );
            return Err(Problem::new(
                Code::FrameTooLarge,
                format!("a {frame} frame does not fit on a {page}x{page} page"),
            )
            .with_hint(hint));
        }
        Ok(())
    }

    /// A cell's sides are multiples of this, so that it is whole blocks at each of the cell levels.
    pub(crate) fn cell_step(self) -> u32 {
        self.block_step << self.cell_levels
    }

    /// The side of the largest cell that a page holds.
    pub(crate) fn largest_cell(self) -> u32 {
        self.largest_side() - self.largest_side() % self.cell_step()
    }

    pub(crate) fn largest_side(self) -> u32 {
        self.side.unwrap_or(if self.style == Style::Grid { PAGE_SIDE } else { AUTO_SIDE })
    }

    /// How many mip levels of a page, from the first, are copied from the blocks of its cells. The rest are compressed
    /// from the whole page, as all of a grid's are: its cells are not whole blocks.
    pub(crate) fn levels_from_cells(self) -> u32 {
        if self.style == Style::Grid { 0 } else { self.cell_levels + 1 }
    }
}
