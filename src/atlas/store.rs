//! Keeps finished cells on disk until their pages are put together, so that memory does not grow with a recipe.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use super::CellId;
use super::layout::Page;
use crate::raster::{Rect, Size, paste};
use crate::workers::lock;

pub(crate) struct Store {
    file: Mutex<File>,
    /// Where each of a cell's grids starts in the file.
    starts: Mutex<FxHashMap<CellId, Vec<u64>>>,
}

impl Store {
    pub(crate) fn new(file: File) -> Self {
        Store { file: Mutex::new(file), starts: Mutex::default() }
    }

    /// True the first time only. That caller must [`Self::put`] the cell.
    pub(crate) fn claim(&self, cell: CellId) -> bool {
        let mut starts = lock(&self.starts);
        let entry = starts.entry(cell);
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_default();
        is_new
    }

    /// Adds the cell's next grid: the pixels of a map, or its ASTC blocks.
    pub(crate) fn put(&self, cell: CellId, grid: &[u8]) -> io::Result<()> {
        let mut file = lock(&self.file);
        lock(&self.starts).entry(cell).or_default().push(file.seek(SeekFrom::End(0))?);
        file.write_all(grid)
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
        for (cell, Rect { x, y, size }) in &page.cells {
            let at =
                Rect { x: x / scale, y: y / scale, size: Size::new(size.width / scale, size.height / scale) };
            part.resize(at.size.area(), background);
            let start = lock(&self.starts)[cell][grid];
            let mut file = lock(&self.file);
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut part))?;
            drop(file);
            paste(&mut whole, side / scale, at, &part);
        }
        Ok(whole)
    }
}
