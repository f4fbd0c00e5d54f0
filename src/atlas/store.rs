//! Keeps finished cells on disk until their pages are put together, so that memory does not grow with a recipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::cell::CellId;
use super::layout::Page;
use crate::base::raster::{Rect, Size, paste};
use crate::base::workers::lock;

/// The pixels of one map of a cell, or their ASTC blocks, compressed as the store and the cache both keep them.
pub(crate) struct Grid(pub(crate) Vec<u8>);

impl Grid {
    pub(crate) fn new<T: Pod>(elements: &[T]) -> Grid {
        Grid(lz4_flex::block::compress(bytemuck::cast_slice(elements)))
    }
}

pub(crate) struct Store {
    file: Mutex<File>,
    /// Where each of a cell's grids starts in the file, and its length.
    places: Mutex<FxHashMap<CellId, Vec<(u64, usize)>>>,
}

impl Store {
    pub(crate) fn new(file: File) -> Self {
        Store { file: Mutex::new(file), places: Mutex::default() }
    }

    pub(crate) fn has(&self, cell: CellId) -> bool {
        lock(&self.places).contains_key(&cell)
    }

    pub(crate) fn put(&self, cell: CellId, grids: &[Grid]) -> io::Result<()> {
        let mut file = lock(&self.file);
        let append = |Grid(bytes): &Grid| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| (start, bytes.len()))
        };
        let places = grids.iter().map(append).collect::<io::Result<_>>()?;
        lock(&self.places).insert(cell, places);
        Ok(())
    }

    pub(crate) fn get(&self, cell: CellId, grid: usize) -> io::Result<Grid> {
        let (start, length) = lock(&self.places)[&cell][grid];
        let (mut file, mut bytes) = (lock(&self.file), vec![0; length]);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes).map(|()| Grid(bytes))
    }

    /// One grid of every cell of a page, in place. An element covers `scale` pixels each way.
    pub(crate) fn assemble<T: Pod>(
        &self,
        page: &Page,
        side: u32,
        grid: usize,
        scale: u32,
        background: T,
    ) -> io::Result<Vec<T>> {
        let (mut whole, mut part) = (vec![background; (side / scale).pow(2) as usize], Vec::new());
        for (&cell, Rect { x, y, size }) in &page.cells {
            let at =
                Rect { x: x / scale, y: y / scale, size: Size::new(size.width / scale, size.height / scale) };
            part.resize(at.size.area(), background);
            lz4_flex::block::decompress_into(&self.get(cell, grid)?.0, bytemuck::cast_slice_mut(&mut part))
                .map_err(io::Error::other)?;
            paste(&mut whole, side / scale, at, &part);
        }
        Ok(whole)
    }
}
