//! Frames that an artist has drawn: a sequence of files, or the cells of a sheet.

use std::path::{Path, PathBuf};

use super::decode::{decode, measure};
use super::{Shared, sequence};
use crate::limits::FRAME_SIDE;
use crate::problem::Problem;
use crate::raster::{Image, Rect, Size};

pub(crate) struct File {
    pub(super) path: PathBuf,
    pub(super) size: Size,
}

pub(crate) enum Art {
    Sequence(Vec<File>),
    Sheet { file: File, columns: u32, rows: u32 },
}

impl File {
    pub(crate) fn open(path: PathBuf) -> Result<File, Problem> {
        Ok(File { size: measure(&path)?, path })
    }

    pub(super) fn read(&self) -> Result<Image, Problem> {
        Some(decode(&self.path)?).filter(|image| image.size == self.size).ok_or_else(|| {
            Problem::error("bad-image", format!("`{}` changed during the bake", self.path.display()))
                .with_hint("bake again")
        })
    }
}

impl Art {
    /// `path` is a folder, a glob or one image.
    pub(crate) fn images(path: &Path, problems: &mut Vec<Problem>) -> Option<Art> {
        let paths = sequence::find(path, problems).map_err(|problem| problems.push(problem)).ok()?;
        let opened =
            paths.into_iter().map(|path| File::open(path).map_err(|problem| problems.push(problem)).ok());
        // Every file is tried, so that every bad one is named.
        opened.collect::<Vec<_>>().into_iter().collect::<Option<_>>().map(Art::Sequence)
    }

    pub(crate) fn sheet(path: &Path, [columns, rows]: [u32; 2]) -> Result<Art, Problem> {
        let file = File::open(path.to_owned())?;
        if columns > file.size.width || rows > file.size.height {
            let message = format!("a {} sheet cannot have {columns} columns and {rows} rows", file.size);
            return Err(Problem::error("out-of-range", message).with_hint("`grid` counts cells, not pixels"));
        }
        Ok(Art::Sheet { file, columns, rows })
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Art::Sequence(files) => files.len(),
            Art::Sheet { columns, rows, .. } => (columns * rows) as usize,
        }
    }

    pub(super) fn files(&self) -> &[File] {
        match self {
            Art::Sequence(files) => files,
            Art::Sheet { file, .. } => std::slice::from_ref(file),
        }
    }

    fn locate(&self, frame: u32) -> (&File, Rect) {
        match self {
            Art::Sequence(files) => {
                (&files[frame as usize], Rect { x: 0, y: 0, size: files[frame as usize].size })
            }
            Art::Sheet { file, columns, rows } => {
                let edges = |cell: u32, count: u32, side: u32| {
                    [cell, cell + 1].map(|i| (2 * i * side + count) / (2 * count))
                };
                let [left, right] = edges(frame % columns, *columns, file.size.width);
                let [top, bottom] = edges(frame / columns, *rows, file.size.height);
                (file, Rect { x: left, y: top, size: Size::new(right - left, bottom - top) })
            }
        }
    }

    pub(super) fn size(&self, frame: u32) -> Size {
        self.locate(frame).1.size
    }

    pub(crate) fn check_sizes(&self, frames: u32, resize: Option<Size>) -> Result<(), Problem> {
        let too_large =
            |(_, cell): &(_, Rect)| resize.is_none() && cell.size.width.max(cell.size.height) > FRAME_SIDE;
        (0..frames).map(|frame| self.locate(frame)).find(too_large).map_or(Ok(()), |(file, cell)| {
            let message = format!(
                "`{}` gives a {} frame, over the limit of {FRAME_SIDE} a side",
                file.path.display(),
                cell.size
            );
            Err(Problem::error("limit", message).with_hint("set the clip's `frame` to resize it"))
        })
    }

    pub(super) fn read(&self, frame: u32, sheet: &Shared<Image>) -> Result<Image, Problem> {
        let (file, cell) = self.locate(frame);
        match self {
            Art::Sequence(_) => file.read(),
            Art::Sheet { .. } => Ok(sheet.get(|| file.read())?.crop(cell)),
        }
    }
}
