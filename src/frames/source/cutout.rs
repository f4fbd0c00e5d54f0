//! Where a frame is in a larger image: a cell of a sprite sheet, or a trimmed and rotated sprite of an atlas.

use serde::Serialize;

use crate::base::code::Code;
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::raster::{Rect, Size};

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Cutout {
    /// The top left of the stored pixels, in the image.
    pub(super) corner: [u32; 2],
    /// Whether the image holds them turned a quarter clockwise.
    pub(super) is_rotated: bool,
    /// Where they go in the frame, which is clear around them.
    pub(super) place: Rect,
    pub(super) frame: Size,
}

impl Cutout {
    pub(super) fn plain(corner: [u32; 2], size: Size) -> Cutout {
        Cutout { corner, is_rotated: false, place: Rect { x: 0, y: 0, size }, frame: size }
    }

    /// `None` if the frame is just the image.
    pub(super) fn apply(&self, picture: &Picture) -> Option<Picture> {
        let Cutout { corner: [left, top], is_rotated, place, frame } = *self;
        let source = |x: u32, y: u32| {
            let (x, y) = (x.wrapping_sub(place.x), y.wrapping_sub(place.y));
            let is_stored = x < place.size.width && y < place.size.height;
            is_stored.then(|| {
                if is_rotated { [left + place.size.height - 1 - y, top + x] } else { [left + x, top + y] }
            })
        };
        (*self != Cutout::plain([0, 0], picture.size())).then(|| picture.gather(frame, source))
    }
}

/// How a sprite sheet is divided. Each pair is across, then down.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub(crate) cells: [u32; 2],
    /// Pixels at each edge of the sheet.
    pub(crate) margin: [u32; 2],
    /// Pixels between two cells.
    pub(crate) spacing: [u32; 2],
}

impl Grid {
    pub(super) fn check(&self, sheet: Size) -> Result<(), Problem> {
        let Grid { cells: cells @ [columns, rows], margin, spacing } = *self;
        let fits = |axis: usize| {
            2 * margin[axis] + (cells[axis] - 1) * spacing[axis] + cells[axis] <= sheet.to_array()[axis]
        };
        if fits(0) && fits(1) {
            return Ok(());
        }
        let message = format!("a {sheet} sheet cannot have {columns} columns and {rows} rows");
        let is_plain = [margin, spacing] == [[0; 2]; 2];
        let hint =
            if is_plain { "`grid` counts cells, not pixels" } else { "check `grid`, `margin` and `spacing`" };
        Err(Problem::new(Code::OutOfRange, message).with_hint(hint))
    }

    /// Cells are numbered row by row. Their edges are rounded to the nearest pixel, as a sheet need not divide evenly.
    pub(super) fn cell(&self, sheet: Size, number: u32) -> Cutout {
        let [(left, width), (top, height)] = [0, 1].map(|axis| {
            let (count, cell) = (self.cells[axis], [number % self.cells[0], number / self.cells[0]][axis]);
            // Each cell is measured with the gap after it, which the last one lacks.
            let span = sheet.to_array()[axis] - 2 * self.margin[axis] + self.spacing[axis];
            let [start, end] = [cell, cell + 1].map(|edge| (2 * edge * span + count) / (2 * count));
            (self.margin[axis] + start, end - start - self.spacing[axis])
        });
        Cutout::plain([left, top], Size::new(width, height))
    }
}
