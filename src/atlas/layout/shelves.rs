//! Shelf packing: a page is divided into horizontal shelves, and each is filled from the left.

use crate::base::raster::{Rect, Size};

#[derive(Clone, Copy)]
struct Shelf {
    top: u32,
    height: u32,
    /// The width filled so far.
    used: u32,
}

#[derive(Clone)]
pub(super) struct Shelves {
    page: Size,
    shelves: Vec<Shelf>,
}

impl Shelves {
    pub(super) fn new(page: Size) -> Self {
        Shelves { page, shelves: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.shelves.len()
    }

    /// Puts a cell on the shortest shelf that has room for it, or starts a new shelf. `None` if neither is possible. It
    /// packs best when tall cells come first.
    pub(super) fn place(&mut self, size: Size) -> Option<Rect> {
        let holds =
            |shelf: &&mut Shelf| size.height <= shelf.height && shelf.used + size.width <= self.page.width;
        if let Some(shelf) = self.shelves.iter_mut().filter(holds).min_by_key(|shelf| shelf.height) {
            shelf.used += size.width;
            return Some(Rect { x: shelf.used - size.width, y: shelf.top, size });
        }
        let top = self.shelves.last().map_or(0, |shelf| shelf.top + shelf.height);
        (top + size.height <= self.page.height && size.width <= self.page.width).then(|| {
            self.shelves.push(Shelf { top, height: size.height, used: size.width });
            Rect { x: 0, y: top, size }
        })
    }
}
