//! Decides the page size, and where each cell goes.
//!
//! If all the cells fit on one page, the smallest allowed power of two is used. Otherwise pages have the largest size,
//! and each clip goes on the first page with room for all of it. Only a clip too large for an empty page is split.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::cell::CellId;
use super::packing::Packing;
use super::shelves::Shelves;
use crate::base::raster::Rect;

pub(crate) struct Page {
    shelves: Shelves,
    free_area: usize,
    pub(crate) cells: IndexMap<CellId, Rect>,
}

/// In a cache key, a page is which cells it holds and where.
impl Serialize for Page {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.cells)
    }
}

impl Page {
    fn new(side: u32) -> Self {
        Page { shelves: Shelves::new(side), free_area: side.pow(2) as usize, cells: IndexMap::new() }
    }

    /// Places all of `cells` or none, and returns whether they fitted. A cell already on the page is shared.
    fn take(&mut self, cells: &[CellId]) -> bool {
        let new: Vec<_> = cells.iter().filter(|&cell| !self.cells.contains_key(cell)).collect();
        let Some(free_area) = self.free_area.checked_sub(new.iter().map(|cell| cell.size.area()).sum())
        else {
            return false;
        };
        let mut shelves = self.shelves.clone();
        let placed: Option<Vec<_>> =
            new.into_iter().map(|&cell| Some((cell, shelves.place(cell.size)?))).collect();
        let Some(placed) = placed else { return false };
        (self.shelves, self.free_area) = (shelves, free_area);
        self.cells.extend(placed);
        true
    }
}

pub(crate) struct Layout {
    pub(crate) side: u32,
    pub(crate) pages: Vec<Page>,
    /// The page of each frame of each clip.
    homes: Vec<Vec<usize>>,
}

impl Layout {
    /// Every cell must fit on the largest page that `packing` allows.
    pub(crate) fn new(clips: &[Vec<CellId>], packing: Packing) -> Layout {
        let (everything, largest) = (tallest_first(clips.iter().flatten()), packing.largest_side());
        let homes = clips.iter().map(|clip| vec![0; clip.len()]).collect();
        let sides = (packing.side.unwrap_or(4).ilog2()..=largest.ilog2()).map(|power| 1 << power);
        for side in sides {
            let mut page = Page::new(side);
            if page.take(&everything) {
                return Layout { side, pages: vec![page], homes };
            }
        }

        let mut layout = Layout { side: largest, pages: Vec::new(), homes };
        let mut order: Vec<usize> = (0..clips.len()).collect();
        order.sort_by_key(|&clip| Reverse(clips[clip].iter().map(|cell| cell.size.height).max()));
        for clip in order {
            // Keep a clip on one page if possible, so that a game can play it without switching textures.
            let together = layout.find_room(&tallest_first(&clips[clip]));
            for (frame, &cell) in clips[clip].iter().enumerate() {
                layout.homes[clip][frame] =
                    together.or_else(|| layout.find_room(&[cell])).expect("a cell fits a page");
            }
        }
        layout
    }

    /// Puts `cells` on the first page that takes them all, which may be a new one.
    fn find_room(&mut self, cells: &[CellId]) -> Option<usize> {
        self.pages.iter_mut().position(|page| page.take(cells)).or_else(|| {
            let mut page = Page::new(self.side);
            page.take(cells).then(|| {
                self.pages.push(page);
                self.pages.len() - 1
            })
        })
    }

    /// The page of a frame, and its cell's place there.
    pub(crate) fn find(&self, clip: usize, frame: usize, cell: CellId) -> (usize, Rect) {
        let page = self.homes[clip][frame];
        (page, self.pages[page].cells[&cell])
    }
}

/// The distinct cells, tallest first. Cells of equal height keep their order.
fn tallest_first<'a>(cells: impl IntoIterator<Item = &'a CellId>) -> Vec<CellId> {
    let mut distinct: Vec<CellId> = IndexSet::<&CellId>::from_iter(cells).into_iter().copied().collect();
    distinct.sort_by_key(|cell| Reverse(cell.size.height));
    distinct
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::raster::Size;

    fn cell(digest: u128, width: u32, height: u32) -> CellId {
        CellId { digest, size: Size::new(width, height) }
    }

    const AUTO: Packing =
        Packing { side: None, padding: 0, trim: false, trim_threshold: 0, mip_levels: 0, block_step: 4 };

    #[test]
    fn auto_takes_the_smallest_square_then_more_pages() {
        for (frames, side, pages) in [(1, 128, 1), (4, 256, 1), (5, 512, 1), (256, 2048, 1), (257, 2048, 2)] {
            let layout = Layout::new(&[(0..frames).map(|frame| cell(frame, 128, 128)).collect()], AUTO);
            assert_eq!((layout.side, layout.pages.len()), (side, pages), "{frames} frames");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn cells_never_overlap_and_clips_stay_together(
            clips in prop::collection::vec(prop::collection::vec((0..3u128, 1..=16u32, 1..=16u32), 1..12), 1..12),
        ) {
            let to_cell = |&(digest, width, height): &(u128, u32, u32)| cell(digest, 4 * width, 4 * height);
            let clips: Vec<Vec<CellId>> = clips.iter().map(|clip| clip.iter().map(to_cell).collect()).collect();
            let layout = Layout::new(&clips, Packing { side: Some(128), ..AUTO });
            let mut owners = std::collections::HashMap::new();
            for (number, clip) in clips.iter().enumerate() {
                for (frame, &cell) in clip.iter().enumerate() {
                    let (page, Rect { x, y, size }) = layout.find(number, frame, cell);
                    prop_assert!(size == cell.size && x % 4 == 0 && y % 4 == 0);
                    prop_assert!(x + size.width <= 128 && y + size.height <= 128);
                    for block in 0..size.area() as u32 / 16 {
                        let at = (page, x / 4 + block % (size.width / 4), y / 4 + block / (size.width / 4));
                        prop_assert_eq!(*owners.entry(at).or_insert(cell), cell);
                    }
                }
                // Shelves always hold a quarter of a page of cells that are at most half its side.
                let fits_alone = clip.iter().map(|cell| cell.size.area()).sum::<usize>() <= 64 * 64;
                prop_assert!(!fits_alone || layout.homes[number].windows(2).all(|pair| pair[0] == pair[1]));
            }
        }
    }
}
