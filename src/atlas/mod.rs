//! From finished frames to pages: cut each frame to a cell, and lay the cells out on shelves or in grids.

mod cell;
pub(crate) mod export;
mod layout;
pub(crate) mod manifest;
mod mips;
mod packing;
mod shelved;
mod shelves;
mod store;

pub(crate) use self::cell::{Cell, CellId, Cut};
pub(crate) use self::layout::{Layout, Page};
pub(crate) use self::mips::{page_sample, smaller_levels};
pub(crate) use self::packing::{Packing, Style};
pub(crate) use self::store::{BlockStore, PixelStore, StoredBlocks, StoredFrame};
