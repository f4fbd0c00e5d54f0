//! Android's nine-patch image, `NAME.9.png`: a picture inside a border of one pixel.
//!
//! Black pixels along the top and the left mark what stretches, and those along the bottom and the right where content goes.

use super::decode::ImageFile;
use crate::base::borders::Borders;
use crate::base::code::Code;
use crate::base::problem::Problem;
use crate::base::raster::{ColorSpace, Image, OPAQUE, Pixel, Size};

pub(crate) struct NinePatch {
    /// Without the border.
    pub(crate) size: Size,
    pub(crate) slice: Borders,
    pub(crate) padding: Option<Borders>,
}

/// Some editors fill the border with white, and Android's red marks say nothing that an atlas can use.
const UNMARKED: [Pixel; 2] = [Pixel::MAX, OPAQUE | 0xff];

impl NinePatch {
    pub(super) fn read(file: &ImageFile, notes: &mut Vec<Problem>) -> Result<NinePatch, Problem> {
        let (picture, path) = (file.read(ColorSpace::Srgb)?, file.path.display());
        let (image, Size { width, height }) = (picture.bytes(), file.size);
        let refusal = |fault: String| {
            Problem::new(Code::BadImage, format!("`{path}` is named as a nine-patch, but {fault}")).with_hint(
                "give it a clear border of one pixel with black marks, or take `.9` out of its name",
            )
        };
        if width.min(height) < 3 {
            return Err(refusal(format!("it is only {}", file.size)));
        }
        let column = |x| marks(&image, (1..height - 1).map(|y| [x, y])).map_err(refusal);
        let row = |y| marks(&image, (1..width - 1).map(|x| [x, y])).map_err(refusal);
        let (stretches, content) = ([row(0)?, column(0)?], [row(height - 1)?, column(width - 1)?]);
        if stretches
            .iter()
            .any(|marks| marks.split(|is_marked| !is_marked).filter(|run| !run.is_empty()).count() > 1)
        {
            let message =
                format!("`{path}` marks several stretches along one side, and a nine-slice has one");
            notes.push(
                Problem::new(Code::MergedStretches, message)
                    .with_hint("all from the first mark to the last will stretch"),
            );
        }
        let borders = |[[left, right], [top, bottom]]: [[u32; 2]; 2]| Borders([left, top, right, bottom]);
        let (slice, content) = (
            stretches.map(|marks| unmarked_ends(&marks).unwrap_or([0, 0])),
            content.map(|marks| unmarked_ends(&marks)),
        );
        // As on Android, content that is marked on one axis follows the stretch on the other.
        let padding =
            (content != [None; 2]).then(|| borders([0, 1].map(|axis| content[axis].unwrap_or(slice[axis]))));
        Ok(NinePatch { size: Size::new(width - 2, height - 2), slice: borders(slice), padding })
    }
}

fn marks(image: &Image, line: impl Iterator<Item = [u32; 2]>) -> Result<Vec<bool>, String> {
    let is_marked = |[x, y]: [u32; 2]| match image.row(y)[x as usize] {
        OPAQUE => Ok(true),
        pixel if pixel & OPAQUE == 0 || UNMARKED.contains(&pixel) => Ok(false),
        _ => Err(format!("its border is neither clear nor black at ({x}, {y})")),
    };
    line.map(is_marked).collect()
}

/// The pixels before the first mark and after the last. `None` if there is no mark.
fn unmarked_ends(marks: &[bool]) -> Option<[u32; 2]> {
    let is_marked = |&mark: &bool| mark;
    Some([marks.iter().position(is_marked)? as u32, marks.iter().rev().position(is_marked)? as u32])
}
