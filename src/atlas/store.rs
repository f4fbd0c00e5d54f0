//! Finds the pixels and the blocks of each cell in the scratch file, and puts pages together from them.

use std::io::{self, Read, Write};

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::cell::{CellId, Cut};
use super::layout::Page;
use crate::base::depth::{DeepPixel, Depth};
use crate::base::maps::{Look, Map};
use crate::base::problem::Problem;
use crate::base::raster::{Image, Rect, Size, paste};
use crate::codec::block::Codec;
use crate::files::cache::{EntryReader, EntryWriter};
use crate::files::scratch::{Blob, Scratch};
use crate::frames::passes::{Frame, Tracking};

/// A whole frame in the scratch file. It is not cut first, so that the cache can serve any packing.
#[derive(Clone)]
pub(crate) struct StoredFrame {
    pub(crate) size: Size,
    maps: Vec<(Map, Blob)>,
    deep: Vec<((Map, Depth), Blob)>,
    tracking: Option<Tracking>,
}

impl StoredFrame {
    pub(crate) fn new(frame: &Frame, scratch: &Scratch) -> Result<Self, Problem> {
        let (maps, deep) = (put_each(&frame.maps, scratch)?, put_each(&frame.deep, scratch)?);
        Ok(StoredFrame { size: frame.size(), maps, deep, tracking: frame.tracking })
    }

    pub(crate) fn read(&self, scratch: &Scratch) -> Result<Frame, Problem> {
        let (maps, deep) = (self.get_each(&self.maps, scratch)?, self.get_each(&self.deep, scratch)?);
        Ok(Frame { maps, deep, tracking: self.tracking })
    }

    /// From the next records of a cache entry, as [`Self::save`] wrote them.
    pub(crate) fn load(
        entry: &mut EntryReader<impl Read>,
        size: Size,
        look: &Look,
        scratch: &Scratch,
    ) -> Option<Self> {
        let tracking = if look.has(Map::Motion) { Some(entry.value()?) } else { None };
        let maps = look.frame_maps().map(|map| Some((map, scratch.load(entry)?))).collect::<Option<_>>()?;
        let deep =
            look.deep_maps().map(|which| Some((which, scratch.load(entry)?))).collect::<Option<_>>()?;
        Some(StoredFrame { size, maps, deep, tracking })
    }

    pub(crate) fn save(&self, entry: &mut EntryWriter<impl Write>, scratch: &Scratch) -> io::Result<()> {
        self.tracking.iter().try_for_each(|tracking| entry.value(tracking))?;
        let mut blobs = self.maps.iter().map(|(_, blob)| blob).chain(self.deep.iter().map(|(_, blob)| blob));
        blobs.try_for_each(|&blob| scratch.save(blob, entry))
    }

    fn get_each<K: Copy, P: Pod>(
        &self,
        blobs: &[(K, Blob)],
        scratch: &Scratch,
    ) -> Result<Vec<(K, Image<P>)>, Problem> {
        blobs.iter().map(|&(key, blob)| Ok((key, self.image(blob, scratch)?))).collect()
    }

    fn image<P: Pod>(&self, blob: Blob, scratch: &Scratch) -> Result<Image<P>, Problem> {
        Ok(Image { size: self.size, pixels: scratch.get(blob, self.size.area())? })
    }
}

fn put_each<K: Copy, P: Pod>(images: &[(K, Image<P>)], scratch: &Scratch) -> Result<Vec<(K, Blob)>, Problem> {
    images.iter().map(|(key, image)| Ok((*key, scratch.put(&image.pixels)?))).collect()
}

fn find<K: PartialEq, V>(entries: &[(K, V)], key: K) -> &V {
    &entries.iter().find(|(own, _)| *own == key).expect("each map of the look is stored").1
}

/// For each distinct cell, a frame that it can be cut from.
pub(crate) struct PixelStore<'a> {
    pub(crate) scratch: &'a Scratch,
    pub(crate) cells: FxHashMap<CellId, (Cut, StoredFrame)>,
}

impl PixelStore<'_> {
    fn cut<P: Pod + Default>(
        &self,
        cell: CellId,
        blob: impl Fn(&StoredFrame) -> Blob,
    ) -> Result<Image<P>, Problem> {
        let (cut, frame) = &self.cells[&cell];
        Ok(cut.apply(&frame.image(blob(frame), self.scratch)?))
    }

    pub(crate) fn cell(&self, cell: CellId, map: Map) -> Result<Image, Problem> {
        self.cut(cell, |frame| *find(&frame.maps, map))
    }

    pub(crate) fn page(&self, page: &Page, map: Map) -> Result<Image, Problem> {
        assemble(page, map.background(), |cell| self.cell(cell, map))
    }

    pub(crate) fn deep_page(&self, page: &Page, map: Map, depth: Depth) -> Result<Image<DeepPixel>, Problem> {
        assemble(page, depth.of_background(map.background()), |cell| {
            self.cut(cell, |frame| *find(&frame.deep, (map, depth)))
        })
    }
}

fn assemble<P: Pod + Default>(
    page: &Page,
    background: P,
    image: impl Fn(CellId) -> Result<Image<P>, Problem>,
) -> Result<Image<P>, Problem> {
    let mut whole = Image { size: page.size, pixels: bytemuck::zeroed_vec(page.size.area()) };
    // Memory that stays zero and is never written is never taken.
    if bytemuck::bytes_of(&background).iter().any(|&byte| byte != 0) {
        whole.pixels.fill(background);
    }
    for &(cell, at) in &page.cells {
        paste(&mut whole.pixels, page.size.width, at, &image(cell)?.pixels);
    }
    Ok(whole)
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
    /// One mip level of a page. Cells are whole blocks at the levels that are stored here, so theirs are only copied.
    pub(crate) fn page(
        &self,
        page @ &Page { size, .. }: &Page,
        map: Map,
        level: u32,
    ) -> Result<Vec<u8>, Problem> {
        // From pixels of the first level to bytes across and rows of blocks down, in this level.
        let in_bytes = |pixels: Size| {
            let blocks = self.codec.blocks_in(Size::new(pixels.width >> level, pixels.height >> level));
            Size::new(blocks.width * self.codec.block_bytes() as u32, blocks.height)
        };
        let mut whole =
            self.codec.constant(map.background()).repeat(in_bytes(size).area() / self.codec.block_bytes());
        for (cell, at) in &page.cells {
            let (corner, own) = (in_bytes(Size::new(at.x, at.y)), in_bytes(at.size));
            let blocks = self.scratch.get(find(&self.cells[cell], map)[level as usize], own.area())?;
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
