//! Finds the pixels and the blocks of each cell in the scratch file, and puts pages together from them.

use rustc_hash::FxHashMap;

use super::cell::{Cell, CellId, Cut};
use super::layout::Page;
use crate::base::maps::{Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Rect, Size, paste};
use crate::codec::block::Codec;
use crate::files::scratch::{Blob, Scratch};
use crate::frames::passes::Frame;

/// A whole frame in the scratch file. It is not cut first, so that the cache can serve any packing.
#[derive(Clone)]
pub(crate) struct StoredFrame {
    pub(crate) size: Size,
    pub(crate) maps: Vec<(Map, Blob)>,
}

impl StoredFrame {
    pub(crate) fn new(frame: &Frame, scratch: &Scratch) -> Result<Self, Problem> {
        let maps = frame.maps.iter().map(|(map, image)| Ok((*map, scratch.put(&image.pixels)?)));
        Ok(StoredFrame { size: frame.size(), maps: maps.collect::<Result<_, Problem>>()? })
    }

    pub(crate) fn read(&self, scratch: &Scratch) -> Result<Frame, Problem> {
        let maps = self.maps.iter().map(|&(map, _)| Ok((map, self.read_map(map, scratch)?)));
        Ok(Frame { maps: maps.collect::<Result<_, Problem>>()? })
    }

    fn read_map(&self, map: Map, scratch: &Scratch) -> Result<Image, Problem> {
        let (_, blob) =
            self.maps.iter().find(|(own, _)| *own == map).expect("a frame has each map of its look");
        Ok(Image { size: self.size, pixels: scratch.get(*blob, self.size.area())? })
    }
}

/// For each distinct cell, a frame that it can be cut from.
pub(crate) struct PixelStore<'a> {
    pub(crate) scratch: &'a Scratch,
    pub(crate) cells: FxHashMap<CellId, (Cut, StoredFrame)>,
}

impl PixelStore<'_> {
    fn image(&self, cell: CellId, map: Map) -> Result<Image, Problem> {
        let (cut, frame) = &self.cells[&cell];
        Ok(cut.apply(&frame.read_map(map, self.scratch)?))
    }

    pub(crate) fn cell(&self, cell: CellId, look: &Look) -> Result<Cell, Problem> {
        let images = look.maps.iter().map(|&map| self.image(cell, map)).collect::<Result<_, _>>()?;
        Ok(Cell { cut: self.cells[&cell].0, images })
    }

    pub(crate) fn page(&self, page: &Page, size: Size, map: Map) -> Result<Image, Problem> {
        let mut whole = Image::filled(size, map.background());
        for (&cell, &at) in &page.cells {
            paste(&mut whole.pixels, size.width, at, &self.image(cell, map)?.pixels);
        }
        Ok(whole)
    }
}

/// The blocks of a cell: for each map of the look, those of each mip level.
pub(crate) type StoredBlocks = Vec<(Map, Vec<Blob>)>;

/// The blocks of each distinct cell, in one codec.
pub(crate) struct BlockStore<'a> {
    pub(crate) scratch: &'a Scratch,
    pub(crate) codec: Codec,
    pub(crate) cells: FxHashMap<CellId, StoredBlocks>,
}

impl BlockStore<'_> {
    /// One mip level of a page. Cells are whole blocks at every level, so theirs are only copied.
    pub(crate) fn page(&self, page: &Page, size: Size, map: Map, level: u32) -> Result<Vec<u8>, Problem> {
        // From pixels of the first level to bytes across and rows of blocks down, in this level.
        let in_bytes = |pixels: Size| {
            let blocks = self.codec.blocks_in(Size::new(pixels.width >> level, pixels.height >> level));
            Size::new(blocks.width * self.codec.block_bytes() as u32, blocks.height)
        };
        let mut whole =
            self.codec.constant(map.background()).repeat(in_bytes(size).area() / self.codec.block_bytes());
        for (cell, at) in &page.cells {
            let (corner, own) = (in_bytes(Size::new(at.x, at.y)), in_bytes(at.size));
            let (_, levels) =
                self.cells[cell].iter().find(|(own, _)| *own == map).expect("a cell has each map");
            let blocks = self.scratch.get(levels[level as usize], own.area())?;
            paste(
                &mut whole,
                in_bytes(size).width,
                Rect { x: corner.width, y: corner.height, size: own },
                &blocks,
            );
        }
        Ok(whole)
    }
}
