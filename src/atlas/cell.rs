//! A frame as it sits on a page: trimmed, with a margin, and a whole number of blocks.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::packing::Packing;
use super::polygon::Polygon;
use crate::base::maps::{Map, Shows};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Rect, Size};
use crate::base::settings::Settings;
use crate::frames::passes::Frame;

/// Names a cell by its pixels, so frames that are equal in every map share one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CellId {
    pub(super) digest: u128,
    pub(crate) size: Size,
}

/// What a clip's own settings ask of the edges of its frames.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Edges {
    wraps: bool,
    /// A tile must keep its period, and most engines cannot stretch a nine-slice that has been trimmed.
    may_trim: bool,
}

impl Edges {
    pub(crate) fn of(settings: &Settings) -> Edges {
        Edges { wraps: settings.tile, may_trim: !settings.tile && settings.slice.is_none() }
    }

    pub(crate) fn are_trimmed(self, packing: Packing) -> bool {
        packing.trim && self.may_trim
    }
}

/// How a frame was cut.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cut {
    pub(crate) cell: CellId,
    pub(crate) frame: Size,
    /// The part of the frame that a game draws.
    pub(crate) kept: Rect,
    /// Where that part starts in the cell.
    pub(crate) inset: [u32; 2],
    pub(crate) is_blank: bool,
    /// Whether it has any light in an emissive map.
    pub(crate) emits: bool,
    /// Whether something shows on an edge of the cell, where a neighbour may touch it.
    pub(crate) fills_cell: bool,
    /// What a full byte of its motion map means, if it has one.
    pub(crate) motion_scale: Option<f64>,
    /// Around what shows in the kept part, if the packing asks for that.
    pub(crate) polygon: Option<Polygon>,
    /// Whether a margin that passes the frame's edge comes from its other side, as for a tile, or repeats the edge.
    wraps: bool,
}

impl Cut {
    /// One map of the cell, from that map of the frame.
    pub(crate) fn apply<P: Copy + Default>(&self, frame: &Image<P>) -> Image<P> {
        let corner = [self.kept.x as i32 - self.inset[0] as i32, self.kept.y as i32 - self.inset[1] as i32];
        frame.window(corner, self.cell.size, self.wraps)
    }
}

pub(crate) struct Cell {
    pub(crate) cut: Cut,
    /// One for each map of the look.
    pub(crate) images: Vec<Image>,
}

impl Cell {
    pub(crate) fn new(frame: &Frame, maps: &[Map], packing: Packing, edges: Edges) -> Result<Cell, Problem> {
        let whole = Rect { x: 0, y: 0, size: frame.size() };
        let [covered, lit] = [Shows::ByOwnAlpha, Shows::AsLight]
            .map(|shows| frame.visible_bounds(shows, packing.trim_threshold));
        let visible = covered.into_iter().chain(lit).reduce(Rect::union);
        let reach = frame.tracking.and_then(|tracking| tracking.reach);
        let kept = if edges.are_trimmed(packing) {
            visible
                .into_iter()
                .chain(reach)
                .reduce(Rect::union)
                .unwrap_or(Rect { size: Size::new(1, 1), ..whole })
        } else {
            whole
        };
        packing.check_fit(kept.size)?;
        let (sides, page) = (kept.size.to_array(), packing.pages.largest.to_array());
        // Padding keeps neighbours apart, and a frame that spans the page has none on that axis.
        let inset = [0, 1].map(|axis| packing.padding.min((page[axis] - sides[axis]) / 2));
        let [width, height] = [0, 1].map(|axis| {
            (sides[axis] + 2 * inset[axis]).next_multiple_of(packing.cell_step()).min(page[axis])
        });
        let cell = CellId { digest: 0, size: Size::new(width, height) };
        let fills_cell = visible.is_some_and(|Rect { x, y, size }| {
            let [left, top] = [x + inset[0] - kept.x, y + inset[1] - kept.y];
            left == 0 || top == 0 || left + size.width == width || top + size.height == height
        });
        let mut cut = Cut {
            cell,
            frame: whole.size,
            kept,
            inset,
            is_blank: visible.is_none(),
            emits: lit.is_some(),
            fills_cell,
            motion_scale: frame.tracking.map(|tracking| tracking.scale),
            polygon: packing.polygon.map(|corners| {
                Polygon::around(frame.visible_runs(kept, packing.trim_threshold).chain(reach), kept, corners)
            }),
            wraps: edges.wraps,
        };

        let images =
            Vec::from_iter(maps.iter().filter_map(|&map| frame.map(map)).map(|image| cut.apply(image)));
        let deep = frame
            .deep
            .iter()
            .map(|(_, image)| XxHash3_128::oneshot(bytemuck::cast_slice(&cut.apply(image).pixels)));
        let digests: Vec<u128> =
            images.iter().map(|image| XxHash3_128::oneshot(image.bytes())).chain(deep).collect();
        cut.cell.digest = XxHash3_128::oneshot(bytemuck::cast_slice(&digests));
        Ok(Cell { cut, images })
    }
}
