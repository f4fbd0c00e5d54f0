//! Decides the size of each page, and where each cell goes.

use serde::Serialize;

use super::cell::CellId;
use super::packing::{Packing, Style};
use super::shelved::Shelved;
use crate::base::raster::{Rect, Size};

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

impl Layout {
    /// `clips` has the cell of each frame, and `grids` each clip's columns and rows. All must fit as `packing` says.
    pub(crate) fn new(clips: &[Vec<CellId>], grids: &[Size], packing: Packing) -> Layout {
        match packing.style {
            Style::Shelf => {
                let Shelved { side, pages, homes } = Shelved::new(clips, packing);
                let place = |(&page, cell): (&usize, &CellId)| (page, pages[page].cells[cell]);
                let homes = homes
                    .iter()
                    .zip(clips)
                    .map(|(homes, cells)| homes.iter().zip(cells).map(place).collect());
                Layout {
                    homes: homes.collect(),
                    pages: pages
                        .into_iter()
                        .map(|page| Page {
                            size: Size::new(side, side),
                            cells: page.cells.into_iter().collect(),
                        })
                        .collect(),
                }
            }
            Style::Grid => {
                let pages =
                    Vec::from_iter(clips.iter().zip(grids).map(|(cells, &grid)| grid_page(cells, grid)));
                let homes =
                    |(number, page): (usize, &Page)| page.cells.iter().map(|&(_, at)| (number, at)).collect();
                Layout { homes: pages.iter().enumerate().map(homes).collect(), pages }
            }
        }
    }
}

/// The cells must be of one size.
fn grid_page(cells: &[CellId], Size { width: columns, height: rows }: Size) -> Page {
    let size = cells[0].size;
    let at = |number: u32| Rect { x: number % columns * size.width, y: number / columns * size.height, size };
    Page {
        size: Size::new(columns * size.width, rows * size.height),
        cells: cells.iter().copied().zip((0..).map(at)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cell(digest: u128, width: u32, height: u32) -> CellId {
        CellId { digest, size: Size::new(width, height) }
    }

    const AUTO: Packing = Packing {
        style: Style::Shelf,
        cell_levels: 0,
        side: None,
        padding: 0,
        trim: false,
        trim_threshold: 0,
        mip_levels: 0,
        block_step: 4,
        is_aligned: true,
    };

    #[test]
    fn auto_takes_the_smallest_square_then_more_pages() {
        for (frames, side, pages) in [(1, 128, 1), (4, 256, 1), (5, 512, 1), (256, 2048, 1), (257, 2048, 2)] {
            let layout = Layout::new(&[(0..frames).map(|frame| cell(frame, 128, 128)).collect()], &[], AUTO);
            assert_eq!((layout.pages[0].size.width, layout.pages.len()), (side, pages), "{frames} frames");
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
            let layout = Layout::new(&clips, &[], Packing { side: Some(128), ..AUTO });
            let mut owners = std::collections::HashMap::new();
            for (number, clip) in clips.iter().enumerate() {
                for (frame, &cell) in clip.iter().enumerate() {
                    let (page, Rect { x, y, size }) = layout.homes[number][frame];
                    prop_assert!(size == cell.size && x % 4 == 0 && y % 4 == 0);
                    prop_assert!(x + size.width <= 128 && y + size.height <= 128);
                    for block in 0..size.area() as u32 / 16 {
                        let at = (page, x / 4 + block % (size.width / 4), y / 4 + block / (size.width / 4));
                        prop_assert_eq!(*owners.entry(at).or_insert(cell), cell);
                    }
                }
                // Shelves always hold a quarter of a page of cells that are at most half its side.
                let fits_alone = clip.iter().map(|cell| cell.size.area()).sum::<usize>() <= 64 * 64;
                prop_assert!(!fits_alone || layout.homes[number].windows(2).all(|pair| pair[0].0 == pair[1].0));
            }
        }
    }
}
