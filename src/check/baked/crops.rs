//! The frames of one decoded texture, cut out and put in a scratch file, so that the page itself can be freed.

use rustc_hash::FxHashMap;

use crate::atlas::manifest::FrameEntry;
use crate::base::problem::Problem;
use crate::base::raster::{Image, Size};
use crate::files::scratch::{Blob, Scratch};

/// Each has a border of one pixel, which a bilinear filter reaches.
pub(super) struct Crops(FxHashMap<[u32; 4], Blob>);

fn place(frame: &FrameEntry) -> [u32; 4] {
    [frame.x, frame.y, frame.w, frame.h]
}

fn bordered(frame: &FrameEntry) -> Size {
    Size::new(frame.w + 2, frame.h + 2)
}

impl Crops {
    pub(super) fn new<'a>(
        page: &Image,
        frames: impl Iterator<Item = &'a FrameEntry>,
        scratch: &Scratch,
    ) -> Result<Self, Problem> {
        let distinct = FxHashMap::from_iter(frames.map(|frame| (place(frame), frame)));
        let put = |(place, frame): (_, &FrameEntry)| {
            let crop = page.window([frame.x as i32 - 1, frame.y as i32 - 1], bordered(frame), false);
            Ok((place, scratch.put(&crop.pixels)?))
        };
        distinct.into_iter().map(put).collect::<Result<_, Problem>>().map(Crops)
    }

    pub(super) fn get(&self, frame: &FrameEntry, scratch: &Scratch) -> Result<Image, Problem> {
        let size = bordered(frame);
        Ok(Image { size, pixels: scratch.get(self.0[&place(frame)], size.area())? })
    }
}
