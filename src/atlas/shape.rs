//! The sizes that a page may have.

use serde::Serialize;

use crate::base::raster::Size;
use crate::base::table::table;

/// Of a page that is a power of two.
const MIN_SIDE: u32 = 4;

table! {
    pub(crate) enum Shape {
        /// With sides that are a power of two.
        Square = "square",
        /// Each side is a power of two of its own.
        Pow2 = "pow2",
        Any = "any",
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct PageSizes {
    pub(crate) shape: Shape,
    pub(crate) largest: Size,
    /// Whether every page is the largest.
    pub(crate) is_fixed: bool,
}

impl PageSizes {
    pub(crate) fn fixed(size: Size) -> Self {
        PageSizes { shape: Shape::Any, largest: size, is_fixed: true }
    }

    pub(crate) fn up_to(limit: Size, shape: Shape) -> Self {
        let [width, height] = limit.to_array().map(|side| 1 << side.ilog2());
        let largest = match shape {
            Shape::Square => Size::new(width.min(height), width.min(height)),
            Shape::Pow2 => Size::new(width, height),
            Shape::Any => limit,
        };
        PageSizes { shape, largest, is_fixed: false }
    }

    pub(crate) fn are_powers_of_two(self) -> bool {
        if self.is_fixed {
            self.largest.to_array().iter().all(|side| side.is_power_of_two())
        } else {
            self.shape != Shape::Any
        }
    }

    /// The smallest that holds `content`, which must fit the largest.
    pub(super) fn around(self, content: Size) -> Size {
        let [width, height] = content.to_array().map(|side| side.next_power_of_two().max(MIN_SIDE));
        match self.shape {
            _ if self.is_fixed => self.largest,
            Shape::Square => Size::new(width.max(height), width.max(height)),
            Shape::Pow2 => Size::new(width, height),
            Shape::Any => content,
        }
    }

    /// The tallest page of this width that has at most `area` pixels, if there is one.
    pub(super) fn tallest(self, width: u32, area: usize) -> Option<Size> {
        let height = (area / width as usize).min(self.largest.height as usize) as u32;
        let page = match self.shape {
            _ if self.is_fixed => self.largest,
            Shape::Square => Size::new(width, width),
            Shape::Pow2 => Size::new(width, 1 << height.checked_ilog2()?),
            Shape::Any => Size::new(width, height),
        };
        (page.width == width && page.height <= height && self.around(page) == page).then_some(page)
    }
}
