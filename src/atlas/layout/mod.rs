//! Decides the size of each page, and where each cell goes.
//!
//! ```text
//! paging.rs -> search.rs -> bin.rs -> shelves.rs or max_rects.rs
//! which page   what size    in what   where on the page
//!                           order
//! ```

mod bin;
mod max_rects;
mod paging;
mod search;
mod shelves;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use self::bin::Method;
use self::paging::{Paged, Paging};
use super::cell::CellId;
use super::packing::{Packing, Style};
use crate::base::raster::{Rect, Size};
use crate::files::cache::{Cache, Key};

/// In a cache key, it stands for its pixels: a cell's id is their digest.
#[derive(Serialize)]
pub(crate) struct Page {
    pub(crate) size: Size,
    pub(crate) cells: Vec<(CellId, Rect)>,
}

pub(crate) struct Layout {
    pub(crate) pages: Vec<Page>,
    /// For each frame of each clip: its page, and its cell's place there.
    pub(crate) homes: Vec<Vec<(usize, Rect)>>,
}

/// All that decides a layout. It knows no pixels, so a cell that is repainted at its old size moves nothing.
#[derive(Serialize)]
struct LayoutKey<'a> {
    /// Of each distinct cell.
    sizes: Vec<Size>,
    /// For each frame of each clip, the position of its cell in `sizes`.
    clips: Vec<Vec<usize>>,
    grids: &'a [Size],
    packing: Packing,
}

impl Key for LayoutKey<'_> {
    const KIND: &'static str = "layout";
}

#[derive(Serialize, Deserialize)]
struct Places {
    pages: Vec<Size>,
    /// For each frame of each clip: its page, and its cell's top left.
    corners: Vec<Vec<(usize, [u32; 2])>>,
}

impl Layout {
    /// `clips` has the cell of each frame, and `grids` each clip's columns and rows. All must fit as `packing` says.
    pub(crate) fn new(clips: &[Vec<CellId>], grids: &[Size], packing: Packing, cache: &Cache) -> Layout {
        let mut distinct = IndexSet::with_hasher(FxBuildHasher);
        let numbered = clips
            .iter()
            .map(|cells| cells.iter().map(|cell| distinct.insert_full(cell).0).collect())
            .collect();
        let key = LayoutKey {
            sizes: distinct.iter().map(|cell| cell.size).collect(),
            clips: numbered,
            grids,
            packing,
        };
        let places = cache.value(&key, || match packing.style {
            Style::Shelf => key.packed(&Method::SHELVES),
            Style::MaxRects => key.packed(&Method::MAX_RECTS),
            Style::Grid => key.in_grids(),
        });

        let (mut contents, mut homes) =
            (vec![IndexMap::with_hasher(FxBuildHasher); places.pages.len()], Vec::new());
        for (cells, corners) in clips.iter().zip(places.corners) {
            let home = |(&cell, (page, [x, y])): (&CellId, (usize, [u32; 2]))| {
                let at = Rect { x, y, size: cell.size };
                contents[page].insert([x, y], (cell, at));
                (page, at)
            };
            homes.push(cells.iter().zip(corners).map(home).collect());
        }
        let pages = places.pages.into_iter().zip(contents);
        Layout {
            pages: pages.map(|(size, cells)| Page { size, cells: cells.into_values().collect() }).collect(),
            homes,
        }
    }
}

