//! A page that is being filled, by either method.

use std::cmp::Reverse;

use super::max_rects::{MaxRects, Preference};
use super::shelves::Shelves;
use crate::base::raster::{Rect, Size};

/// One way to fill a page.
#[derive(Clone, Copy)]
pub(super) struct Method {
    /// Cells with more of this go first.
    priority: fn(Size) -> u64,
    /// `None` for shelves.
    preference: Option<Preference>,
}

fn height(size: Size) -> u64 {
    u64::from(size.height) << 32 | u64::from(size.width)
}

fn width(size: Size) -> u64 {
    u64::from(size.width) << 32 | u64::from(size.height)
}

fn area(size: Size) -> u64 {
    size.area() as u64
}

fn longer_side(size: Size) -> u64 {
    height(size).max(width(size))
}

impl Method {
    pub(super) const SHELVES: [Method; 1] =
        [Method { priority: |size| size.height.into(), preference: None }];

    /// The first is the best for most sets of cells.
    pub(super) const MAX_RECTS: [Method; 8] = [
        Method { priority: height, preference: Some(Preference::Topmost) },
        Method { priority: width, preference: Some(Preference::Leftmost) },
        Method { priority: longer_side, preference: Some(Preference::Snuggest) },
        Method { priority: area, preference: Some(Preference::Topmost) },
        Method { priority: area, preference: Some(Preference::Snuggest) },
        Method { priority: longer_side, preference: Some(Preference::Smallest) },
        Method { priority: longer_side, preference: Some(Preference::Leftmost) },
        Method { priority: area, preference: Some(Preference::Smallest) },
    ];

    pub(super) fn priority(self, cell: Size) -> u64 {
        (self.priority)(cell)
    }

    /// Cells of equal priority keep their order.
    pub(super) fn sorted(self, cells: &[usize], sizes: &[Size]) -> Vec<usize> {
        let mut order = cells.to_vec();
        order.sort_by_cached_key(|&cell| Reverse(self.priority(sizes[cell])));
        order
    }

    /// Whether it is worth trying again with the cells in another order.
    pub(super) fn takes_any_order(self) -> bool {
        self.preference.is_some()
    }

    /// No cell will be narrower or shorter than `least`.
    pub(super) fn open(self, page: Size, least: Size) -> Bin {
        match self.preference {
            None => Bin::Shelves(Shelves::new(page)),
            Some(preference) => Bin::MaxRects(MaxRects::new(page, preference, least)),
        }
    }
}

#[derive(Clone)]
pub(super) enum Bin {
    Shelves(Shelves),
    MaxRects(MaxRects),
}

impl Bin {
    pub(super) fn place(&mut self, cell: Size) -> Option<Rect> {
        match self {
            Bin::Shelves(shelves) => shelves.place(cell),
            Bin::MaxRects(spaces) => spaces.place(cell),
        }
    }

    /// Roughly the time that placing a cell takes. Its unit is that of looking at one space.
    pub(super) fn effort(&self) -> usize {
        match self {
            Bin::Shelves(shelves) => 8 + shelves.len(),
            Bin::MaxRects(spaces) => 64 + spaces.len(),
        }
    }
}
