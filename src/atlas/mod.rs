//! From finished frames to pages: cut each frame to a cell, and lay the cells out on pages.

mod cell;
pub(crate) mod export;
mod json;
mod layout;
pub(crate) mod manifest;
mod mips;
mod packing;
mod polygon;
mod shape;
mod store;

pub(crate) use self::cell::{Cell, CellId, Cut, Edges};
pub(crate) use self::layout::{Layout, Page};
pub(crate) use self::mips::{page_sample, smaller_levels};
pub(crate) use self::packing::{Packing, Style};
pub(crate) use self::shape::{PageSizes, Shape};
pub(crate) use self::store::{BlockStore, PixelStore, StoredBlocks, StoredFrame};
