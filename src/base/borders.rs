//! Distances in from the four edges of a frame, such as those of a nine-slice.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::code::Code;
use super::limits::FRAME_SIDE;
use super::problem::Problem;
use super::raster::Size;
use super::values::{expected, whole};

/// Left, top, right and bottom, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Borders(pub(crate) [u32; 4]);

impl Borders {
    /// `false` is none.
    pub(crate) fn parse(value: &Value) -> Result<Option<Borders>, Problem> {
        let width = |value| whole(value, 0..=FRAME_SIDE);
        match value.as_array().map(Vec::as_slice) {
            Some([left, top, right, bottom]) => {
                Ok(Some(Borders([width(left)?, width(top)?, width(right)?, width(bottom)?])))
            }
            _ if value == false => Ok(None),
            _ => Err(expected("[left, top, right, bottom] in pixels, or false", value)),
        }
    }

    /// The same parts of a frame that has been resized. They still leave a pixel between them.
    pub(crate) fn resized(self, old: Size, new: Size) -> Borders {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let [old, new] = [old, new].map(|size| size.to_array()[axis]);
            let [before, after] =
                [self.0[axis], self.0[axis + 2]].map(|width| (2 * width * new + old) / (2 * old));
            let before = before.min(new - 1);
            [before, after.min(new - 1 - before)]
        });
        Borders([left, top, right, bottom])
    }

    pub(crate) fn check_fit(self, frame: Size) -> Result<(), Problem> {
        let Borders(widths @ [left, top, right, bottom]) = self;
        if frame.holds(Size::new(left + right + 1, top + bottom + 1)) {
            return Ok(());
        }
        Err(Problem::new(
            Code::OutOfRange,
            format!("the `slice` {widths:?} leaves no middle in a {frame} frame"),
        )
        .with_hint("give the widths of the left, top, right and bottom borders"))
    }
}
