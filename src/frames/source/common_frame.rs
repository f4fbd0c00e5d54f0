//! One frame that holds each of a clip's drawings with their pivots together, as a grid and motion vectors need.

use glam::{DVec2, UVec2};
use serde::Serialize;

use crate::base::code::Code;
use crate::base::limits::FRAME_SIDE;
use crate::base::picture::Picture;
use crate::base::problem::Problem;
use crate::base::raster::Size;

#[derive(Serialize)]
pub(crate) struct CommonFrame {
    pub(super) size: Size,
    /// Where each drawing's top left goes.
    corners: Vec<[u32; 2]>,
}

impl CommonFrame {
    /// From the size and the pivot of each drawing. Also gives their new pivots, which are within a pixel of each other.
    pub(super) fn around(drawings: &[(Size, [f64; 2])]) -> Result<(Self, Vec<[f64; 2]>), Problem> {
        let anchor =
            |&(size, pivot): &(Size, [f64; 2])| DVec2::from(pivot) * UVec2::from(size.to_array()).as_dvec2();
        let farthest = drawings.iter().map(anchor).fold(DVec2::MIN, DVec2::max);
        let corners = Vec::from_iter(drawings.iter().map(|own| (farthest - anchor(own)).round().as_uvec2()));
        let ends =
            drawings.iter().zip(&corners).map(|((size, _), corner)| corner + UVec2::from(size.to_array()));
        let extent = ends.fold(UVec2::ONE, UVec2::max);
        let size = Size::new(extent.x, extent.y);
        if extent.max_element() > FRAME_SIDE {
            let message = format!(
                "with their pivots together the frames span {size}, over the limit of {FRAME_SIDE} a side"
            );
            return Err(Problem::new(Code::Limit, message)
                .with_hint("give the clip one `pivot`, or a smaller `frame`"));
        }
        let pivot =
            |(own, corner): (_, &UVec2)| ((anchor(own) + corner.as_dvec2()) / extent.as_dvec2()).into();
        let pivots = drawings.iter().zip(&corners).map(pivot).collect();
        Ok((CommonFrame { size, corners: corners.into_iter().map(Into::into).collect() }, pivots))
    }

    pub(super) fn place(&self, frame: u32, picture: &Picture) -> Picture {
        let ([left, top], own) = (self.corners[frame as usize], picture.size());
        picture.gather(self.size, |x, y| {
            Some([
                x.checked_sub(left).filter(|&x| x < own.width)?,
                y.checked_sub(top).filter(|&y| y < own.height)?,
            ])
        })
    }
}
