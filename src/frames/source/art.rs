//! Frames that an artist has drawn: an image sequence, a sprite sheet, or an animated GIF, APNG or WebP.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::decode::{ImageFile, Reel, Timing};
use super::shared::Shared;
use super::{companions, sequence};
use crate::base::code::Code;
use crate::base::limits::FRAME_SIDE;
use crate::base::maps::{Map, Painted};
use crate::base::problem::Problem;
use crate::base::raster::{Image, OPAQUE, Rect, Size};
use crate::files::inputs::Inputs;

#[derive(Serialize)]
pub(crate) enum Art {
    Sequence(Vec<Painted<ImageFile>>),
    Sheet { files: Painted<ImageFile>, columns: u32, rows: u32 },
    Animation(Painted<ImageFile>),
}

/// Opens a colour image and its normal and emissive companions, which must match it in size and frame count.
fn open(paths: Painted<PathBuf>, inputs: &Inputs) -> Result<Painted<ImageFile>, Problem> {
    let files = paths.try_map(|path, _| ImageFile::open(path, inputs))?;
    let shape = |file: &ImageFile| match file.frames() {
        1 => file.size.to_string(),
        frames => format!("{frames} frames of {}", file.size),
    };
    files.as_ref().try_map(|file, _| {
        if shape(file) == shape(&files.color) {
            return Ok(());
        }
        let [own, color] =
            [file, &files.color].map(|file| format!("`{}` is {}", file.path.display(), shape(file)));
        Err(Problem::new(Code::BadImage, format!("{own}, but {color}")).with_hint("export them alike"))
    })?;
    Ok(files)
}

fn open_still(paths: Painted<PathBuf>, inputs: &Inputs) -> Result<Painted<ImageFile>, Problem> {
    open(paths, inputs)?.try_map(|file, _| file.still())
}

fn read(files: &Painted<ImageFile>) -> Result<Painted<Image>, Problem> {
    let Painted { color, normal, emissive } =
        files.as_ref().try_map(|file, map| file.read(map.color_space()))?;
    // Decoding an EXR can split off an emissive image. For an emissive companion with no alpha, that holds all the
    // light. The colour file's own emission is used only if there is no companion.
    let emissive = emissive.map(|light| light.emissive.unwrap_or(light.color)).or(color.emissive);
    Ok(Painted { color: color.color, normal: normal.map(|normal| normal.color), emissive })
}

/// Flips an image horizontally. In a normal map, it also negates x.
pub(super) fn mirrored(mut image: Image, map: Map) -> Image {
    image.pixels.chunks_mut(image.size.width as usize).for_each(<[_]>::reverse);
    // Opaque black means "no normal", and must stay so.
    for pixel in image.pixels.iter_mut().filter(|pixel| map == Map::Normal && **pixel != OPAQUE) {
        *pixel = (*pixel & !0xff) | (256 - (*pixel & 0xff)).min(255);
    }
    image
}

impl Art {
    /// `path` is a folder, a glob or one file.
    pub(crate) fn images(path: &Path, inputs: &Inputs, problems: &mut Vec<Problem>) -> Option<Art> {
        let paths = sequence::find(path, inputs, problems).map_err(|problem| problems.push(problem)).ok()?;
        let open = if paths.len() == 1 { open } else { open_still };
        let opened =
            paths.into_iter().map(|paths| open(paths, inputs).map_err(|problem| problems.push(problem)).ok());
        // Every file is tried, so that every bad one is named.
        let mut files: Vec<_> = opened.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        Some(if files[0].color.frames() > 1 { Art::Animation(files.remove(0)) } else { Art::Sequence(files) })
    }

    pub(crate) fn sheet(path: &Path, [columns, rows]: [u32; 2], inputs: &Inputs) -> Result<Art, Problem> {
        let files = open_still(companions::beside(path, inputs), inputs)?;
        let size = files.color.size;
        if columns > size.width || rows > size.height {
            let message = format!("a {size} sheet cannot have {columns} columns and {rows} rows");
            return Err(Problem::new(Code::OutOfRange, message).with_hint("`grid` counts cells, not pixels"));
        }
        Ok(Art::Sheet { files, columns, rows })
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Art::Sequence(files) => files.len(),
            Art::Sheet { columns, rows, .. } => (columns * rows) as usize,
            Art::Animation(files) => files.color.frames(),
        }
    }

    pub(crate) fn timing(&self) -> Option<&Timing> {
        if let Art::Animation(files) = self { files.color.timing.as_ref() } else { None }
    }

    /// The files that hold a frame, and the frame's rectangle in them.
    fn locate(&self, frame: u32) -> (&Painted<ImageFile>, Rect) {
        let whole = |files: &Painted<ImageFile>| Rect { x: 0, y: 0, size: files.color.size };
        match self {
            Art::Sequence(files) => (&files[frame as usize], whole(&files[frame as usize])),
            Art::Animation(files) => (files, whole(files)),
            Art::Sheet { files, columns, rows } => {
                // Rounded to the nearest pixel, as the sheet need not divide evenly.
                let edges = |cell: u32, count: u32, side: u32| {
                    [cell, cell + 1].map(|i| (2 * i * side + count) / (2 * count))
                };
                let [left, right] = edges(frame % columns, *columns, files.color.size.width);
                let [top, bottom] = edges(frame / columns, *rows, files.color.size.height);
                (files, Rect { x: left, y: top, size: Size::new(right - left, bottom - top) })
            }
        }
    }

    pub(super) fn size(&self, frame: u32) -> Size {
        self.locate(frame).1.size
    }

    pub(crate) fn check_sizes(&self, frames: u32, resize: Option<Size>) -> Result<(), Problem> {
        let too_large =
            |(_, cell): &(_, Rect)| resize.is_none() && cell.size.width.max(cell.size.height) > FRAME_SIDE;
        (0..frames).map(|frame| self.locate(frame)).find(too_large).map_or(Ok(()), |(files, cell)| {
            let message = format!(
                "`{}` gives a {} frame, over the limit of {FRAME_SIDE} a side",
                files.color.path.display(),
                cell.size
            );
            Err(Problem::new(Code::Limit, message).with_hint("set the clip's `frame` to resize it"))
        })
    }

    /// Starts decoding an animation, whose frames can be read only in order. `None` for other kinds of art.
    pub(super) fn play(&self, frames: Range<u32>) -> Option<Result<Painted<Reel<'_>>, Problem>> {
        let Art::Animation(files) = self else { return None };
        Some(files.as_ref().try_map(|file, _| file.play(frames.clone())))
    }

    /// Reads any one frame of a sequence or a sprite sheet. `sheet` keeps the decoded sheet between calls.
    pub(super) fn read(&self, frame: u32, sheet: &Shared<Painted<Image>>) -> Result<Painted<Image>, Problem> {
        let (files, cell) = self.locate(frame);
        match self {
            Art::Sheet { .. } => Ok(sheet.get(|| read(files))?.as_ref().map(|image, _| image.crop(cell))),
            _ => read(files),
        }
    }
}
