//! A temporary file of compressed arrays. A bake keeps its frames and blocks here, so that its memory does not grow
//! with the recipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use bytemuck::Pod;

use super::cache::{EntryReader, EntryWriter};
use super::staging::{Staging, write_failed};
use crate::base::problem::Problem;
use crate::base::workers::lock;

/// Where one array is in the file.
#[derive(Clone, Copy)]
pub(crate) struct Blob {
    start: u64,
    length: usize,
}

pub(crate) struct Scratch {
    file: Mutex<File>,
    /// Whose disk the file is on, for messages.
    folder: PathBuf,
}

impl Scratch {
    pub(crate) fn new(staging: &Staging) -> Result<Self, Problem> {
        Ok(Scratch { file: Mutex::new(staging.scratch_file()?), folder: staging.destination().to_owned() })
    }

    /// In the system's temporary folder, for a command that has no output folder.
    pub(crate) fn temporary() -> Result<Self, Problem> {
        let folder = std::env::temp_dir();
        Ok(Scratch {
            file: Mutex::new(tempfile::tempfile().map_err(|error| write_failed(&folder, &error))?),
            folder,
        })
    }

    pub(crate) fn put<T: Pod>(&self, elements: &[T]) -> Result<Blob, Problem> {
        self.put_lz4(&lz4_flex::block::compress(bytemuck::cast_slice(elements)))
            .map_err(|error| write_failed(&self.folder, &error))
    }

    /// `count` is how many elements were put.
    pub(crate) fn get<T: Pod>(&self, blob: Blob, count: usize) -> Result<Vec<T>, Problem> {
        let mut elements = bytemuck::zeroed_vec(count);
        let expand = |bytes: Vec<u8>| {
            lz4_flex::block::decompress_into(&bytes, bytemuck::cast_slice_mut(&mut elements))
                .map_err(io::Error::other)
        };
        self.get_lz4(blob).and_then(expand).map_err(|error| write_failed(&self.folder, &error))?;
        Ok(elements)
    }

    /// Copies the next record of a cache entry, which stays compressed. `None` if it is missing or damaged.
    pub(crate) fn load(&self, entry: &mut EntryReader<impl Read>) -> Option<Blob> {
        self.put_lz4(&entry.bytes()?).ok()
    }

    pub(crate) fn save(&self, blob: Blob, entry: &mut EntryWriter<impl Write>) -> io::Result<()> {
        entry.bytes(&self.get_lz4(blob)?)
    }

    fn put_lz4(&self, bytes: &[u8]) -> io::Result<Blob> {
        let mut file = lock(&self.file);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| Blob { start, length: bytes.len() })
    }

    fn get_lz4(&self, Blob { start, length }: Blob) -> io::Result<Vec<u8>> {
        let (mut bytes, mut file) = (vec![0; length], lock(&self.file));
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
