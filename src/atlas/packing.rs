//! The settings that say how frames are cut and laid on pages.

use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::raster::Size;

/// The largest page that `"size": "auto"` makes.
const AUTO_SIDE: u32 = 2048;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    /// `None` chooses one.
    pub(crate) side: Option<u32>,
    pub(crate) padding: u32,
    pub(crate) trim: bool,
    /// Beyond the first.
    pub(crate) mip_levels: u32,
}

impl Packing {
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

    /// A cell's sides are multiples of this, so that it is whole blocks at every level.
    pub(crate) fn cell_step(self) -> u32 {
        4 << self.mip_levels
    }

    /// A cell is stored as grids. For each map, they are its pixels and then the blocks of each level.
    pub(crate) fn grids_per_map(self) -> usize {
        2 + self.mip_levels as usize
    }

    pub(crate) fn largest_side(self) -> u32 {
        self.side.unwrap_or(AUTO_SIDE)
    }
}
