//! From finished frames to pages: cut each frame to a cell, keep each distinct cell once, and shelve them.

mod cell;
pub(crate) mod export;
mod layout;
pub(crate) mod manifest;
mod mips;
mod packing;
mod shelves;
mod store;

pub(crate) use self::cell::{Cell, CellId, Cut};
pub(crate) use self::layout::{Layout, Page};
pub(crate) use self::mips::page_sample;
pub(crate) use self::packing::Packing;
pub(crate) use self::store::{BlockStore, PixelStore, StoredBlocks, StoredFrame};
