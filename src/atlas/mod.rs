//! From finished frames to pages: cut each frame to a cell, keep each distinct cell once, and shelve them.

mod cell;
mod layout;
mod shelves;
mod store;

pub(crate) use self::cell::{Cell, CellId, Cut};
pub(crate) use self::layout::Layout;
pub(crate) use self::store::Store;

/// The largest page that `"size": "auto"` makes.
const AUTO_SIDE: u32 = 2048;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    /// `None` chooses one.
    pub(crate) side: Option<u32>,
    pub(crate) padding: u32,
    pub(crate) trim: bool,
}

impl Packing {
    fn largest_side(self) -> u32 {
        self.side.unwrap_or(AUTO_SIDE)
    }
}
