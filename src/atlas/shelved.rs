//! Shares cells out among square pages of shelves.
//!
//! If all the cells fit on one page, the smallest allowed power of two is used. Otherwise pages have the largest size,
//! and each clip goes on the first page with room for all of it. Only a clip too large for an empty page is split.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::cell::CellId;
use super::packing::Packing;
use super::shelves::Shelves;
use crate::base::raster::Rect;

pub(super) struct Shelved {
    pub(super) side: u32,
    pub(super) pages: Vec<OpenPage>,
    /// The page of each frame of each clip.
    pub(super) homes: Vec<Vec<usize>>,
}

pub(super) struct OpenPage {
    shelves: Shelves,
    free_area: usize,
    pub(super) cells: IndexMap<CellId, Rect>,
}

impl OpenPage {
    fn new(side: u32) -> Self {
        OpenPage { shelves: Shelves::new(side), free_area: side.pow(2) as usize, cells: IndexMap::new() }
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

impl Shelved {
    /// Every cell must fit on the largest page that `packing` allows.
    pub(super) fn new(clips: &[Vec<CellId>], packing: Packing) -> Shelved {
        let (everything, largest) = (tallest_first(clips.iter().flatten()), packing.largest_side());
        let homes = clips.iter().map(|clip| vec![0; clip.len()]).collect();
        let sides = (packing.side.unwrap_or(4).ilog2()..=largest.ilog2()).map(|power| 1 << power);
        for side in sides {
            let mut page = OpenPage::new(side);
            if page.take(&everything) {
                return Shelved { side, pages: vec![page], homes };
            }
        }

        let mut shelved = Shelved { side: largest, pages: Vec::new(), homes };
        let mut order: Vec<usize> = (0..clips.len()).collect();
        order.sort_by_key(|&clip| Reverse(clips[clip].iter().map(|cell| cell.size.height).max()));
        for clip in order {
            // Keep a clip on one page if possible, so that a game can play it without switching textures.
            let together = shelved.find_room(&tallest_first(&clips[clip]));
            for (frame, &cell) in clips[clip].iter().enumerate() {
                shelved.homes[clip][frame] =
                    together.or_else(|| shelved.find_room(&[cell])).expect("a cell fits a page");
            }
        }
        shelved
    }

    /// Puts `cells` on the first page that takes them all, which may be a new one.
    fn find_room(&mut self, cells: &[CellId]) -> Option<usize> {
        self.pages.iter_mut().position(|page| page.take(cells)).or_else(|| {
            let mut page = OpenPage::new(self.side);
            page.take(cells).then(|| {
                self.pages.push(page);
                self.pages.len() - 1
            })
        })
    }
}

/// The distinct cells, tallest first. Cells of equal height keep their order.
fn tallest_first<'a>(cells: impl IntoIterator<Item = &'a CellId>) -> Vec<CellId> {
    let mut distinct: Vec<CellId> = IndexSet::<&CellId>::from_iter(cells).into_iter().copied().collect();
    distinct.sort_by_key(|cell| Reverse(cell.size.height));
    distinct
}