impl LayoutKey<'_> {
    fn packed(&self, methods: &[Method]) -> Places {
        let (sizes, clips, shrinks) = (&self.sizes, &self.clips, self.packing.is_tight());
        let Paged { pages, homes } =
            Paging { sizes, clips, pages: self.packing.pages, methods, shrinks }.run();
        let places =
            Vec::from_iter(pages.iter().map(|page| FxHashMap::from_iter(page.cells.iter().copied())));
        let corner = |(cell, page): (&usize, usize)| (page, [places[page][cell].x, places[page][cell].y]);
        Places {
            pages: pages.iter().map(|page| page.size).collect(),
            corners: clips
                .iter()
                .zip(homes)
                .map(|(cells, homes)| cells.iter().zip(homes).map(corner).collect())
                .collect(),
        }
    }

    /// A clip's cells must be of one size.
    fn in_grids(&self) -> Places {
        let page = |(page, (cells, grid)): (usize, (&Vec<usize>, &Size))| {
            let (Size { width, height }, columns) = (self.sizes[cells[0]], grid.width);
            let corner = |number: u32| (page, [number % columns * width, number / columns * height]);
            (Size::new(columns * width, grid.height * height), (0..cells.len() as u32).map(corner).collect())
        };
        let (pages, corners) = self.clips.iter().zip(self.grids).enumerate().map(page).unzip();
        Places { pages, corners }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::atlas::{PageSizes, Shape};
    use crate::base::table::Named;

    fn lay_out(clips: &[Vec<CellId>], style: Style, pages: PageSizes) -> Layout {
        Layout::new(clips, &[], Packing::new(style, pages), &Cache::default())
    }

    fn cell(digest: u128, width: u32, height: u32) -> CellId {
        CellId { digest, size: Size::new(width, height) }
    }

    #[test]
    fn each_shape_takes_its_smallest_page_and_then_more() {
        use {Shape::*, Style::*};
        for (style, shape, frames, sizes) in [
            (Shelf, Square, 1, "128x128"),
            (Shelf, Square, 5, "512x512"),
            (Shelf, Square, 256, "2048x2048"),
            (Shelf, Square, 257, "2048x2048 2048x2048"),
            (Shelf, Pow2, 7, "512x256"),
            (Shelf, Any, 15, "640x384"),
            (MaxRects, Square, 258, "2048x2048 256x256"),
            (MaxRects, Pow2, 258, "2048x2048 256x128"),
            (MaxRects, Any, 262, "2048x2048 768x128"),
            (MaxRects, Any, 143, "1664x1408"),
        ] {
            let clips = Vec::from_iter((0..frames).map(|frame| vec![cell(frame, 128, 128)]));
            let layout = lay_out(&clips, style, PageSizes::up_to(Size::new(2048, 2048), shape));
            assert_eq!(
                Vec::from_iter(layout.pages.iter().map(|page| page.size.to_string())).join(" "),
                sizes
            );
        }
    }

    #[test]
    fn max_rects_finds_a_pinwheel_that_no_shelves_can_make() {
        let sizes = [(30, 20), (20, 30), (30, 20), (20, 30), (10, 10)];
        let clips = Vec::from_iter(
            (0..).zip(sizes).map(|(digest, (width, height))| vec![cell(digest, width, height)]),
        );
        let layout = lay_out(&clips, Style::MaxRects, PageSizes::up_to(Size::new(64, 64), Shape::Any));
        assert_eq!(Vec::from_iter(layout.pages.iter().map(|page| page.size)), [Size::new(50, 50)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(60))]

        #[test]
        fn cells_never_overlap_and_clips_stay_together(
            clips in prop::collection::vec(prop::collection::vec((0..3u128, 1..=16u32, 1..=16u32), 1..12), 1..12),
            style in prop::sample::select(vec![Style::Shelf, Style::MaxRects]),
            shape in prop::option::of(prop::sample::select(Vec::from_iter(Shape::all()))),
        ) {
            let to_cell = |&(digest, width, height): &(u128, u32, u32)| cell(digest, 4 * width, 4 * height);
            let clips: Vec<Vec<CellId>> = clips.iter().map(|clip| clip.iter().map(to_cell).collect()).collect();
            let largest = Size::new(256, 128);
            let pages = shape.map_or(PageSizes::fixed(largest), |shape| PageSizes::up_to(largest, shape));
            let layout = lay_out(&clips, style, pages);
            prop_assert!(layout.pages.iter().all(|page| largest.holds(page.size) && pages.around(page.size) == page.size));
            let mut owners = std::collections::HashMap::new();
            for (number, clip) in clips.iter().enumerate() {
                for (frame, &cell) in clip.iter().enumerate() {
                    let (page, at @ Rect { x, y, size }) = layout.homes[number][frame];
                    prop_assert!(size == cell.size && x % 4 == 0 && y % 4 == 0 && layout.pages[page].cells.contains(&(cell, at)));
                    prop_assert!(layout.pages[page].size.holds(Size::new(x + size.width, y + size.height)));
                    for block in 0..size.area() as u32 / 16 {
                        let at = (page, x / 4 + block % (size.width / 4), y / 4 + block / (size.width / 4));
                        prop_assert_eq!(*owners.entry(at).or_insert(cell), cell);
                    }
                }
                // A page always holds a quarter of its area in cells that are at most half its side.
                let fits_alone = clip.iter().map(|cell| cell.size.area()).sum::<usize>() <= 64 * 64;
                prop_assert!(!fits_alone || layout.homes[number].windows(2).all(|pair| pair[0].0 == pair[1].0));
            }
        }
    }
}
